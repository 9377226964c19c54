import { clone } from "@bufbuild/protobuf";
import { Matrix3, type Matrix4, Quaternion, Vector3 } from "three";
import { type Goal, GoalSchema, Outcome } from "#v1/ik";
import type { DragResponse } from "#v1/pose_service";
import { readRotation, readVector, turnAbout, writeRotation, writeVector } from "../rig/geometry";
import type { Scene } from "../scene/scene";
import type { HandleMotion } from "./handle";

/** A goal's two ends in the world. */
export interface GoalEnds {
  node: number;
  /** On the node. */
  point: Vector3;
  /** Undefined if the goal names no place. */
  target?: Vector3;
}

function targetOf({ kind }: Goal) {
  if (kind.case === "pose") return kind.value.position;
  return kind.case === "aim" || kind.case === "pole" ? kind.value.target : undefined;
}

/** Undefined if the rig lacks the goal's nodes. */
export function goalEnds(scene: Scene, goal: Goal): GoalEnds | undefined {
  const node = scene.skeleton.nodeIndex.get(goal.node);
  const worldFromReference = scene.frameNamed(goal.relativeTo);
  if (node === undefined || !worldFromReference) return undefined;
  const { kind } = goal;
  const point = kind.case === "pose" || kind.case === "aim" ? kind.value.point : undefined;
  const target = targetOf(goal);
  return {
    node,
    point: readVector(point).applyMatrix4(scene.worldFromNode[node]),
    target: target && readVector(target).applyMatrix4(worldFromReference),
  };
}

/** The goal as a handle's motion about `axis`, both in the world, leaves it. */
export function movedGoal(
  start: Goal,
  worldFromReference: Matrix4,
  { shift, turnRad }: HandleMotion,
  axis: Vector3,
): Goal {
  const goal = clone(GoalSchema, start);
  const target = targetOf(goal);
  if (target) {
    const referenceFromWorld = new Matrix3().setFromMatrix4(worldFromReference).invert();
    const moved = shift.clone().applyMatrix3(referenceFromWorld).add(target);
    Object.assign(target, writeVector(moved));
  }
  const rotation = goal.kind.case === "pose" && goal.kind.value.rotation;
  if (rotation) {
    const turned = new Quaternion();
    worldFromReference.decompose(new Vector3(), turned, new Vector3());
    const turn = turnAbout(axis.clone().applyQuaternion(turned.invert()).normalize(), turnRad);
    Object.assign(rotation, writeRotation(turn.multiply(readRotation(rotation))));
  }
  return goal;
}

function describeOutcome(outcome: Outcome, { answer, pins }: DragResponse): string {
  const [joint, ...others] = answer?.blockingJoints ?? [];
  const contact = answer?.contacts[0];
  switch (outcome) {
    case Outcome.OUT_OF_REACH:
      return "Out of reach";
    case Outcome.BLOCKED_BY_LIMITS:
      if (others.length > 0) return `${joint} and ${others.length} more are at their limits`;
      return `${joint ?? "A joint"} is at its limit`;
    case Outcome.PRIORITY_CONFLICT:
      return pins.length > 0 ? "Held back by a pin" : "It cannot turn further in this place";
    case Outcome.LOOP_OPEN:
      return "The linkage cannot close here";
    case Outcome.COLLISION:
      return contact ? `${contact.node} meets ${contact.other.value}` : "The floor is in the way";
    case Outcome.OUT_OF_ITERATIONS:
      return "Not there yet";
    default:
      return "The joints can bring it no nearer";
  }
}

/** Why the answer falls short of one of its goals, for the user. Empty if it does not. */
export function shortfall(reply: DragResponse, goal: number, rigSize: number): string {
  const result = reply.answer?.goals[goal];
  if (!result || result.reached) return "";
  // Less than this cannot be seen.
  const slight = result.positionError < 2e-3 * rigSize && result.rotationError < 0.02;
  return slight ? "" : describeOutcome(result.outcome, reply);
}
