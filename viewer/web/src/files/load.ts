import type { MessageInitShape } from "@bufbuild/protobuf";
import { AssetService, type SourceFileSchema } from "#v1/asset_service";
import { type LoadRigResponse, RigService } from "#v1/rig_service";
import type { Channel } from "../api/channel";
import { fileName, locate, type OfferedFile, srdfFiles } from "./locate";

const CHUNK_BYTES = 1 << 20;

type SourceFile = MessageInitShape<typeof SourceFileSchema>;

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

async function upload(channel: Channel, file: Blob): Promise<string> {
  let hash = "";
  const stream = channel.stream(AssetService.method.uploadAsset, (reply) => {
    hash = reply.hash;
  });
  let ended = false;
  const done = stream.done.finally(() => {
    ended = true;
  });
  const sendChunks = async () => {
    for (let at = 0; at < file.size && !ended; at += CHUNK_BYTES) {
      stream.send({ data: await bytesOf(file.slice(at, at + CHUNK_BYTES)) });
      await channel.drained();
    }
    stream.halfClose();
  };
  await Promise.all([done, sendChunks()]).finally(stream.cancel);
  return hash;
}

async function inline(name: string, file: Blob): Promise<SourceFile> {
  return { name, source: { case: "content", value: await bytesOf(file) } };
}

/**
 * Sends the main file, and then those that the server finds it to need, until it has them all.
 * Without `rig`, it is named after the main file.
 */
export async function loadRig(
  channel: Channel,
  offered: OfferedFile[],
  main: OfferedFile,
  replace: boolean,
  rig = "",
): Promise<LoadRigResponse> {
  const files: SourceFile[] = [];
  // Small files ride in the request, saving a call each.
  let inlineRoom = CHUNK_BYTES;
  const add = async (name: string, file: Blob | undefined) => {
    if (files.some((sent) => sent.name === name)) {
      throw new Error(`the server asked twice for the file '${name}'`);
    }
    if (!file) {
      files.push({ name, source: { case: "missing", value: { tried: ["the files given"] } } });
    } else if (file.size <= inlineRoom) {
      inlineRoom -= file.size;
      files.push(await inline(name, file));
    } else {
      files.push({ name, source: { case: "hash", value: await upload(channel, file) } });
    }
  };
  const name = fileName(main.path);
  await add(name, main.file);
  const srdf = await Promise.all(
    srdfFiles(offered, main).map(({ path, file }) => inline(fileName(path), file)),
  );
  for (;;) {
    const source = { case: "file", value: name } as const;
    const request = { rig, source, files, srdf, replace, keepWork: replace };
    const reply = await channel.call(RigService.method.loadRig, request);
    if (reply.neededFiles.length === 0) return reply;
    for (const needed of reply.neededFiles) await add(needed, locate(offered, main, needed)?.file);
  }
}
