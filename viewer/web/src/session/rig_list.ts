import { computed, effect, signal } from "@preact/signals";
import { type RigInfo, RigService } from "#v1/rig_service";
import { coalesced } from "../api/waiting";
import type { Session } from "./session";

const POLL_MS = 3000;

/** The server's rigs. Nothing announces a new one, so the list is polled, but only while in use. */
export class RigList {
  /** Undefined until the server has answered. */
  readonly rigs = signal<RigInfo[] | undefined>(undefined);
  readonly inSight = signal(false);

  constructor(private readonly session: Session) {
    const { connection, rig } = session;
    const wanted = computed(() => this.inSight.value || rig.value === "");
    effect(() => {
      if (connection.status.value === "refused") this.rigs.value = undefined;
      if (!wanted.value || !connection.channel.value) return undefined;
      this.refresh();
      const timer = setInterval(() => document.hidden || this.refresh(), POLL_MS);
      return () => clearInterval(timer);
    });
  }

  readonly refresh = coalesced(async () => {
    const channel = this.session.connection.channel.peek();
    const pages = await channel?.pages(RigService.method.listRigs, {}).catch(() => undefined);
    if (!pages) return;
    const rigs = pages.flatMap((page) => page.rigs);
    this.rigs.value = rigs;
    this.session.rig.value ||= rigs.find(({ damage }) => !damage)?.name ?? "";
  });
}
