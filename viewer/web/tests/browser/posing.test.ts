import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { ClipService } from "#v1/clip_service";
import { MeshService } from "#v1/mesh_service";
import { PlaybackService } from "#v1/playback_service";
import { PoseService } from "#v1/pose_service";
import { StyleService } from "#v1/style_service";
import { readRotation } from "../../src/rig/geometry";
import { readLink } from "../../src/session/link";
import { withBrowser } from "../support/browser";
import { differingShare } from "../support/pictures";
import { PUCK, PUCK_CAMERA } from "../support/rigs";
import { example, examplePath, Server } from "../support/server";
import { sentDragSteps } from "../support/traffic";
import { until } from "../support/until";

const server = new Server();
const test = withBrowser(server, () => server.start());

test("a selected part is dragged at once, and a drag is undone, redone or cancelled", async (visit) => {
  await server.load(example("arm.rig"));
  const visitor = await visit();
  const { page } = visitor;
  await visitor.open("arm", "&select=tool");
  const away = async (from = start) => (await server.position("arm", "tool")).distanceTo(from);
  const start = await server.position("arm", "tool");
  await visitor.drag("arm", [-30, 30]);
  const dragged = await server.position("arm", "tool");
  assert(start.z - dragged.z > 0.05);

  await visitor.changes("arm", () => visitor.click("Undo"));
  assert.equal(await away(), 0);
  await visitor.changes("arm", () => page.keyboard.press("Control+Shift+Z"));
  assert.equal(await away(dragged), 0);
  await visitor.changes("arm", () => page.keyboard.press("Control+Z"));

  const { revision } = await server.info("arm");
  await visitor.pull([-200, -170]);
  await visitor.sees(/Out of reach|at its limit|at their limits|no nearer/);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await until("the drag to be discarded", async () => (await away()) === 0);
  assert.equal((await server.info("arm")).revision, revision);

  await visitor.changes("arm", () => page.keyboard.press("ArrowDown"));
  assert((await server.position("arm", "tool")).z < start.z - 0.005);
});

test("the gizmo's arrows slide along one axis, and its rings turn in place", async (visit) => {
  await server.load(example("arm.rig", "gizmo.rig"));
  const visitor = await visit();
  const start = await server.position("gizmo", "tool");
  const rotation = async () => {
    const { rotation: given } = await server.frame("gizmo", "tool");
    assert(given);
    return readRotation(given);
  };
  const upright = await rotation();
  // From the front, z points up the picture and the ring about x faces the eye.
  const camera = `&eye=${start.clone().setX(3).toArray()}&target=${start.toArray()}`;
  await visitor.open("gizmo", `&select=tool${camera}`);
  await visitor.drag("gizmo", [25, 20], [0, -80]);
  const slid = (await server.position("gizmo", "tool")).sub(start);
  assert(slid.z < -0.03 && Math.hypot(slid.x, slid.y) < 1e-3, `it moved by ${slid.toArray()}`);
  assert((await rotation()).angleTo(upright) < 1e-3);

  await visitor.changes("gizmo", () => visitor.click("Undo"));
  await visitor.drag("gizmo", [-41, -17], [41, -41]);
  assert((await server.position("gizmo", "tool")).distanceTo(start) < 1e-3);
  assert(Math.abs((await rotation()).angleTo(upright) - Math.PI / 4) < 0.02);
});

test("sliders, pins and named poses change the rig", async (visit) => {
  await server.load(example("arm.rig", "panels.rig"));
  const visitor = await visit();
  const { page } = visitor;
  const changes = (act: () => Promise<unknown>) => visitor.changes("panels", act);
  const pins = async () =>
    (await server.channel.call(PoseService.method.listPins, { rig: "panels" })).pins;
  await visitor.open("panels", "&select=tool");
  await changes(async () => {
    await page.getByLabel("waist as a number").fill("30");
    await page.keyboard.press("Enter");
  });
  assert(Math.abs((await server.jointValue("panels", "waist")) - Math.PI / 6) < 1e-12);

  await visitor.click("Poses", "tab");
  await page.getByLabel("Name this pose").fill("turned");
  await changes(() => visitor.click("Save"));
  await visitor.click("Joints", "tab");
  const slider = page.getByRole("slider", { name: "waist" });
  await changes(() => slider.click({ position: { x: 30, y: 8 } }));
  assert((await server.jointValue("panels", "waist")) < -1);
  await visitor.click("Poses", "tab");
  await changes(() => visitor.click("turned"));
  assert(Math.abs((await server.jointValue("panels", "waist")) - Math.PI / 6) < 1e-12);
  await changes(() => page.keyboard.press("Escape").then(() => visitor.click("Reset all")));

  await visitor.click("Nodes", "tab");
  await page.getByLabel("Search nodes").fill("tool");
  await visitor.click("tool");
  await changes(() => page.getByRole("button", { name: "Pin", exact: true }).click());
  const [placed] = await pins();
  await visitor.drag("panels", [-20, 20]);
  const [moved] = await pins();
  assert.equal(moved.name, "tool");
  assert.notDeepEqual(moved.goal, placed.goal);
  await visitor.click("Pins", "tab");
  await changes(() => visitor.click("Remove tool"));
  assert.deepEqual(await pins(), []);
});

test("with Avoid, a drag stops at what is in the way", async (visit) => {
  await server.load(PUCK);
  const visitor = await visit();
  await visitor.open("puck", `&eye=${PUCK_CAMERA.eye}&target=${PUCK_CAMERA.target}`);
  await visitor.click("Avoid");
  await visitor.pull([75, 0]);
  await visitor.sees("puck meets post");
  await visitor.changes("puck", () => visitor.page.mouse.up());
  const { y } = await server.position("puck", "puck");
  assert(y > 0.4 && y < 1, `it stopped at ${y}`);
});

test("a humanoid is posed naturally, or by a style, and leaves its feet alone", async (visit) => {
  await server.load(example("humanoid.rig"));
  const training = {
    rig: "humanoid",
    name: "waving",
    clips: [{ name: "wave" }],
    iterations: 10,
    activePoses: 12,
  };
  await server.channel.stream(StyleService.method.trainStyle, () => {}, training).done;
  const visitor = await visit();
  const steps = sentDragSteps(visitor.page);
  await visitor.open("humanoid", "&select=left_hand");
  const where = (node: string) => server.position("humanoid", node);
  const [hand, foot] = [await where("left_hand"), await where("left_foot")];
  await visitor.drag("humanoid", [15, -45]);
  assert((await where("left_hand")).z > hand.z + 0.1);
  assert((await where("left_foot")).distanceTo(foot) < 1e-9);
  assert.equal(steps.at(-1)?.problem?.natural, true);

  await visitor.changes("humanoid", () => visitor.click("Undo"));
  await visitor.click("Natural");
  await visitor.page.getByLabel("Style").selectOption("waving");
  await visitor.drag("humanoid", [15, -45]);
  assert.equal(steps.at(-1)?.problem?.natural, false);
  assert.equal(steps.at(-1)?.problem?.style?.name, "waving");
});

test("a clip is keyed, scrubbed and played", async (visit) => {
  const rig = "keyed";
  await server.load(example("arm.rig", "keyed.rig"));
  const visitor = await visit();
  const playback = async () =>
    (await server.channel.call(PlaybackService.method.getPlayback, { rig })).playback;
  const scrubTo = async (frame: number) => {
    await visitor.page.getByRole("slider", { name: "Time" }).fill(String(frame));
    await until(`frame ${frame}`, async () => (await playback())?.time === frame / 30);
  };
  await visitor.open(rig);
  await visitor.click("Set key");
  await visitor.sees("Keyed clip at 0.00 s");
  await scrubTo(30);
  await visitor.changes(rig, async () => {
    await visitor.page.getByLabel("waist as a number").fill("90");
    await visitor.page.keyboard.press("Enter");
  });
  await visitor.click("Set key");
  await visitor.sees("Keyed clip at 1.00 s");
  const { clips } = await server.channel.call(ClipService.method.listClips, { rig });
  assert.deepEqual(
    clips.map(({ name, endTime }) => [name, endTime]),
    [["clip", 1]],
  );
  await scrubTo(15);
  assert(Math.abs((await server.jointValue(rig, "waist")) - Math.PI / 4) < 1e-9);

  await visitor.click("Play");
  await visitor.click("Pause");
  await until("a pause", async () => (await playback())?.playing === false);
  assert.equal((await playback())?.loop, true);
  await visitor.click("Stop");
  await until("the clip to stop", async () => !(await playback()));
});

test("dragging a mesh's handle bends the mesh", async (visit) => {
  const shapes = readdirSync(examplePath("tentacle")).map((name) => example(`tentacle/${name}`));
  await server.load(Object.assign(example("tentacle/tentacle.rig"), ...shapes));
  const tipX = async () => {
    const { deformation } = await server.channel.call(MeshService.method.getMesh, {
      rig: "tentacle",
    });
    return deformation?.handles.find(({ name }) => name === "tip")?.position?.x ?? Number.NaN;
  };
  const visitor = await visit();
  await visitor.open("tentacle", "&eye=0.36,0.62,3&target=0.36,0.62,0");
  const before = await visitor.picture();
  await visitor.drag("tentacle", [-120, 0]);
  assert((await tipX()) < 0);
  await until(
    "the mesh to bend",
    async () => differingShare(await visitor.picture(), before, 40) > 0.01,
  );
});

test("on a phone, one finger poses and two zoom", async (visit) => {
  await server.load(example("arm.rig", "touched.rig"));
  const visitor = await visit({
    viewport: { width: 340, height: 560 },
    hasTouch: true,
    isMobile: true,
  });
  const { page } = visitor;
  await visitor.open("touched", "&select=tool");
  const { x, y } = await visitor.middle();
  const input = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...offsets: number[]) =>
    input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: offsets.map((offset, id) => ({ x, y: y + offset, id })),
    });
  const start = await server.position("touched", "tool");
  await visitor.changes("touched", async () => {
    await touch("touchStart", 0);
    await touch("touchMove", 40);
    await touch("touchEnd");
  });
  assert((await server.position("touched", "tool")).z < start.z - 0.05);

  const distance = async () => {
    await visitor.click("Share");
    const { camera } = readLink(new URL(await page.getByLabel("Link").inputValue()));
    await visitor.click("Close");
    assert(camera);
    return camera.eye.distanceTo(camera.target);
  };
  const far = await distance();
  await touch("touchStart", -40, 40);
  await touch("touchMove", -80, 80);
  await touch("touchEnd");
  assert(Math.abs(far / (await distance()) - 2) < 0.01);

  await visitor.click("Joints", "tab");
  const reaches = await page
    .locator("button, input, select")
    .evaluateAll((controls) => controls.map((control) => control.getBoundingClientRect().right));
  assert(Math.max(...reaches) <= 340);
});

test("the gizmo is on its part in the very frame in which the scene changes size", async (visit) => {
  await server.load(example("arm.rig", "resized.rig"));
  const visitor = await visit();
  await visitor.open("resized", "&select=tool");
  // The selection is in the middle. This observer runs after the page's, and before the paint.
  const offCentre = await visitor.page.locator("canvas").evaluate(
    (canvas) =>
      new Promise<number>((resolve) => {
        canvas.style.height = "200px";
        new ResizeObserver(() => {
          resolve(Number(document.querySelector(".gizmo .middle")?.getAttribute("cy")) - 100);
        }).observe(canvas);
      }),
  );
  assert(Math.abs(offCentre) < 1, `${offCentre} points off`);
});
