import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { fromBinary } from "@bufbuild/protobuf";
import type { Page } from "playwright-core";
import { type DragRequest, DragRequestSchema } from "#v1/pose_service";
import { ClientFrameSchema } from "#v1/web";
import type { Server } from "./server";

/** A list that fills with the steps of the drags that the page sends from now on. */
export function sentDragSteps(page: Page): DragRequest[] {
  const steps: DragRequest[] = [];
  page.on("websocket", (socket) => {
    const drags = new Set<number>();
    socket.on("framesent", ({ payload }) => {
      const { call, method, message } = fromBinary(ClientFrameSchema, payload as Buffer);
      if (method.endsWith("/Drag")) drags.add(call);
      if (message && drags.has(call)) steps.push(fromBinary(DragRequestSchema, message));
    });
  });
  return steps;
}

/** Serves the server below a path prefix and on another port, as nginx would. */
export async function startProxy(server: Server, prefix: string) {
  const [host, port] = server.webAddress.split(":");
  /** Every path that it has been asked for. */
  const paths: string[] = [];
  const inner = ({ url = "" }: IncomingMessage) => {
    paths.push(url);
    return url.startsWith(prefix) ? url.slice(prefix.length - 1) : "/nowhere";
  };
  const proxy = createServer((asked, reply) => {
    const options = { host, port, path: inner(asked), headers: asked.headers, agent: false };
    const passOn = (answer: IncomingMessage) =>
      answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    request(options, passOn).end();
  });
  proxy.on("upgrade", (asked, socket) => {
    const upstream = connect(Number(port), host);
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${inner(asked)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(upstream).pipe(socket);
    socket.on("error", () => upstream.destroy());
    upstream.on("error", () => socket.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return { page: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${prefix}`, paths };
}
