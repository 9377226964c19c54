import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { ClientFrameSchema, ServerFrameSchema } from "#v1/web";
import { Code, RpcError } from "./errors";
import { sleep } from "./waiting";

const MOST_BUFFERED_BYTES = 2 << 20;

/** One of a generated service's methods, such as `PoseService.method.getPose`. */
export interface Method<I extends DescMessage, O extends DescMessage> {
  name: string;
  parent: { typeName: string };
  input: I;
  output: O;
}

export interface Stream<I extends DescMessage> {
  send(request: MessageInitShape<I>): void;
  halfClose(): void;
  cancel(): void;
  /** Rejects with an RpcError unless the call ends well. */
  done: Promise<void>;
}

interface OpenCall {
  receive(message: Uint8Array): void;
  end(error?: RpcError): void;
}

/** The API's calls over one WebSocket, as web.proto lays them out. */
export class Channel {
  /** Resolves once the socket is gone. Every call has then failed with UNAVAILABLE. */
  readonly closed: Promise<void>;
  /** Counts the frames received, by which a live socket is told from a dead one. */
  framesReceived = 0;
  private readonly calls = new Map<number, OpenCall>();
  private lastCall = 0;
  private announceClosed = () => {};

  static open(socket: WebSocket, hello: { token: string; user: string }): Promise<Channel> {
    socket.binaryType = "arraybuffer";
    return new Promise((resolve, reject) => {
      socket.onopen = () => resolve(new Channel(socket, hello));
      socket.onerror = socket.onclose = () => reject(offline());
    });
  }

  private constructor(
    private readonly socket: WebSocket,
    hello: { token: string; user: string },
  ) {
    this.closed = new Promise((resolve) => {
      this.announceClosed = resolve;
    });
    socket.onmessage = (event) => this.receive(new Uint8Array(event.data));
    socket.onclose = () => this.close();
    this.send({ hello });
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  get bytesUnsent(): number {
    return this.socket.bufferedAmount;
  }

  close(): void {
    this.socket.close();
    for (const call of this.calls.values()) call.end(offline());
    this.announceClosed();
  }

  /** Begins a call of any kind. A method that takes just one request must be given it as `first`. */
  stream<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    onResponse: (response: MessageShape<O>) => void,
    first?: MessageInitShape<I>,
  ): Stream<I> {
    const call = ++this.lastCall;
    const encode = (request: MessageInitShape<I>) =>
      toBinary(method.input, create(method.input, request));
    const done = new Promise<void>((resolve, reject) => {
      if (!this.isOpen) return reject(offline());
      const path = `/${method.parent.typeName}/${method.name}`;
      this.send({ call, method: path, message: first && encode(first) });
      this.calls.set(call, {
        receive: (message) => onResponse(fromBinary(method.output, message)),
        end: (error) => {
          this.calls.delete(call);
          error ? reject(error) : resolve();
        },
      });
    });
    const sendIfOpen = (frame: MessageInitShape<typeof ClientFrameSchema>) => {
      if (this.calls.has(call)) this.send(frame);
    };
    return {
      done,
      send: (request) => sendIfOpen({ call, message: encode(request) }),
      halfClose: () => sendIfOpen({ call, halfClose: true }),
      cancel: () => {
        sendIfOpen({ call, cancel: true });
        this.calls.get(call)?.end(new RpcError(Code.cancelled, "the call was cancelled"));
      },
    };
  }

  async call<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    request: MessageInitShape<I>,
  ): Promise<MessageShape<O>> {
    const responses: MessageShape<O>[] = [];
    await this.stream(method, (response) => responses.push(response), request).done;
    return responses[0];
  }

  /** Every page of a list. */
  async pages<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    request: MessageInitShape<I>,
  ): Promise<MessageShape<O>[]> {
    const pages: MessageShape<O>[] = [];
    let pageToken = "";
    do {
      const page = await this.call(method, { ...request, pageToken });
      pages.push(page);
      pageToken = (page as { nextPageToken?: string }).nextPageToken ?? "";
    } while (pageToken);
    return pages;
  }

  /** Waits until there is room for another chunk of an upload. A socket has no event for that. */
  async drained(): Promise<void> {
    while (this.isOpen && this.bytesUnsent > MOST_BUFFERED_BYTES) {
      await sleep(20);
    }
  }

  private send(frame: MessageInitShape<typeof ClientFrameSchema>): void {
    this.socket.send(toBinary(ClientFrameSchema, create(ClientFrameSchema, frame)));
  }

  private receive(bytes: Uint8Array): void {
    ++this.framesReceived;
    const { call, message, status } = fromBinary(ServerFrameSchema, bytes);
    if (message) this.calls.get(call)?.receive(message);
    if (!status) return;
    const failed = status.code !== Code.ok;
    this.calls.get(call)?.end(failed ? new RpcError(status.code, status.message) : undefined);
  }
}

export function offline(): RpcError {
  return new RpcError(Code.unavailable, "the server cannot be reached");
}
