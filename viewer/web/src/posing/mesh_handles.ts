import { Matrix3, Vector3 } from "three";
import type { MeshDeformation, MeshHandle } from "#v1/deformation";
import { readVector, writeVector } from "../rig/geometry";
import type { Hit } from "../scene/picking";
import type { Scene } from "../scene/scene";
import type { MeshStep } from "../session/commands";
import type { Draggable } from "./draggable";
import { dotAt } from "./handle";

/** A handle of a deformable mesh. */
export interface MeshHold {
  node: string;
  name: string;
  /** In the mesh's coordinates. */
  position: Vector3;
  meshFromWorld: Matrix3;
  /** Set if the mesh does not have the handle yet. */
  newVertex?: number;
}

function onMesh(scene: Scene, hold: Omit<MeshHold, "meshFromWorld">): Draggable[] {
  const draw = scene.deformables.get(hold.node)?.draws[0];
  if (!draw) return [];
  const meshFromWorld = new Matrix3().setFromMatrix4(draw.worldFromSurface).invert();
  const handle = dotAt(hold.position.clone().applyMatrix4(draw.worldFromSurface));
  return [{ handle, node: draw.node, mesh: { ...hold, meshFromWorld } }];
}

function existing(scene: Scene, node: string, { name, position }: MeshHandle): Draggable[] {
  return onMesh(scene, { node, name, position: readVector(position) });
}

export function meshDraggables(scene: Scene, deformations: MeshDeformation[]): Draggable[] {
  return deformations.flatMap(({ node, handles }) =>
    handles.flatMap((handle) => existing(scene, node, handle)),
  );
}

/** The handle that holds the vertex which was hit, or else a new one. Undefined on a rigid mesh. */
export function surfaceDraggable(scene: Scene, deformations: MeshDeformation[], hit: Hit) {
  const node = scene.skeleton.nodes[hit.draw.node].name;
  const deformable = scene.deformables.get(node);
  if (!deformable?.draws.includes(hit.draw)) return undefined;
  const newVertex = hit.draw.surface.fileVertices[hit.vertex];
  const handles = deformations.find((mesh) => mesh.node === node)?.handles ?? [];
  const holder = handles.find(({ vertices }) =>
    vertices.some((vertex) => deformable.isSamePoint(vertex, newVertex)),
  );
  if (holder) return existing(scene, node, holder)[0];
  let name = String(newVertex);
  for (let i = 2; handles.some((handle) => handle.name === name); ++i) name = `${newVertex}_${i}`;
  const position = new Vector3().fromArray(hit.draw.surface.positions, 3 * hit.vertex);
  return onMesh(scene, { node, name, position, newVertex })[0];
}

/** Moves the handle by a shift in the world, adding it if it is new. The others stay. */
export function moveHandle(hold: MeshHold, shift = new Vector3()): MeshStep {
  const position = writeVector(shift.clone().applyMatrix3(hold.meshFromWorld).add(hold.position));
  const vertices = hold.newVertex === undefined ? [] : [hold.newVertex];
  const handles = [{ name: hold.name, vertices, position }];
  return { node: hold.node, keepHandles: true, local: true, handles };
}
