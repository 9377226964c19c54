// The parts of a gizmo: where they lie, and what a pointer that holds one asks for.
import { MathUtils, Plane, type Vector2, Vector3 } from "three";
import type { Camera } from "../scene/camera";

export const DOT_RADIUS_PT = 11;
export const RING_RADIUS_PT = 58;
const ARROW_GAP_PT = 18;
const ARROW_LENGTH_PT = 92;
const SHORTEST_ARROW_PT = 16;
const GRAB_MARGIN_PT = 6;
const RING_STEPS = 64;
/** Below this cosine between its axis and the line of sight, a ring counts as seen edge on. */
const EDGE_ON_COSINE = 0.25;

/** In the world. It keeps its size on the screen. */
export interface Handle {
  /** A dot moves in the view plane, an arrow along the axis, and a ring turns about the axis. */
  shape: "dot" | "arrow" | "ring";
  origin: Vector3;
  /** One of the world's own. */
  axis: Vector3;
}

export function dotAt(origin: Vector3): Handle {
  return { shape: "dot", origin, axis: new Vector3(0, 0, 1) };
}

/** Square to the axis: a ring's angle 0. */
function zeroDirection({ axis }: Handle): Vector3 {
  return new Vector3(axis.z, axis.x, axis.y);
}

/** A closed loop in the world. */
export function ringPoints(ring: Handle, camera: Camera): Vector3[] {
  const spoke = zeroDirection(ring).setLength(RING_RADIUS_PT * camera.lengthPerPt(ring.origin));
  return Array.from({ length: RING_STEPS + 1 }, (_, i) => {
    const angleRad = (2 * Math.PI * i) / RING_STEPS;
    return spoke.clone().applyAxisAngle(ring.axis, angleRad).add(ring.origin);
  });
}

/**
 * One place for a dot, two for an arrow, a loop for a ring. Empty if it is behind the eye, and for
 * an arrow that points too nearly at the eye to be used.
 */
export function screenPath(handle: Handle, camera: Camera): Vector2[] {
  const { shape, origin, axis } = handle;
  const along = (pt: number) =>
    origin.clone().addScaledVector(axis, pt * camera.lengthPerPt(origin));
  const ends = shape === "arrow" ? [along(ARROW_GAP_PT), along(ARROW_LENGTH_PT)] : [origin];
  const points = shape === "ring" ? ringPoints(handle, camera) : ends;
  const places = points.flatMap((point) => camera.project(point) ?? []);
  if (places.length < points.length) return [];
  return shape === "arrow" && places[0].distanceTo(places[1]) < SHORTEST_ARROW_PT ? [] : places;
}

function distanceToSegment(place: Vector2, from: Vector2, to: Vector2): number {
  const span = to.clone().sub(from);
  const fraction = place.clone().sub(from).dot(span) / (span.lengthSq() || 1);
  return span
    .multiplyScalar(MathUtils.clamp(fraction, 0, 1))
    .add(from)
    .distanceTo(place);
}

/**
 * How far the pointer is from the handle, or Infinity if too far to take it. A dot beats any line.
 * `reach` is 1 for a mouse, and more for a finger.
 */
export function missPt(handle: Handle, camera: Camera, pointer: Vector2, reach: number): number {
  const places = screenPath(handle, camera);
  if (places.length === 1) {
    const inside = places[0].distanceTo(pointer) - reach * DOT_RADIUS_PT;
    return inside < 0 ? inside : Infinity;
  }
  const misses = places.slice(1).map((to, i) => distanceToSegment(pointer, places[i], to));
  const least = Math.min(...misses);
  if (least >= reach * GRAB_MARGIN_PT) return Infinity;
  // A ring seen edge on may lie along an arrow, which would else be hard to take.
  return handle.shape === "arrow" ? least / 4 : least + 0.5;
}

/** Since a handle was taken. */
export interface HandleMotion {
  shift: Vector3;
  /** About the axis. It counts whole turns. */
  turnRad: number;
}

export class HandleTracker {
  readonly motion: HandleMotion = { shift: new Vector3(), turnRad: 0 };
  private lastAngleRad?: number;

  constructor(
    private readonly handle: Handle,
    private readonly camera: Camera,
    private readonly start: Vector2,
  ) {
    this.lastAngleRad = this.aboutAxis(start);
  }

  follow(pointer: Vector2): void {
    const { handle, camera, start, motion } = this;
    const { shape, origin, axis } = handle;
    const shift = camera.inViewPlane(pointer, origin).sub(camera.inViewPlane(start, origin));
    const sight = camera.ray(start).direction;
    if (shape === "dot") {
      motion.shift = shift;
    } else if (shape === "arrow") {
      const travel = this.alongAxis(pointer) - this.alongAxis(start);
      if (!Number.isNaN(travel)) motion.shift = axis.clone().multiplyScalar(travel);
    } else if (Math.abs(sight.dot(axis)) < EDGE_ON_COSINE) {
      // The pointer rolls the near side of the ring along.
      const rolled = shift.dot(sight.cross(axis).normalize());
      motion.turnRad = rolled / (RING_RADIUS_PT * camera.lengthPerPt(origin));
    } else {
      const angleRad = this.aboutAxis(pointer);
      if (angleRad === undefined) return;
      const stepRad = angleRad - (this.lastAngleRad ?? angleRad);
      motion.turnRad += Math.atan2(Math.sin(stepRad), Math.cos(stepRad));
      this.lastAngleRad = angleRad;
    }
  }

  /** Where the axis comes nearest to the pointer's ray. NaN at and past its vanishing point. */
  private alongAxis(pointer: Vector2): number {
    const { origin, axis } = this.handle;
    const ray = this.camera.ray(pointer);
    const across = axis.clone().projectOnPlane(ray.direction);
    if (across.lengthSq() < 1e-3) return Number.NaN;
    const along = ray.origin.clone().sub(origin).dot(across) / across.lengthSq();
    return this.camera.project(origin.clone().addScaledVector(axis, along)) ? along : Number.NaN;
  }

  /** Undefined where the pointer misses the ring's plane, or is too near the centre for an angle. */
  private aboutAxis(pointer: Vector2): number | undefined {
    const { origin, axis } = this.handle;
    const plane = new Plane().setFromNormalAndCoplanarPoint(axis, origin);
    const spoke = this.camera.ray(pointer).intersectPlane(plane, new Vector3())?.sub(origin);
    if (!spoke || spoke.length() < GRAB_MARGIN_PT * this.camera.lengthPerPt(origin))
      return undefined;
    const zero = zeroDirection(this.handle);
    return Math.atan2(spoke.dot(axis.clone().cross(zero)), spoke.dot(zero));
  }
}
