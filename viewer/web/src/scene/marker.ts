import { Quaternion, Vector3 } from "three";
import type { Marker as MarkerMessage } from "#v1/marker_service";
import { readVector, unitAxis } from "../rig/geometry";

// As fractions of the rig's size.
const POINT_DIAMETER = 0.008;
const AXIS_LENGTH = 0.06;

const DEFAULT_COLOR = [214, 51, 132, 255];
export const AXIS_COLORS = [
  [226, 62, 70, 255],
  [70, 170, 60, 255],
  [50, 116, 232, 255],
];

/** A client's marker, ready to draw. */
export interface Marker {
  kind: "points" | "segments" | "label";
  /** Empty for the world. */
  node: string;
  /** x y z in the node's coordinates. Segments take them in pairs. */
  positions: Float32Array;
  /** sRGB and opacity, a byte each, for each position. */
  colors: Uint8Array;
  pointDiameter: number;
  text: string;
}

type AddVertex = (position: Vector3, color?: number[]) => void;

function visitVertices({ kind }: MarkerMessage, rigSize: number, add: AddVertex): void {
  const point = new Vector3();
  if (kind.case === "points") {
    const { positions, colors } = kind.value;
    for (let i = 0; 3 * i < positions.length; ++i) {
      const own = i < colors.length ? [24, 16, 8, 0].map((bits) => colors[i] >>> bits) : undefined;
      add(point.fromArray(positions, 3 * i), own);
    }
  } else if (kind.case === "lines") {
    const { positions, inPairs } = kind.value;
    for (let at = 0; at + 3 < positions.length; at += inPairs ? 6 : 3) {
      add(point.fromArray(positions, at));
      add(point.fromArray(positions, at + 3));
    }
  } else if (kind.case === "frames") {
    const { poses, size } = kind.value;
    for (let at = 0; at < poses.length; at += 7) {
      const rotation = new Quaternion().fromArray(poses, at + 3).normalize();
      AXIS_COLORS.forEach((color, axis) => {
        const direction = unitAxis(axis).applyQuaternion(rotation);
        add(point.fromArray(poses, at), color);
        add(point.addScaledVector(direction, size || AXIS_LENGTH * rigSize), color);
      });
    }
  } else if (kind.case === "label") {
    add(readVector(kind.value.position));
  }
}

export function readMarker(given: MarkerMessage, rigSize: number): Marker {
  const { kind, node, color } = given;
  const parts = color && [color.r, color.g, color.b, color.a ?? 1];
  const plain = parts ? [...Uint8ClampedArray.from(parts, (part) => 255 * part)] : DEFAULT_COLOR;
  const positions: number[] = [];
  const colors: number[] = [];
  visitVertices(given, rigSize, ({ x, y, z }, own = plain) => {
    positions.push(x, y, z);
    colors.push(...own);
  });
  return {
    kind: kind.case === "points" || kind.case === "label" ? kind.case : "segments",
    node,
    positions: Float32Array.from(positions),
    colors: Uint8Array.from(colors),
    pointDiameter: (kind.case === "points" && kind.value.size) || POINT_DIAMETER * rigSize,
    text: kind.case === "label" ? kind.value.text : "",
  };
}
