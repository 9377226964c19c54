// What the pointer can drag: parts of a gizmo, pins, grips, mesh handles and the rig's own shapes.
import type { Vector2 } from "three";
import type { MeshDeformation } from "#v1/deformation";
import type { Pin } from "#v1/pin";
import { originOf, unitAxis } from "../rig/geometry";
import type { Camera } from "../scene/camera";
import { pick } from "../scene/picking";
import type { Scene } from "../scene/scene";
import { goalEnds } from "./goals";
import { dotAt, type Handle, missPt, RING_RADIUS_PT } from "./handle";
import { type MeshHold, meshDraggables, surfaceDraggable } from "./mesh_handles";

const NEAR_MISS_PT = 4;

export interface Draggable {
  handle: Handle;
  node: number;
  /** Its place among gizmoDraggables(), if it is one of them. */
  gizmoPart?: number;
  pin?: Pin;
  mesh?: MeshHold;
}

/** The rig as it is drawn, and what the user may do with it. */
export interface PosingContext {
  scene: Scene;
  camera: Camera;
  pins: Pin[];
  deformations: MeshDeformation[];
  selectedNode: number;
  canEdit: boolean;
}

/** What is under the pointer. A deformable mesh is never selected as a whole, and has no node. */
export interface Target {
  node: number;
  draggable?: Draggable;
}

/** Rings and arrows on the world's axes, then a dot. */
export function gizmoDraggables({ scene, selectedNode: node }: PosingContext): Draggable[] {
  if (!scene.skeleton.nodes[node]?.movable) return [];
  const origin = originOf(scene.worldFromNode[node]);
  const onAxes = (["ring", "arrow"] as const).flatMap((shape) =>
    [0, 1, 2].map((axis): Handle => ({ shape, origin, axis: unitAxis(axis) })),
  );
  return [...onAxes, dotAt(origin)].map((handle, gizmoPart) => ({ handle, node, gizmoPart }));
}

export function pinDraggables({ scene, pins }: PosingContext): Draggable[] {
  return pins.flatMap((pin) => {
    const ends = pin.goal && goalEnds(scene, pin.goal);
    return ends?.target ? { handle: dotAt(ends.target), node: ends.node, pin } : [];
  });
}

export function gripDraggables({ scene }: PosingContext): Draggable[] {
  return scene.model.grips.flatMap((grip) => {
    const node = scene.skeleton.nodeIndex.get(grip.node);
    return node === undefined ? [] : { handle: dotAt(originOf(scene.worldFromNode[node])), node };
  });
}

/** The grip that a pick stands for at this distance, as the server's list says, or the node. */
function nodeMeant({ scene, camera }: PosingContext, picked: number): number {
  for (const { node: name, detailLength = Infinity } of scene.model.grips) {
    const node = scene.skeleton.nodeIndex.get(name) ?? picked;
    const isBelow = picked > node && picked < scene.skeleton.nodes[node].subtreeEnd;
    if (isBelow && camera.lengthPerPt(originOf(scene.worldFromNode[node])) > detailLength) {
      return node;
    }
  }
  return picked;
}

/** A slanted ring passes close to the gizmo's middle, where a press means to move the part. */
function yieldsToBody({ handle }: Draggable, camera: Camera, pointer: Vector2): boolean {
  const fromMiddle = camera.project(handle.origin)?.distanceTo(pointer) ?? Infinity;
  return handle.shape === "ring" && fromMiddle < 0.75 * RING_RADIUS_PT;
}

/** `reach` is 1 for a mouse, and more for a finger. */
export function targetAt(context: PosingContext, pointer: Vector2, reach: number): Target {
  const { scene, camera, deformations, selectedNode } = context;
  const hit = pick(scene, camera, pointer, reach * NEAR_MISS_PT);
  if (!context.canEdit) return { node: hit?.node ?? -1 };
  const nearest = (draggables: Draggable[]): Draggable | undefined => {
    const misses = draggables.map(({ handle }) => missPt(handle, camera, pointer, reach));
    const least = misses.reduce((a, b) => Math.min(a, b), Infinity);
    return least < Infinity ? draggables[misses.indexOf(least)] : undefined;
  };
  const node = hit ? nodeMeant(context, hit.node) : -1;
  const part = nearest(gizmoDraggables(context));
  const yields = part && node === selectedNode && yieldsToBody(part, camera, pointer);
  const draggable =
    nearest(meshDraggables(scene, deformations)) ??
    nearest(pinDraggables(context)) ??
    (yields ? undefined : part) ??
    nearest(gripDraggables(context)) ??
    (hit && surfaceDraggable(scene, deformations, hit));
  if (draggable) return { node: draggable.mesh ? -1 : draggable.node, draggable };
  if (!hit || !scene.skeleton.nodes[node].movable) return { node };
  return { node, draggable: { handle: dotAt(hit.point), node } };
}
