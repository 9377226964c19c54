import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { withBrowser } from "../support/browser";
import { example, examplePath, Server } from "../support/server";
import { sentDragSteps } from "../support/traffic";
import { until } from "../support/until";

const server = new Server();
server.createToken("script", "--role", "edit");
// Limited to the rig, as the token of a shared link is.
const editToken = server.createToken("ann", "--role", "edit", "--rig", "arm");
const viewToken = server.createToken("bob", "--role", "view");
const carToken = server.createToken("cy", "--role", "edit", "--rig", "car");
const armViewToken = server.createToken("di", "--role", "view", "--rig", "arm");
const test = withBrowser(server, async () => {
  await server.start();
  await server.load(example("arm.rig"));
  await server.load(example("arm.rig", "car.rig"));
});

test("a token leaves the address, lasts through a reload, and is shared only on request", async (visit) => {
  const visitor = await visit();
  const { page } = visitor;
  await visitor.open("arm", `&select=tool#token=${editToken}`);
  assert(!page.url().includes(editToken));
  await page.reload();
  await visitor.catchUp("arm");
  await visitor.drag("arm", [-20, 20]);

  await visitor.click("Share");
  const link = () => page.getByLabel("Link", { exact: true }).inputValue();
  assert.match(await link(), /\?rig=arm&select=tool&eye=[^#]*$/);
  await page.getByLabel("Include my token").check();
  await until("the token in the link", async () => (await link()).endsWith(`#token=${editToken}`));
});

test("a stranger is asked for a token; one that views cannot edit, and can be revoked", async (visit) => {
  const visitor = await visit();
  const { page } = visitor;
  const steps = sentDragSteps(page);
  await page.goto(`${server.page}?rig=arm&select=tool`);
  await visitor.sees("This server needs a token");
  await page.getByLabel("Token").fill(viewToken);
  await visitor.click("Connect");
  await visitor.sees("View only");
  await visitor.catchUp("arm");

  const tools = page.getByRole("button", { name: /^(Undo|Pin|Reset|Set key|Avoid)$/ });
  assert.equal((await tools.count()) + (await page.locator("input:enabled").count()), 0);
  await visitor.pull([40, 0]);
  await page.mouse.up();
  await until("the drag to orbit", () => page.url().includes("&eye="));
  assert.deepEqual(steps, []);

  server.tokenCommand("revoke", "bob");
  await visitor.sees("This link's token does not work");
  await page.locator("canvas[data-shows='']").waitFor();
});

test("each link in a tab's history keeps its own token", async (visit) => {
  const visitor = await visit();
  const { page } = visitor;
  await visitor.open("arm", `#token=${editToken}`);
  await visitor.open("car", `#token=${carToken}`);
  await page.goBack();
  await page.reload();
  await visitor.catchUp("arm");

  // These two differ only in their tokens, so the page stays loaded.
  await page.goto(`${page.url()}#token=${armViewToken}`);
  await visitor.sees("View only");
  await page.goBack();
  await page.getByRole("button", { name: "Undo" }).waitFor();
});

test("a page that is put away closes its socket, and opens another on its return", async (visit) => {
  const visitor = await visit();
  const { page } = visitor;
  const opened = page.waitForEvent("websocket");
  await visitor.open("arm", `#token=${editToken}`);
  const socket = await opened;
  // Playwright turns the back/forward cache off, so its events are made here.
  const announce = (type: string) =>
    page.evaluate(
      (name) => dispatchEvent(new PageTransitionEvent(name, { persisted: true })),
      type,
    );
  await announce("pagehide");
  await until("the socket to close", () => socket.isClosed());
  await server.load(example("arm.rig"));
  await announce("pageshow");
  await visitor.catchUp("arm");
});

test("a model dropped on a limited link replaces its rig, once that is confirmed", async (visit) => {
  const visitor = await visit();
  await visitor.open("car", `#token=${carToken}`);
  const before = await server.info("car");
  const input = await visitor.page.context().newCDPSession(visitor.page);
  const data = { items: [], files: [examplePath("humanoid.rig")], dragOperationsMask: 1 };
  const send = (type: "dragEnter" | "dragOver" | "drop") =>
    input.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
  await send("dragEnter");
  await send("dragOver");
  await visitor.sees("Drop a model to replace car");
  await send("drop");
  await visitor.sees("humanoid.rig would take the place of car");
  assert.equal((await server.info("car")).structureHash, before.structureHash);
  await visitor.click("Replace it");
  await visitor.sees("Loaded car");
  assert.notEqual((await server.info("car")).structureHash, before.structureHash);
});

test("a refused token is tried again", async (visit) => {
  const visitor = await visit();
  const { page } = visitor;
  const tokens = join(server.folder, "tokens");
  await page.clock.install();
  renameSync(tokens, `${tokens}.away`);
  try {
    await page.goto(`${server.page}?rig=arm#token=${editToken}`);
    await visitor.sees("This link's token does not work");
  } finally {
    renameSync(`${tokens}.away`, tokens);
  }
  await page.clock.fastForward(30_000);
  await visitor.catchUp("arm");
});
