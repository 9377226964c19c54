import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { Role } from "#v1/admin_service";
import { type DragResponse, type NamedPoseInfo, PoseService } from "#v1/pose_service";
import { type StyleInfo, StyleService } from "#v1/style_service";
import type { DragList_Drag } from "#v1/watch_service";
import type { Channel } from "../api/channel";
import type { Connection } from "../api/connection";
import { Drag } from "../api/drag";
import { fetchedList } from "./fetched";
import { Mirror, type RigState } from "./mirror";
import { Notices } from "./notices";

interface DragOptions {
  prepare?(channel: Channel, rig: string): Promise<void>;
  onReply?(reply: DragResponse): void;
  /** However it has ended. */
  onEnd?(): void;
}

/** What the scene and the panels share: the rig, the selection, and how this user poses. */
export class Session {
  readonly notices = new Notices();
  readonly rig = signal("");
  /** By name, so that it may be made before the rig arrives. Empty for none. */
  readonly selection = signal("");
  readonly natural = signal(true);
  readonly onFloor = signal(false);
  readonly avoidsCollisions = signal(false);
  readonly chosenStyle = signal("");
  readonly mirror: Mirror;
  readonly poses: ReadonlySignal<NamedPoseInfo[]>;
  readonly styles: ReadonlySignal<StyleInfo[]>;

  readonly model = this.part("model");
  readonly pins = this.part("pins");
  readonly selectedNode = computed(
    () => this.model.value?.skeleton.nodeIndex.get(this.selection.value) ?? -1,
  );
  /** The token allows changes. */
  readonly mayEdit = computed(() => this.connection.identity.value?.role === Role.EDIT);
  readonly viewOnly = computed(() => this.connection.identity.value?.role === Role.VIEW);
  /** And there is a rig to change, and a way to reach it. */
  readonly canEdit = computed(
    () => this.mayEdit.value && !!this.connection.channel.value && !!this.model.value,
  );
  readonly style = computed(
    () => this.styles.value.find(({ name }) => name === this.chosenStyle.value)?.name ?? "",
  );

  private queue: Promise<unknown> = Promise.resolve();
  private readonly ownDrags = signal({ open: false, lastId: 0n });
  private readonly drags = this.part("drags");
  /** The watch may tell of our own drag before the drag's first reply names it. */
  readonly othersDrags = computed((): DragList_Drag[] => {
    const { open, lastId } = this.ownDrags.value;
    const self = this.connection.identity.value?.name;
    const drags = this.connection.channel.value ? (this.drags.value ?? []) : [];
    return drags.filter(({ id, user }) => user !== self || (!open && id !== lastId));
  });

  constructor(readonly connection: Connection) {
    this.mirror = new Mirror(connection, this.rig);
    const revision = this.part("revision");
    const edited = computed(() =>
      this.mayEdit.value && revision.value !== undefined ? { rig: this.rig.value } : undefined,
    );
    this.poses = fetchedList(connection, edited, async (channel, request) => {
      const pages = await channel.pages(PoseService.method.listNamedPoses, request);
      return pages.flatMap((page) => page.poses);
    });
    this.styles = fetchedList(connection, edited, async (channel, request) => {
      const pages = await channel.pages(StyleService.method.listStyles, request);
      return pages.flatMap((page) => page.styles);
    });
  }

  /** One field of the rig's state, which wakes its readers only when that field changes. */
  part<Key extends keyof RigState>(key: Key): ReadonlySignal<RigState[Key] | undefined> {
    return computed(() => this.mirror.state.value?.[key]);
  }

  switchRig(name: string): void {
    if (name === this.rig.value) return;
    batch(() => {
      this.rig.value = name;
      this.selection.value = "";
    });
  }

  select(node: number): void {
    this.selection.value = this.model.value?.skeleton.nodes[node]?.name ?? "";
  }

  /** Makes calls about the rig, after all earlier ones. A failure becomes the notice. */
  run(job: (channel: Channel, rig: string) => Promise<unknown>): Promise<unknown> {
    const rig = this.rig.value;
    this.queue = this.queue
      .then(() => job(this.connection.require(), rig))
      .catch(this.notices.fail);
    return this.queue;
  }

  /** The same for a change, if the user may make one. */
  change(job: (channel: Channel, rig: string) => Promise<unknown>): void {
    if (!this.viewOnly.value) void this.run(job);
    else this.notices.show({ text: "This link lets you watch, but not change the rig" });
  }

  /**
   * Runs a drag in its turn, once `prepare` has made any calls that it needs. Later calls wait for
   * its end, so an undo never overtakes the drag that it is meant for.
   */
  drag(options: DragOptions = {}): Drag {
    const drag = new Drag();
    void this.run(async (channel, rig) => {
      await options.prepare?.(channel, rig);
      let lastId = 0n;
      this.ownDrags.value = { open: true, lastId };
      try {
        await drag.open(channel, rig, (reply) => {
          lastId = reply.dragId || lastId;
          options.onReply?.(reply);
        });
      } finally {
        this.ownDrags.value = { open: false, lastId };
      }
    }).then(options.onEnd);
    return drag;
  }
}
