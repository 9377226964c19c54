// A joint's numbers as a person sets them: angles in degrees, and a quaternion as a swing and a
// twist away from rest, which is how its limits are given.
import { MathUtils, Quaternion, Vector3 } from "three";
import { turnAbout, unitAxis } from "./geometry";
import { FIRST_WEIGHT, type Joint, type Limits, UNLIMITED } from "./joint";
import type { Skeleton } from "./skeleton";

export interface SliderField extends Limits {
  label: string;
  unit: "degrees" | "length" | "weight";
  value: number;
}

const AXIS_NAMES = ["x", "y", "z"];

/** An open end lies `reach` from `middle`, or as many times that as takes in the value. */
function closed({ lower, upper }: Limits, value: number, middle: number, reach: number): Limits {
  const extent = reach * Math.max(1, Math.ceil(Math.abs(value - middle) / reach));
  return {
    lower: Number.isFinite(lower) ? lower : middle - extent,
    upper: Number.isFinite(upper) ? upper : middle + extent,
  };
}

function angleField(label: string, angleRad: number, limitsRad: Limits): SliderField {
  const range = closed(limitsRad, angleRad, 0, Math.PI);
  const [value, lower, upper] = [angleRad, range.lower, range.upper].map(MathUtils.radToDeg);
  return { label, unit: "degrees", value, lower, upper };
}

/** Where the joint's quaternion lies among its numbers, if it has one. */
function rotationOffset({ kind }: Joint): number | undefined {
  return kind === "ball" ? 0 : kind === "free" || kind === "character" ? 3 : undefined;
}

/** The twist axis stands in the place of the coordinate axis nearest to it. */
function turnAxes(twistAxis: Vector3): { axes: Vector3[]; twist: number } {
  const sizes = twistAxis.toArray().map(Math.abs);
  const twist = sizes.indexOf(Math.max(...sizes));
  const across = unitAxis((twist + 1) % 3)
    .projectOnPlane(twistAxis)
    .normalize();
  const inOrder = [twistAxis, across, twistAxis.clone().cross(across)];
  return { axes: [0, 1, 2].map((i) => inOrder[(i - twist + 3) % 3]), twist };
}

function rotationFields(joint: Joint, at: number, numbers: number[]): SliderField[] {
  const rest = new Quaternion().fromArray(joint.rest, at);
  const turn = rest.invert().multiply(new Quaternion().fromArray(numbers, at));
  if (turn.w < 0) turn.set(-turn.x, -turn.y, -turn.z, -turn.w);
  const twistRad = 2 * Math.atan2(joint.axis.dot(new Vector3(turn.x, turn.y, turn.z)), turn.w);
  const swing = turn.multiply(turnAbout(joint.axis, -twistRad));
  const swingRad = new Vector3(swing.x, swing.y, swing.z);
  swingRad.setLength(2 * Math.atan2(swingRad.length(), swing.w));
  const { axes, twist } = turnAxes(joint.axis);
  return axes.map((axis, i) =>
    i === twist
      ? angleField(`Twist ${AXIS_NAMES[i]}`, twistRad, joint.limits[0])
      : angleField(`Swing ${AXIS_NAMES[i]}`, swingRad.dot(axis), joint.limits[1]),
  );
}

function rotationFromFields(joint: Joint, at: number, degrees: number[]): Quaternion {
  const { axes, twist } = turnAxes(joint.axis);
  const swingRad = new Vector3();
  axes.forEach((axis, i) => {
    if (i !== twist) swingRad.addScaledVector(axis, MathUtils.degToRad(degrees[i]));
  });
  return new Quaternion()
    .fromArray(joint.rest, at)
    .multiply(turnAbout(swingRad.clone().normalize(), swingRad.length()))
    .multiply(turnAbout(joint.axis, MathUtils.degToRad(degrees[twist])));
}

function slides({ kind }: Joint, index: number): boolean {
  return kind === "prismatic" || (kind === "planar" && index < 2);
}

export function sliderFields(skeleton: Skeleton, joint: Joint, numbers: number[]): SliderField[] {
  const lengthField = (label: string, i: number, limits: Limits): SliderField => {
    const range = closed(limits, numbers[i], joint.rest[i], skeleton.size);
    return { label, unit: "length", value: numbers[i], ...range };
  };
  const at = rotationOffset(joint);
  if (at === undefined) {
    return numbers.map((number, i) => {
      const suffix = numbers.length > 1 && i < 2 ? ` ${i + 1}` : "";
      return slides(joint, i)
        ? lengthField(`Slide${suffix}`, i, joint.limits[i])
        : angleField(`Angle${suffix}`, number, joint.limits[i]);
    });
  }
  const morphNames = skeleton.nodes[joint.node].source.shapes.flatMap(({ geometry }) =>
    geometry.case === "mesh" ? geometry.value.morphNames : [],
  );
  const weightField = (value: number, i: number): SliderField => {
    const label = morphNames[i] || `Morph ${i + 1}`;
    return { label, unit: "weight", value, lower: Math.min(0, value), upper: Math.max(1, value) };
  };
  return [
    ...rotationFields(joint, at, numbers),
    ...AXIS_NAMES.slice(0, at).map((name, i) => lengthField(`Move ${name}`, i, UNLIMITED)),
    ...numbers.slice(FIRST_WEIGHT).map(weightField),
  ];
}

/** The joint's numbers with these values in its fields. A character keeps its scale. */
export function numbersFromFields(joint: Joint, values: number[], before: number[]): number[] {
  const at = rotationOffset(joint);
  if (at === undefined) {
    return values.map((value, i) => (slides(joint, i) ? value : MathUtils.degToRad(value)));
  }
  return [
    ...values.slice(3, 3 + at),
    ...rotationFromFields(joint, at, values).toArray(),
    ...before.slice(at + 4, FIRST_WEIGHT),
    ...values.slice(3 + at),
  ];
}
