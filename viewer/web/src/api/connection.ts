import { batch, signal } from "@preact/signals";
import { AdminService, type WhoAmIResponse } from "#v1/admin_service";
import { Channel, offline } from "./channel";
import { Code, describeError, hasCode, RpcError } from "./errors";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
/** A token can come to work again, as when the server could not read its file for a while. */
const REFUSED_PAUSE_MS = 30_000;
const HEARTBEAT_MS = 10_000;

export interface Credentials {
  token: string;
  user: string;
}

/** "refused" means that the server wants a token, or another one. */
export type ConnectionStatus = "connecting" | "online" | "offline" | "refused";

/** Keeps a channel open to the server that the page came from. */
export class Connection {
  readonly status = signal<ConnectionStatus>("connecting");
  readonly refusal = signal("");
  /** Set exactly while online. */
  readonly channel = signal<Channel | undefined>(undefined);
  /** It outlasts a lost socket, so that the page keeps its shape while offline. */
  readonly identity = signal<WhoAmIResponse | undefined>(undefined);
  private interrupt = () => {};
  private isAway = false;

  constructor(
    private readonly page: URL,
    public credentials: Credentials,
  ) {
    addEventListener("online", () => this.channel.peek() ?? this.interrupt());
    // A page that is kept for the Back button would keep its socket, and others would see it here.
    addEventListener("pagehide", () => this.setAway(true));
    addEventListener("pageshow", () => this.isAway && this.setAway(false));
    void this.keepOpen();
  }

  reconnectAs(credentials: Credentials): void {
    this.credentials = credentials;
    this.interrupt();
  }

  /** Throws UNAVAILABLE unless online. */
  require(): Channel {
    const channel = this.channel.peek();
    if (!channel) throw offline();
    return channel;
  }

  /** Finds out whether the token still holds, as after a call that was cut off. */
  async verify(): Promise<void> {
    const channel = this.channel.peek();
    await channel?.call(AdminService.method.whoAmI, {}).catch((error) => {
      if (hasCode(error, Code.unauthenticated)) channel.close();
    });
  }

  /** Assets go by HTTP, whose cache keeps them by hash even where the page is no secure context. */
  async fetchAsset(hash: string): Promise<Uint8Array<ArrayBuffer>> {
    const { token } = this.credentials;
    const reply = await fetch(new URL(`assets/${encodeURIComponent(hash)}`, this.page), {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
    if (!reply.ok) throw new RpcError(Code.unavailable, await reply.text());
    return new Uint8Array(await reply.arrayBuffer());
  }

  private setAway(isAway: boolean): void {
    this.isAway = isAway;
    this.interrupt();
  }

  /** Without a time, only an interruption ends it. */
  private pause(ms?: number): Promise<void> {
    return new Promise((resolve) => {
      this.interrupt = resolve;
      if (ms !== undefined) setTimeout(resolve, ms);
    });
  }

  private async keepOpen(): Promise<never> {
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      while (this.isAway) await this.pause();
      const credentials = this.credentials;
      const failure = await this.serve().catch((error: unknown) => error);
      const refused = hasCode(failure, Code.unauthenticated);
      const replaced = credentials !== this.credentials;
      batch(() => {
        this.channel.value = undefined;
        this.status.value = replaced ? "connecting" : refused ? "refused" : "offline";
        if (!refused) return;
        this.refusal.value = describeError(failure);
        this.identity.value = undefined;
      });
      if (!failure) pauseMs = FIRST_PAUSE_MS;
      if (replaced) continue;
      // The scatter keeps a restarted server from meeting all of its watchers at once.
      if (!refused) await this.pause(pauseMs * (0.5 + Math.random()));
      else await this.pause(credentials.token ? REFUSED_PAUSE_MS : undefined);
    }
  }

  /** Returns when a socket that was working has closed. */
  private async serve(): Promise<undefined> {
    const address = new URL("ws", this.page);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.interrupt = () => socket.close();
    const giveUp = setTimeout(this.interrupt, 2 * HEARTBEAT_MS);
    const channel = await Channel.open(socket, this.credentials).finally(() =>
      clearTimeout(giveUp),
    );
    this.interrupt = () => channel.close();
    const heartbeat = this.startHeartbeat(channel);
    try {
      const identity = await channel.call(AdminService.method.whoAmI, {});
      batch(() => {
        this.identity.value = identity;
        this.channel.value = channel;
        this.status.value = "online";
      });
      await channel.closed;
    } finally {
      clearInterval(heartbeat);
      channel.close();
    }
  }

  /** A network that vanishes closes no socket, so a quiet one is tested with a call. */
  private startHeartbeat(channel: Channel): ReturnType<typeof setInterval> {
    let received = channel.framesReceived;
    let unsent = 0;
    let quietBeats = 0;
    return setInterval(() => {
      const uploading = unsent > 0 && channel.bytesUnsent !== unsent;
      quietBeats = uploading || channel.framesReceived > received ? 0 : quietBeats + 1;
      received = channel.framesReceived;
      unsent = channel.bytesUnsent;
      if (quietBeats === 1) void this.verify();
      if (quietBeats > 2) channel.close();
    }, HEARTBEAT_MS);
  }
}
