import { Matrix4, Quaternion, Vector3 } from "three";
import type { Joint as JointMessage, Range } from "#v1/joint";
import type { JointLayout, JointValue } from "#v1/pose";
import { readVector } from "./geometry";

export type JointKind = Exclude<JointMessage["kind"]["case"], undefined>;

/** Every joint's numbers, packed as JointKind in pose.proto says. */
export type Pose = ArrayLike<number>;

export interface Limits {
  lower: number;
  upper: number;
}

export interface Joint {
  name: string;
  kind: JointKind;
  node: number;
  /** Of its numbers in a pose. A mimic follower has those of the leader at the head of its chain. */
  offset: number;
  /** 0 for a fixed joint or a follower. */
  width: number;
  /** A scalar joint's value is `scale * pose[offset] + shift`. */
  scale: number;
  shift: number;
  /** A planar joint's normal, and the twist axis of a joint that has a quaternion. */
  axis: Vector3;
  secondAxis: Vector3;
  /** One for each number. With a quaternion: for the twist, then for the swing. */
  limits: Limits[];
  rest: number[];
  motionRoot: boolean;
  passive: boolean;
}

export const UNLIMITED: Limits = { lower: -Infinity, upper: Infinity };

function readLimits(range: Range | undefined): Limits {
  return { lower: range?.lower ?? -Infinity, upper: range?.upper ?? Infinity };
}

type Freedoms = Pick<Joint, "axis" | "secondAxis" | "limits">;

function readFreedoms({ kind }: JointMessage): Freedoms {
  const freedoms = (ranges: (Range | undefined)[], axis?: Vector3, second?: Vector3) => ({
    axis: axis ?? new Vector3(1, 0, 0),
    secondAxis: second ?? new Vector3(),
    limits: ranges.map(readLimits),
  });
  switch (kind.case) {
    case "revolute":
    case "prismatic":
      return freedoms([kind.value.limits], readVector(kind.value.axis));
    case "continuous":
      return freedoms([undefined], readVector(kind.value.axis));
    case "universal": {
      const { axis, secondAxis, limits, secondLimits } = kind.value;
      return freedoms([limits, secondLimits], readVector(axis), readVector(secondAxis));
    }
    case "planar": {
      const { normal, xAxis, xLimits, yLimits, turnLimits } = kind.value;
      return freedoms([xLimits, yLimits, turnLimits], readVector(normal), readVector(xAxis));
    }
    case "ball":
    case "free":
    case "character": {
      const { twistAxis, twist, swing = Math.PI } = kind.value.limits ?? {};
      const turning = freedoms([twist], twistAxis && readVector(twistAxis));
      return { ...turning, limits: [...turning.limits, { lower: -swing, upper: swing }] };
    }
    default:
      return freedoms([]);
  }
}

function packRest(rest: JointValue | undefined): number[] {
  if (!rest) return [];
  const { value, values, translation, rotation, scale, weights } = rest;
  return [
    ...(value === undefined ? values : [value]),
    ...(translation ? [translation.x, translation.y, translation.z] : []),
    ...(rotation ? [rotation.x, rotation.y, rotation.z, rotation.w] : []),
    ...(scale ? [scale.x, scale.y, scale.z] : []),
    ...weights,
  ];
}

/** From DescribeRig, which has settled its axes and rest values. A mimic is not yet followed. */
export function readJoint(given: JointMessage, layout: JointLayout, node: number): Joint {
  return {
    name: given.name,
    kind: given.kind.case ?? "fixed",
    node,
    offset: layout.offset,
    width: layout.width,
    scale: 1,
    shift: 0,
    ...readFreedoms(given),
    rest: packRest(given.rest),
    motionRoot: given.motionRoot,
    passive: given.passive,
  };
}

/** Where a character joint's morph weights begin among its numbers. */
export const FIRST_WEIGHT = 10;

export function numbersOf(joint: Joint, pose: Pose): number[] {
  return Array.from({ length: joint.width }, (_, i) => pose[joint.offset + i]);
}

/** A joint's own numbers, as a request names them. */
export function writeJointValue({ kind }: Joint, numbers: number[]) {
  const vector = (at: number) => ({ x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] });
  const rotation = (at: number) => ({ ...vector(at), w: numbers[at + 3] });
  if (kind === "ball") return { rotation: rotation(0) };
  if (kind === "free") return { translation: vector(0), rotation: rotation(3) };
  if (kind === "character") {
    const weights = numbers.slice(FIRST_WEIGHT);
    return { translation: vector(0), rotation: rotation(3), scale: vector(7), weights };
  }
  return numbers.length === 1 ? { value: numbers[0] } : { values: numbers };
}

const translation = new Vector3();
const rotation = new Quaternion();
const secondTurn = new Quaternion();
const scale = new Vector3();

/** Writes the joint's motion into `jointFromNode`, and allocates nothing. */
export function jointMotion(joint: Joint, pose: Pose, jointFromNode = new Matrix4()): Matrix4 {
  const { kind, offset, axis, secondAxis } = joint;
  translation.set(0, 0, 0);
  rotation.identity();
  scale.set(1, 1, 1);
  if (kind === "revolute" || kind === "continuous") {
    rotation.setFromAxisAngle(axis, joint.scale * pose[offset] + joint.shift);
  } else if (kind === "prismatic") {
    translation.addScaledVector(axis, joint.scale * pose[offset] + joint.shift);
  } else if (kind === "universal") {
    secondTurn.setFromAxisAngle(secondAxis, pose[offset + 1]);
    rotation.setFromAxisAngle(axis, pose[offset]).multiply(secondTurn);
  } else if (kind === "planar") {
    translation.crossVectors(axis, secondAxis).multiplyScalar(pose[offset + 1]);
    translation.addScaledVector(secondAxis, pose[offset]);
    rotation.setFromAxisAngle(axis, pose[offset + 2]);
  } else if (kind !== "fixed") {
    const at = kind === "ball" ? offset : offset + 3;
    rotation.set(pose[at], pose[at + 1], pose[at + 2], pose[at + 3]);
    if (kind !== "ball") translation.fromArray(pose, offset);
    if (kind === "character") scale.fromArray(pose, offset + 7);
  }
  return jointFromNode.compose(translation, rotation, scale);
}
