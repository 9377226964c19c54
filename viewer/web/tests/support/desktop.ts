import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import type { Picture } from "./pictures";
import { programPath, type Server, stopProcess } from "./server";

const VIEWER = programPath("rigcast-viewer");

export const SIZE = { width: 400, height: 300 };
/** A reason to skip a test, as in a build without the viewer. */
export const NO_DESKTOP = !existsSync(VIEWER) && "rigcast-viewer is not built";

function viewerFlags(server: Server): string[] {
  return ["--server", server.address, "--size", `${SIZE.width}x${SIZE.height}`];
}

export function desktopScreenshot(server: Server, flags: string[]): Picture {
  const file = join(server.folder, "desktop.png");
  const env = { ...process.env, XDG_DATA_HOME: server.folder };
  const picture = ["--screenshot", file, "--quality", "medium"];
  execFileSync(VIEWER, [...flags, ...viewerFlags(server), ...picture], { env, stdio: "pipe" });
  return PNG.sync.read(readFileSync(file));
}

/** An Xvfb of its own, filled by one real viewer window, which gets real X input. */
export class Desktop {
  private constructor(
    private readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly processes: ChildProcess[],
  ) {}

  static async open(server: Server, flags: string[]): Promise<Desktop> {
    const folder = mkdtempSync(join(server.folder, "desktop-"));
    const screen = ["-fbdir", folder, "-screen", "0", `${SIZE.width}x${SIZE.height}x24`];
    const xvfb = spawn("Xvfb", [
      "-displayfd",
      "1",
      "-nolisten",
      "tcp",
      "-noreset",
      "-nocursor",
      ...screen,
    ]);
    const [display] = await once(xvfb.stdout, "data");
    const env = {
      ...process.env,
      DISPLAY: `:${Number.parseInt(display, 10)}`,
      XDG_SESSION_TYPE: "x11",
      XDG_DATA_HOME: folder,
    };
    const viewer = spawn(VIEWER, [...flags, ...viewerFlags(server)], { env, stdio: "ignore" });
    return new Desktop(folder, env, [viewer, xvfb]);
  }

  /** Xvfb keeps its screen in an XWD file: big-endian fields, a colour map, then the pixels. */
  capture(): Picture {
    const xwd = readFileSync(join(this.folder, "Xvfb_screen0"));
    const [headerBytes, colorCount] = [xwd.readUInt32BE(0), xwd.readUInt32BE(4 * 19)];
    const data = xwd.subarray(headerBytes + 12 * colorCount);
    for (let at = 0; at + 3 <= data.length; at += 4) data.subarray(at, at + 3).reverse();
    return { ...SIZE, data };
  }

  xdotool(...words: (string | number)[]): void {
    execFileSync("xdotool", words.map(String), { env: this.env });
  }

  async close(): Promise<void> {
    for (const child of this.processes) await stopProcess(child);
  }
}
