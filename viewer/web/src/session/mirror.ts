import { batch, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { MeshDeformation } from "#v1/deformation";
import type { MarkerInfo } from "#v1/marker_service";
import type { Pin } from "#v1/pin";
import type { Playback } from "#v1/playback";
import {
  type DragList_Drag,
  type JointStreamList_Stream,
  type Presence_User,
  type WatchRigResponse,
  WatchService,
} from "#v1/watch_service";
import type { Channel } from "../api/channel";
import type { Connection } from "../api/connection";
import { Code, describeError, hasCode } from "../api/errors";
import { sleep } from "../api/waiting";
import { loadModel, type Model } from "../rig/model";

const PAUSE_AFTER_FAILURE_MS = 2000;

/** A rig at one moment. A list that has not changed is the same array as in the state before. */
export interface RigState {
  model: Model;
  rigId: string;
  structureHash: string;
  revision: bigint;
  pose: number[];
  pins: Pin[];
  users: Presence_User[];
  drags: DragList_Drag[];
  deformations: MeshDeformation[];
  markers: MarkerInfo[];
  streams: JointStreamList_Stream[];
  playback?: Playback;
}

type Base = Pick<RigState, "model" | "structureHash"> & Partial<RigState>;

function nextState(base: Base, update: WatchRigResponse): RigState {
  return {
    ...base,
    rigId: update.rigId,
    revision: update.revision,
    pose: update.pose,
    pins: update.pins?.pins ?? base.pins ?? [],
    users: update.presence?.users ?? base.users ?? [],
    drags: update.drags?.drags ?? base.drags ?? [],
    deformations: update.deformations?.meshes ?? base.deformations ?? [],
    markers: update.markers?.markers ?? base.markers ?? [],
    streams: update.jointStreams?.streams ?? base.streams ?? [],
    playback: update.playback,
  };
}

/** Follows the rig of a name, through edits, deletion and lost connections. */
export class Mirror {
  /** While offline it keeps the last that was seen. */
  readonly state = signal<RigState | undefined>(undefined);
  readonly status = signal<"loading" | "live" | "absent" | "failed">("loading");
  readonly failure = signal("");

  constructor(
    private readonly connection: Connection,
    rig: ReadonlySignal<string>,
  ) {
    const forget = () => this.publish("loading", undefined);
    rig.subscribe(forget);
    effect(() => {
      if (connection.status.value === "refused") forget();
    });
    effect(() => {
      const channel = connection.channel.value;
      const stop = new AbortController();
      if (channel && rig.value) void this.keepWatching(channel, rig.value, stop.signal);
      return () => stop.abort();
    });
  }

  private publish(status: Mirror["status"]["value"], state: RigState | undefined): void {
    batch(() => {
      this.status.value = status;
      this.state.value = state;
    });
  }

  private async keepWatching(channel: Channel, rig: string, stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      const failure = await this.watch(channel, rig, stop).catch((error: unknown) => error);
      if (hasCode(failure, Code.aborted)) continue;
      // A revoked token or a stopping server ends the connection, which then tells the user.
      if (!stop.aborted) await this.connection.verify();
      if (hasCode(failure, Code.unavailable)) await sleep(PAUSE_AFTER_FAILURE_MS);
      if (stop.aborted || !channel.isOpen) return;
      this.failure.value = describeError(failure);
      this.publish("failed", undefined);
      await sleep(PAUSE_AFTER_FAILURE_MS);
    }
  }

  /** Ends only by throwing. */
  private watch(channel: Channel, rig: string, stop: AbortSignal): Promise<never> {
    let over = false;
    let partial: WatchRigResponse | undefined;
    let applied = Promise.resolve();
    let cancel = () => {};
    const apply = async (piece: WatchRigResponse) => {
      if (over) return;
      partial = partial ? { ...partial, pose: partial.pose.concat(piece.pose) } : piece;
      if (piece.more) return;
      const update = partial;
      partial = undefined;
      const base = await this.baseFor(update, channel, rig);
      if (over || stop.aborted) return;
      this.publish(base ? "live" : "absent", base && nextState(base, update));
    };
    return new Promise<never>((_, reject) => {
      const onPiece = (piece: WatchRigResponse) => {
        // A credit goes back with the next frame, so a slow or hidden page is sent no more than
        // it shows, and nothing stale queues up.
        const repay = () => void requestAnimationFrame(() => stream.send({ credits: 1 }));
        applied = applied.then(() => apply(piece)).then(repay, reject);
      };
      const first = { rig, credits: 2, wait: true };
      const stream = channel.stream(WatchService.method.watchRig, onPiece, first);
      stream.done.then(() => reject(new Error("the server ended the watch")), reject);
      cancel = stream.cancel;
      stop.addEventListener("abort", cancel);
    }).finally(() => {
      over = true;
      cancel();
      stop.removeEventListener("abort", cancel);
    });
  }

  /** What an update leaves as it was. A snapshot leaves nothing, and a deletion no rig. */
  private async baseFor(update: WatchRigResponse, channel: Channel, rig: string) {
    const before = this.state.peek();
    if (update.deleted) return undefined;
    if (!update.snapshot) return before;
    if (!before) this.status.value = "loading";
    const { structureHash } = update.snapshot;
    const fetchAsset = (hash: string) => this.connection.fetchAsset(hash);
    const model =
      before?.structureHash === structureHash
        ? before.model
        : await loadModel({ channel, fetchAsset }, rig, structureHash, before?.model);
    return { model, structureHash };
  }
}
