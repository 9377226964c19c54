import { equals, fromBinary } from "@bufbuild/protobuf";
import { GrabService, type Grip } from "#v1/grab_service";
import { type Rig, RigSchema } from "#v1/rig";
import { RigService } from "#v1/rig_service";
import { type Material, type Mesh, MeshSchema, type Texture } from "#v1/shape";
import type { Channel } from "../api/channel";
import { Code, RpcError } from "../api/errors";
import { buildSkeleton, type Skeleton } from "./skeleton";

/** All that is needed to draw and pick a rig. It never changes. */
export interface Model {
  /** Without its clips, which the server plays. */
  rig: Rig;
  skeleton: Skeleton;
  /** Empty unless it is a humanoid. */
  grips: Grip[];
  /** These two are by hash. An image is its file's bytes. */
  meshes: Map<string, Mesh>;
  images: Map<string, Uint8Array<ArrayBuffer>>;
}

export interface ModelSource {
  channel: Channel;
  fetchAsset(hash: string): Promise<Uint8Array<ArrayBuffer>>;
}

export function texturesOf(material: Material): (Texture | undefined)[] {
  return [
    material.texture,
    material.metallicRoughnessTexture,
    material.normalTexture,
    material.occlusionTexture,
    material.emissiveTexture,
  ];
}

function meshHashes(rig: Rig): string[] {
  return [rig, ...rig.parts]
    .flatMap((graph) => graph.nodes.flatMap((node) => node.shapes))
    .map(({ geometry, collision }) =>
      geometry.case === "mesh" && !collision ? geometry.value.hash : "",
    );
}

async function fetchAll<T>(
  hashes: string[],
  known: Map<string, T> | undefined,
  fetchOne: (hash: string) => Promise<T>,
): Promise<Map<string, T>> {
  const fetched = new Map<string, T>();
  const waiting = new Set(hashes.filter((hash) => hash !== "")).values();
  const work = async () => {
    for (const hash of waiting) fetched.set(hash, known?.get(hash) ?? (await fetchOne(hash)));
  };
  await Promise.all([work(), work(), work(), work()]);
  return fetched;
}

/**
 * Fetches the structure of that hash, and what `previous` lacks of its assets. Gives `previous`
 * itself if only clips have changed, as when a key is set. ABORTED if the rig has moved on.
 */
export async function loadModel(
  { channel, fetchAsset }: ModelSource,
  name: string,
  structureHash: string,
  previous?: Model,
): Promise<Model> {
  const rig = fromBinary(RigSchema, await fetchAsset(structureHash));
  for (const graph of [rig, ...rig.parts]) graph.clips = [];
  if (previous && equals(RigSchema, previous.rig, rig)) return previous;

  const [pages, { grips }] = await Promise.all([
    channel.pages(RigService.method.describeRig, { rig: name }),
    channel.call(GrabService.method.getGrips, { rig: name }),
  ]);
  const info = pages[0].rig;
  if (info?.structureHash !== structureHash)
    throw new RpcError(Code.aborted, "the rig has changed");
  const described = pages.flatMap((page) => page.nodes);
  const imageHashes = rig.materials.flatMap(texturesOf).map((texture) => texture?.hash ?? "");
  const fetchMesh = async (hash: string) => fromBinary(MeshSchema, await fetchAsset(hash));
  const [meshes, images] = await Promise.all([
    fetchAll(meshHashes(rig), previous?.meshes, fetchMesh),
    fetchAll(imageHashes, previous?.images, fetchAsset),
  ]);
  return { rig, skeleton: buildSkeleton(rig, described, info.size), grips, meshes, images };
}
