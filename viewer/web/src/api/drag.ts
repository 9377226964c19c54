import type { MessageInitShape } from "@bufbuild/protobuf";
import { type DragRequestSchema, type DragResponse, PoseService } from "#v1/pose_service";
import type { Channel, Stream } from "./channel";

export type DragStep = MessageInitShape<typeof DragRequestSchema>;

/**
 * A stream of steps that becomes one change. The server skips those that it has no time for. It
 * may be moved and even ended before it is opened, since a pointer does not wait for the network.
 */
export class Drag {
  private stream?: Stream<typeof DragRequestSchema>;
  private rig = "";
  private latest?: DragStep;
  private steps = 0n;
  private keep?: boolean;

  /** Resolves when the server has stored or discarded the drag. */
  open(channel: Channel, rig: string, onReply: (reply: DragResponse) => void): Promise<void> {
    this.stream = channel.stream(PoseService.method.drag, onReply);
    this.rig = rig;
    if (this.latest && this.keep !== false) this.move(this.latest);
    if (this.keep !== undefined) this.end(this.keep);
    return this.stream.done;
  }

  move(step: DragStep): void {
    this.latest = step;
    this.stream?.send({ ...step, rig: this.rig, step: ++this.steps });
  }

  end(keep: boolean): void {
    this.keep = keep;
    if (!keep || !this.latest) this.stream?.send({ rig: this.rig, cancel: true });
    this.stream?.halfClose();
  }
}
