import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Vector3 } from "three";
import NodeWebSocket from "ws";
import { KinematicsService } from "#v1/kinematics_service";
import { PoseService } from "#v1/pose_service";
import { RigService } from "#v1/rig_service";
import { Channel } from "../../src/api/channel";
import { loadRig } from "../../src/files/load";
import { readVector } from "../../src/rig/geometry";
import { loadModel, type Model } from "../../src/rig/model";
import { until } from "./until";

export function programPath(name: string): string {
  return join(process.env.RIGCAST_BIN_DIR ?? "", name);
}

export function examplePath(name: string): string {
  return join(process.env.RIGCAST_ROOT ?? "", "examples", name);
}

/** By name. The first is the main one. */
export type Files = Record<string, string | Uint8Array>;

export function example(name: string, as = basename(name)): Files {
  return { [as]: readFileSync(examplePath(name)) };
}

export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM") {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

/** A real rigcast-server on loopback, with a data folder of its own, and a channel to it. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "rigcast-web-"));
  address = "127.0.0.1:0";
  webAddress = "127.0.0.1:0";
  channel!: Channel;
  private process!: ChildProcess;
  private token = "";

  /** Call it before start(). The first token must be one that may edit. */
  createToken(name: string, ...flags: string[]): string {
    const token = this.tokenCommand("create", name, ...flags).trim();
    this.token ||= token;
    return token;
  }

  tokenCommand(...words: string[]): string {
    const command = ["token", ...words, "--tokens", join(this.folder, "tokens")];
    return execFileSync(programPath("rigcast-server"), command, {
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  get page(): string {
    return `http://${this.webAddress}/`;
  }

  /** After kill(), it takes the same ports again. */
  async start(): Promise<this> {
    const flags = ["--listen", this.address, "--web", this.webAddress];
    flags.push("--data", join(this.folder, "data"));
    if (this.token) flags.push("--tokens", join(this.folder, "tokens"));
    this.process = spawn(programPath("rigcast-server"), flags);
    let output = "";
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on("data", (text) => {
        output += text;
      });
    }
    [, this.address, this.webAddress] = await until("the server to start", () => {
      if (this.process.exitCode !== null) throw new Error(`the server has ended: ${output}`);
      return /event="serving" address="(.*?)".* web="(.*?)"/.exec(output);
    });
    this.channel = await this.connect("script");
    return this;
  }

  connect(user: string): Promise<Channel> {
    const socket = new NodeWebSocket(`ws://${this.webAddress}/ws`);
    return Channel.open(socket as unknown as WebSocket, { token: this.token, user });
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    return stopProcess(this.process, signal);
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** The rig is named after the main file. */
  async load(files: Files): Promise<void> {
    const offered = Object.entries(files).map(([path, bytes]) => ({
      path,
      file: new Blob([bytes as BlobPart]),
    }));
    const { warnings } = await loadRig(this.channel, offered, offered[0], true);
    const missing = warnings.find((warning) => warning.includes("the files given"));
    if (missing) throw new Error(missing);
  }

  async info(rig: string) {
    const { rig: info } = await this.channel.call(RigService.method.describeRig, { rig });
    if (!info) throw new Error(`no description of ${rig}`);
    return info;
  }

  async model(rig: string, previous?: Model): Promise<Model> {
    const fetchAsset = async (hash: string) =>
      new Uint8Array(await (await fetch(`${this.page}assets/${hash}`)).arrayBuffer());
    const { structureHash } = await this.info(rig);
    return loadModel({ channel: this.channel, fetchAsset }, rig, structureHash, previous);
  }

  async frame(rig: string, node: string) {
    const request = { rig, nodes: [node] };
    return (await this.channel.call(KinematicsService.method.computeFk, request)).frames[node];
  }

  async position(rig: string, node: string): Promise<Vector3> {
    return readVector((await this.frame(rig, node)).position);
  }

  async jointValue(rig: string, joint: string): Promise<number> {
    const { joints } = await this.channel.call(PoseService.method.getPose, { rig });
    return joints[joint].value ?? Number.NaN;
  }

  async setJoint(rig: string, joint: string, value: number): Promise<void> {
    await this.channel.call(PoseService.method.updatePose, { rig, joints: { [joint]: { value } } });
  }
}
