// The page beside the real desktop viewer.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { MarkerService } from "#v1/marker_service";
import { withBrowser } from "../support/browser";
import { Desktop, desktopScreenshot, NO_DESKTOP, SIZE } from "../support/desktop";
import { type Picture, patchOf, strayShare } from "../support/pictures";
import { PUCK, PUCK_CAMERA, SAMPLER } from "../support/rigs";
import { example, examplePath, Server } from "../support/server";
import { until } from "../support/until";

const server = new Server();
const test = withBrowser(server, () => server.start());

/** How far right of the middle the puck shows: red, or tinted where it is hovered or selected. */
function puckPixels(picture: Picture): number {
  return patchOf(picture, (r, _, b) => r > 240 && b < 90)?.x ?? Number.NaN;
}

test(
  "a drag in either viewer shows in the other, under the name of who drags",
  async (visit) => {
    await server.load(PUCK);
    const { eye, target } = PUCK_CAMERA;
    const visitor = await visit({ viewport: SIZE });
    await visitor.open("puck", `&bare=1&eye=${eye}&target=${target}`);
    const flags = ["puck", "--eye", eye, "--target", target, "--user", "desk"];
    const desktop = await Desktop.open(server, flags);
    const comesTo = (pixels: number, picture: () => Picture | Promise<Picture>) =>
      until(
        `the puck at ${pixels}`,
        async () => Math.abs(puckPixels(await picture()) - pixels) < 4,
      );
    try {
      await comesTo(0, () => desktop.capture());
      await visitor.drag("puck", [-120, 0]);
      await comesTo(-120, () => desktop.capture());

      desktop.xdotool("mousemove", 80, 150, "mousedown", 1, "mousemove", 110, 150);
      desktop.xdotool("mousemove", 150, 150);
      await visitor.page.locator(".label", { hasText: "desk" }).waitFor();
      await comesTo(-50, () => visitor.picture());
      await visitor.changes("puck", async () => desktop.xdotool("mouseup", 1));
    } finally {
      await desktop.close();
    }
  },
  NO_DESKTOP,
);

test(
  "both viewers draw the same picture of shapes, skins, markers and a deformed mesh",
  async (visit) => {
    await server.load(SAMPLER);
    const positions = [1.2, -1, 0.1, 1.2, 0, 0.1, 1.2, 1, 0.4];
    await server.channel.call(MarkerService.method.updateMarkers, {
      rig: "sampler",
      set: [
        { name: "points", kind: { case: "points", value: { positions, size: 0.2 } } },
        { name: "line", kind: { case: "lines", value: { positions } }, color: { b: 1 } },
        {
          name: "frame",
          node: "limb_end",
          kind: { case: "frames", value: { poses: [0, 0, 0, 0, 0, 0, 1], size: 0.4 } },
        },
      ],
    });
    const shapes = readdirSync(examplePath("tentacle")).map((name) => example(`tentacle/${name}`));
    await server.load(Object.assign(example("tentacle/tentacle.rig"), ...shapes));

    const visitor = await visit({ viewport: SIZE });
    for (const [rig, eye, target] of [
      ["sampler", "4.4,1.2,2.8", "0,0,0.4"],
      ["tentacle", "0.7,0.8,1.6", "0.1,0.33,0"],
    ]) {
      const expected = desktopScreenshot(server, [rig, "--eye", eye, "--target", target]);
      await visitor.open(rig, `&bare=1&eye=${eye}&target=${target}`);
      // Markers arrive a moment after the rig.
      const share = async () => strayShare(await visitor.picture(), expected, 8);
      await until(`${rig} to look alike`, async () => (await share()) < 0.001).catch(async () =>
        assert.fail(`${rig} differs in ${100 * (await share())}% of its pixels`),
      );
    }
  },
  NO_DESKTOP,
);
