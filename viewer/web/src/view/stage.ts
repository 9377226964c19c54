import { equals } from "@bufbuild/protobuf";
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { type MeshDeformation, MeshDeformationSchema } from "#v1/deformation";
import { MarkerService } from "#v1/marker_service";
import { MeshService } from "#v1/mesh_service";
import { Code, hasCode } from "../api/errors";
import { coalesced } from "../api/waiting";
import { Textures } from "../render/textures";
import { readVector } from "../rig/geometry";
import type { Model } from "../rig/model";
import type { Deformable } from "../scene/deformable";
import { type Marker, readMarker } from "../scene/marker";
import { Scene } from "../scene/scene";
import { fetchedList } from "../session/fetched";
import type { Session } from "../session/session";

export interface Staged {
  scene: Scene;
  textures: Textures;
}

function sameShape(a: MeshDeformation | undefined, b: MeshDeformation | undefined): boolean {
  return a && b ? equals(MeshDeformationSchema, a, b) : a === b;
}

/** Keeps a scene for the session's model, and fetches what the watch names but does not carry. */
export class Stage {
  /** It lags the session's model by the time that images take to decode. */
  readonly staged = signal<Staged | undefined>(undefined);
  readonly markers: ReadonlySignal<Marker[]>;
  /** Rises whenever a deformable mesh has been given new vertices. */
  readonly drapings = signal(0);
  /** By node, the mesh's handle that moved last. The watch says only which mesh another holds. */
  readonly movedHandles = new Map<string, string>();
  private readonly draped = new WeakMap<Deformable, MeshDeformation | undefined>();

  constructor(private readonly session: Session) {
    session.model.subscribe((model) => void this.stage(model).catch(session.notices.fail));
    const followShapes = coalesced(async () => {
      const scene = this.staged.peek()?.scene;
      if (scene) await this.drape(scene);
    });
    effect(() => {
      const hasMeshes = this.staged.value?.scene.deformables.size;
      if (hasMeshes && session.mirror.state.value) followShapes();
    });
    this.markers = this.followMarkers();
  }

  private async stage(model: Model | undefined): Promise<void> {
    if (!model) {
      this.staged.value = undefined;
      return;
    }
    const textures = await Textures.decode(model.images);
    const scene = new Scene(model);
    await this.drape(scene);
    if (model !== this.session.model.peek()) return textures.dispose();
    this.staged.value = { scene, textures };
    if (textures.unreadable > 0) {
      this.session.notices.fail(`${textures.unreadable} of the rig's images cannot be read`);
    }
  }

  /** A mesh that cannot be fetched stays as it is until the next state. */
  private async drape(scene: Scene): Promise<void> {
    const { mirror, connection, rig } = this.session;
    for (const [node, deformable] of scene.deformables) {
      const [state, channel] = [mirror.state.peek(), connection.channel.peek()];
      if (state?.model !== scene.model || !channel) return;
      const wanted = state.deformations.find((mesh) => mesh.node === node);
      const shown = this.draped.get(deformable);
      if (sameShape(wanted, shown)) continue;
      const request = { rig: rig.peek(), node };
      const fetching = wanted && channel.call(MeshService.method.getMesh, request);
      const reply = await fetching?.catch(() => undefined);
      if (wanted && !reply) continue;
      scene.drape(node, reply?.vertices);
      this.draped.set(deformable, reply?.deformation);
      const moved = reply?.deformation?.handles.find(({ name, position }) => {
        const before = shown?.handles.find((handle) => handle.name === name);
        return !before || !readVector(before.position).equals(readVector(position));
      });
      if (moved) this.movedHandles.set(node, moved.name);
      this.drapings.value = this.drapings.peek() + 1;
    }
  }

  private followMarkers(): ReadonlySignal<Marker[]> {
    const { connection, model, rig } = this.session;
    const listed = this.session.part("markers");
    const subject = computed(
      () => listed.value && { infos: listed.value, rigSize: model.value?.skeleton.size ?? 1 },
    );
    let known = new Map<bigint, Marker>();
    return fetchedList(
      connection,
      subject,
      async (channel, { infos, rigSize }) => {
        const byVersion = new Map<bigint, Marker>();
        for (const { name, version } of infos) {
          const fetchMarker = async () => {
            const request = { rig: rig.peek(), name };
            const { marker } = await channel.call(MarkerService.method.getMarker, request);
            return marker && readMarker(marker, rigSize);
          };
          try {
            const marker = known.get(version) ?? (await fetchMarker());
            if (marker) byVersion.set(version, marker);
          } catch (error) {
            // It has been removed since, as the next state will say.
            if (!hasCode(error, Code.notFound)) throw error;
          }
        }
        known = byVersion;
        return [...byVersion.values()];
      },
      0,
    );
  }
}
