import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { PNG } from "pngjs";
import { Vector2 } from "three";
import type { Server } from "./server";
import { PATIENCE_MS, until } from "./until";

const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium(): string {
  const places = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const found = places.find(existsSync);
  if (!found) throw new Error("these tests need chromium on the PATH");
  return found;
}

/** A page in a profile of its own, and the ways in which tests act on its scene. */
export class Visitor {
  /** Exceptions, and what the browser says of shaders or of the content security policy. */
  readonly complaints: string[] = [];

  constructor(
    readonly page: Page,
    private readonly server: Server,
  ) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.complaints.push(String(error.stack)));
    page.on("console", (message) => {
      const text = message.text();
      const grave = message.type() === "error" || /THREE\.|GL_INVALID|WebGL: /.test(text);
      // The browser also logs each attempt to reach a server that is down.
      if (grave && !/WebSocket connection|Failed to load resource/.test(text)) {
        this.complaints.push(text);
      }
    });
  }

  /** Opens a rig, and waits until it is drawn. `more` is the rest of the address. */
  async open(rig: string, more = "", page = this.server.page): Promise<void> {
    await this.page.goto(`${page}?rig=${encodeURIComponent(rig)}${more}`);
    await this.catchUp(rig);
  }

  /** Waits until the scene shows the rig's latest revision. */
  async catchUp(rig: string): Promise<void> {
    const shows = () => this.page.locator("canvas").getAttribute("data-shows");
    const latest = async () => `${rig} at revision ${(await this.server.info(rig)).revision}`;
    await until(`the page to show ${rig}`, async () => (await shows()) === (await latest()));
  }

  async middle(): Promise<Vector2> {
    const box = await this.page.locator("canvas").boundingBox();
    assert(box);
    return new Vector2(box.x + box.width / 2, box.y + box.height / 2);
  }

  /** Presses the button and moves, in points from the middle of the scene, and keeps holding. */
  async pull(by: [number, number], from: [number, number] = [0, 0]): Promise<void> {
    const { x, y } = (await this.middle()).add(new Vector2(...from));
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + by[0], y + by[1], { steps: 2 });
  }

  /** The same, and lets go, and waits until the drag is stored and drawn. */
  async drag(rig: string, by: [number, number], from?: [number, number]): Promise<void> {
    await this.changes(rig, async () => {
      await this.pull(by, from);
      await this.page.mouse.up();
    });
  }

  /** Does something that must make a revision, and waits until that is drawn. */
  async changes(rig: string, act: () => Promise<unknown>): Promise<void> {
    const { revision } = await this.server.info(rig);
    await act();
    await until("a new revision", async () => (await this.server.info(rig)).revision > revision);
    await this.catchUp(rig);
  }

  click(name: string, role: "button" | "tab" = "button"): Promise<void> {
    return this.page
      .getByRole(role, { name, exact: role === "tab" })
      .first()
      .click();
  }

  sees(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).first().waitFor();
  }

  /** The scene, without what floats over it. */
  async picture(): Promise<PNG> {
    const show = (visibility: string) =>
      this.page.locator(".scene > :not(canvas)").evaluateAll((elements, value) => {
        for (const element of elements) element.style.visibility = value;
      }, visibility);
    await show("hidden");
    const clip = (await this.page.locator("canvas").boundingBox()) ?? undefined;
    const picture = PNG.sync.read(await this.page.screenshot({ clip, caret: "initial" }));
    await show("");
    return picture;
  }
}

type Visit = (options?: BrowserContextOptions) => Promise<Visitor>;

/**
 * Gives a file's tests one Chromium and one server, which `setUp` starts. Returns their `test`,
 * which also fails if any page has complained.
 */
export function withBrowser(server: Server, setUp: () => Promise<unknown>) {
  let browser: Browser;
  const ready = (async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
    await setUp();
  })();
  after(() => Promise.all([browser.close(), server.stop()]));
  return (name: string, body: (visit: Visit) => Promise<void>, skip: string | false = false) =>
    test(name, { skip }, async () => {
      await ready;
      const visitors: Visitor[] = [];
      const visit: Visit = async (options) => {
        // Small, since every pixel is drawn in software.
        const context = await browser.newContext({
          viewport: { width: 740, height: 440 },
          ...options,
        });
        visitors.push(new Visitor(await context.newPage(), server));
        return visitors[visitors.length - 1];
      };
      try {
        await body(visit);
      } finally {
        await Promise.all(visitors.map(({ page }) => page.context().close()));
        assert.deepEqual(
          visitors.flatMap(({ complaints }) => complaints),
          [],
        );
      }
    });
}
