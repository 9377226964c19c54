// The API's vectors, rotations and transforms, as three.js has them.
import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Transform } from "#v1/geometry";

interface Xyz {
  x: number;
  y: number;
  z: number;
}

export function readVector(given: Xyz | undefined): Vector3 {
  return given ? new Vector3(given.x, given.y, given.z) : new Vector3();
}

export function readRotation({ x, y, z, w }: Xyz & { w: number }): Quaternion {
  return new Quaternion(x, y, z, w).normalize();
}

export function writeVector({ x, y, z }: Vector3): Xyz {
  return { x, y, z };
}

export function writeRotation({ x, y, z, w }: Quaternion): Xyz & { w: number } {
  return { x, y, z, w };
}

export function turnAbout(unitAxis: Vector3, angleRad: number): Quaternion {
  return new Quaternion().setFromAxisAngle(unitAxis, angleRad);
}

export function unitAxis(index: number): Vector3 {
  return new Vector3().setComponent(index, 1);
}

export function originOf(frame: Matrix4): Vector3 {
  return new Vector3().setFromMatrixPosition(frame);
}

function readOrientation({ orientation }: Transform): Quaternion {
  switch (orientation.case) {
    case "rotation":
      return readRotation(orientation.value);
    case "turn": {
      const { axis, degrees } = orientation.value;
      return turnAbout(readVector(axis).normalize(), MathUtils.degToRad(degrees));
    }
    case "eulerDegrees": {
      const rad = readVector(orientation.value).multiplyScalar(MathUtils.DEG2RAD);
      return new Quaternion().setFromEuler(new Euler(rad.x, rad.y, rad.z, "ZYX"));
    }
    default:
      return new Quaternion();
  }
}

export function readTransform(given: Transform | undefined): Matrix4 {
  if (!given) return new Matrix4();
  if (given.matrix.length > 0) return new Matrix4().fromArray(given.matrix);
  const scale = new Vector3(given.scale?.x ?? 1, given.scale?.y ?? 1, given.scale?.z ?? 1);
  return new Matrix4().compose(readVector(given.translation), readOrientation(given), scale);
}
