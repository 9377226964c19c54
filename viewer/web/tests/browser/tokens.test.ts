import assert from "node:assert/strict";
import { withBrowser } from "../support/browser";
import { example, Server } from "../support/server";
import { sentDragSteps } from "../support/traffic";
import { until } from "../support/until";

const server = new Server();
server.createToken("script", "--role", "edit");
// Limited to the rig, as the token of a shared link is.
const editToken = server.createToken("ann", "--role", "edit", "--rig", "arm");
const viewToken = server.createToken("bob", "--role", "view");
const test = withBrowser(server, async () => {
  await server.start();
  await server.load(example("arm.rig"));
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
