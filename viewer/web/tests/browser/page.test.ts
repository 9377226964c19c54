import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { MarkerService } from "#v1/marker_service";
import { PoseService } from "#v1/pose_service";
import { RigService } from "#v1/rig_service";
import { Drag } from "../../src/api/drag";
import { withBrowser } from "../support/browser";
import { differingShare } from "../support/pictures";
import { PUCK, SAMPLER } from "../support/rigs";
import { example, examplePath, Server } from "../support/server";
import { startProxy } from "../support/traffic";
import { until } from "../support/until";

const server = new Server();
const test = withBrowser(server, () => server.start());

test("an empty server invites a model; folders and drops load, and exports download", async (visit) => {
  const visitor = await visit();
  const { page } = visitor;
  await page.goto(server.page);
  await visitor.sees("No rig to show yet");
  await page.getByLabel("Load a folder").first().setInputFiles(examplePath("tentacle"));
  await visitor.sees("Loaded tentacle");
  await visitor.catchUp("tentacle");

  // The mesh is too large to ride in the request, so it is uploaded in chunks.
  const files = {
    ...SAMPLER,
    "wedge.obj": `${"# padding\n".repeat(250_000)}${SAMPLER["wedge.obj"]}`,
  };
  const paths = Object.entries(files).map(([name, bytes]) => {
    writeFileSync(join(server.folder, name), bytes);
    return join(server.folder, name);
  });
  const input = await page.context().newCDPSession(page);
  const drop = async (...dropped: string[]) => {
    const data = { items: [], files: dropped, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await input.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
    }
  };
  await drop(...paths);
  await visitor.sees("Loaded sampler");
  await visitor.catchUp("sampler");
  const model = await server.model("sampler");
  assert.deepEqual([model.meshes.size, model.images.size], [2, 2]);

  await drop(examplePath(""));
  await visitor.click("examples/tentacle/tentacle.rig");
  await visitor.click("Replace it");
  await visitor.sees("Loaded tentacle");
  await visitor.catchUp("tentacle");

  const exported = async (format: string) => {
    await visitor.click("Export");
    const [download] = await Promise.all([page.waitForEvent("download"), visitor.click(format)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  };
  const glb = await exported("glTF");
  assert.deepEqual([glb.name, glb.bytes.readUInt32LE(8)], ["tentacle.glb", glb.bytes.length]);
  const { "tentacle.rig": main, ...assets } = unzipSync((await exported("rigcast (.rig)")).bytes);
  await server.load({ "again.rig": main, ...assets });
  assert.equal((await server.model("again")).meshes.size, 1);
});

test("the page says when it is offline, and catches up by itself", async (visit) => {
  await server.load(PUCK);
  const visitor = await visit();
  await visitor.open("puck");
  const before = await visitor.picture();
  for (const [signal, across] of [
    ["SIGKILL", -0.3],
    ["SIGTERM", -0.6],
  ] as const) {
    await server.kill(signal);
    await visitor.sees("Offline");
    assert(await visitor.page.getByRole("button", { name: "Undo" }).isDisabled());
    assert(await visitor.page.getByRole("slider", { name: "across" }).isDisabled());
    await server.start();
    await server.setJoint("puck", "across", across);
    await visitor.catchUp("puck");
    assert.equal(await visitor.page.getByText("Offline").count(), 0);
  }
  assert(differingShare(await visitor.picture(), before, 40) > 0.01);

  await server.channel.call(RigService.method.deleteRig, { rig: "puck" });
  await visitor.sees("There is no rig named puck");
  await server.load(PUCK);
  await visitor.catchUp("puck");
});

test("below a path prefix it asks for nothing else, and fetches an asset once", async (visit) => {
  await server.load(example("arm.rig"));
  const proxy = await startProxy(server, "/team/rigs/");
  const visitor = await visit();
  const elsewhere: string[] = [];
  visitor.page.on(
    "request",
    (sent) => sent.url().startsWith(proxy.page) || elsewhere.push(sent.url()),
  );
  await visitor.open("arm", "&select=tool", proxy.page);
  await visitor.pull([60, 0], [-150, -90]);
  await visitor.page.mouse.up();
  await visitor.click("Share");
  const link = await visitor.page.getByLabel("Link").inputValue();
  await visitor.click("Close");
  await until("the address to keep the camera", () => visitor.page.url() === link);
  const orbited = await visitor.picture();
  await visitor.page.reload();
  await visitor.catchUp("arm");
  assert(differingShare(await visitor.picture(), orbited, 8) < 0.001);
  assert.deepEqual(elsewhere, []);
  assert.equal(proxy.paths.filter((path) => path.includes("/assets/")).length, 1);
});

test("others show with what they hold; names stay text; and none of that is drawn twice", async (visit) => {
  const [rig, user] = ["<img src=x onerror=alert(1)>", "<b>ann</b>"];
  await server.load({ [`${rig}.rig`]: PUCK["puck.rig"] });
  const visitor = await visit({ colorScheme: "dark" });
  const { page } = visitor;
  await page.addInitScript(() => {
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      document.body.dataset.clears = String(Number(document.body.dataset.clears ?? 0) + 1);
      clear.call(this, mask);
    };
  });
  await visitor.open(rig);
  assert((await visitor.picture()).data[0] < 80);
  const clears = () => page.locator("body").getAttribute("data-clears");
  const drawn = await clears();
  assert(Number(drawn) > 0);

  // Each of these reaches the page, and none moves the rig.
  const drag = new Drag();
  drag.move({ joints: { across: { value: 0 } } });
  const done = drag.open(await server.connect(user), rig, () => {});
  await page.locator(".label", { hasText: user }).waitFor();
  await visitor.click("Here:");
  await visitor.sees("holds across");
  await visitor.click("Close");
  drag.end(false);
  await done;
  await visitor.changes(rig, () =>
    server.channel.call(PoseService.method.saveNamedPose, { rig, name: user }),
  );
  await visitor.click("Poses", "tab");
  await visitor.sees(user);
  assert.equal(await clears(), drawn);

  const set = [{ name: "note", kind: { case: "label", value: { text: "<i>look</i>" } } } as const];
  await server.channel.call(MarkerService.method.updateMarkers, { rig, set });
  await visitor.sees("<i>look</i>");
  assert.equal(await page.locator("b, i, img[src=x]").count(), 0);
});

test("without WebGL 2 the page says so, and its sliders still work", async (visit) => {
  await server.load(example("arm.rig", "unseen.rig"));
  const visitor = await visit();
  await visitor.page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await visitor.open("unseen");
  await visitor.sees("This browser has no WebGL 2");
  await visitor.changes("unseen", () =>
    visitor.page.getByRole("slider", { name: "waist" }).press("End"),
  );
  assert(Math.abs((await server.jointValue("unseen", "waist")) - 3) < 1e-9);
});

test("a damaged rig is listed as that, and a link to it says what is wrong", async (visit) => {
  await server.load({ "broken.rig": PUCK["puck.rig"] });
  await server.setJoint("broken", "across", 1.2345);
  await server.kill("SIGTERM");
  const file = join(server.folder, "data/rigcast.db");
  const bytes = readFileSync(file);
  const stored = Buffer.from(Float64Array.of(1.2345).buffer);
  for (let at = bytes.indexOf(stored); at >= 0; at = bytes.indexOf(stored)) bytes[at] ^= 1;
  writeFileSync(file, bytes);
  await server.start();

  const visitor = await visit();
  await visitor.page.goto(`${server.page}?rig=broken`);
  await visitor.sees("broken cannot be shown");
  await visitor.click("Rigs", "tab");
  assert(await visitor.page.getByRole("button", { name: "broken damaged" }).isDisabled());
  assert.match(await visitor.page.locator(".damage").innerText(), /revision 2/);
});
