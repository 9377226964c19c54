// What is drawn over the scene, besides the gizmo: dots, dashed lines and labels, in the world.
import { Vector3 } from "three";
import type { DragList_Drag } from "#v1/watch_service";
import {
  type Draggable,
  gripDraggables,
  type PosingContext,
  pinDraggables,
} from "../posing/draggable";
import type { Gesture } from "../posing/gesture";
import { goalEnds } from "../posing/goals";
import { meshDraggables } from "../posing/mesh_handles";
import { originOf } from "../rig/geometry";
import type { Marker } from "../scene/marker";
import { userColor } from "../session/people";

const GRIP_COLOR = "#1496be";
const LIT_COLOR = "#ffd028";
const PIN_COLOR = "#9646d2";
const POLE_COLOR = "#00968c";
const MESH_HANDLE_COLOR = "#f06e14";
const MISS_COLOR = "#c83030";

export interface Annotation {
  point: Vector3;
  color: string;
  radiusPt?: number;
  /** A ring round the dot, for what someone holds. */
  ringed?: boolean;
  /** Where a dashed line leads. */
  tether?: Vector3;
  label?: string;
}

function isSame(a: Draggable, b: Draggable | undefined): boolean {
  const sameHold = a.pin?.name === b?.pin?.name && a.mesh?.name === b?.mesh?.name;
  return sameHold && a.node === b?.node && b.gizmoPart === undefined;
}

/** `lit` is what the pointer is over, or holds. */
export function annotateDots(
  context: PosingContext,
  lit: Draggable | undefined,
  withGrips: boolean,
) {
  const { scene, deformations, selectedNode } = context;
  const dot = (draggable: Draggable, color: string, radiusPt: number): Annotation => {
    const goal = draggable.pin?.goal;
    const tether = goal && goalEnds(scene, goal)?.point;
    const point = draggable.handle.origin;
    return { point, color: isSame(draggable, lit) ? LIT_COLOR : color, radiusPt, tether };
  };
  const grips = withGrips ? gripDraggables(context) : [];
  const handles = meshDraggables(scene, deformations);
  if (lit?.mesh && !handles.some((handle) => isSame(handle, lit))) handles.push(lit);
  return [
    ...grips.filter(({ node }) => node !== selectedNode).map((grip) => dot(grip, GRIP_COLOR, 5)),
    ...pinDraggables(context).map((pin) =>
      dot(pin, pin.pin?.goal?.kind.case === "pole" ? POLE_COLOR : PIN_COLOR, 7),
    ),
    ...handles.map((handle) => dot(handle, MESH_HANDLE_COLOR, 6)),
  ];
}

/** Our own drag shows its target only where it falls short, with the reason. */
export function annotateGesture({ scene }: PosingContext, gesture: Gesture): Annotation[] {
  const [goal, label] = [gesture.goal.value, gesture.shortfall.value];
  const ends = goal && goalEnds(scene, goal);
  if (!ends || !label) return [];
  const point = ends.target ?? ends.point;
  return [{ point, tether: ends.point, color: MISS_COLOR, radiusPt: 4, label }];
}

export function annotateDrag(
  { scene, pins, deformations }: PosingContext,
  drag: DragList_Drag,
  movedHandles: Map<string, string>,
): Annotation[] {
  const goal = pins.find(({ name }) => name === drag.pins[0])?.goal ?? drag.goals[0];
  const ends = goal && goalEnds(scene, goal);
  const joint = scene.skeleton.joints.find(({ name }) => name === drag.joints[0]);
  const handle = meshDraggables(scene, deformations).find(
    ({ mesh }) => mesh && mesh.node === drag.meshes[0] && mesh.name === movedHandles.get(mesh.node),
  );
  const point =
    ends?.target ??
    ends?.point ??
    (joint ? originOf(scene.worldFromNode[joint.node]) : handle?.handle.origin);
  const look = { color: userColor(drag.user), radiusPt: 6, ringed: true };
  return point ? [{ point, tether: ends?.point, label: drag.user || "someone", ...look }] : [];
}

export function annotateLabels({ scene }: PosingContext, markers: Marker[]): Annotation[] {
  return markers.flatMap(({ kind, node, positions, colors, text }) => {
    const worldFromMarker = kind === "label" && scene.frameNamed(node);
    if (!worldFromMarker) return [];
    const point = new Vector3().fromArray(positions).applyMatrix4(worldFromMarker);
    return { point, color: `rgb(${colors.subarray(0, 3)})`, radiusPt: 3, label: text };
  });
}
