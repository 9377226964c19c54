import { Box3, MathUtils, Matrix4, Plane, Ray, Vector2, Vector3 } from "three";

/** Of the picture's shorter side. It is narrow, for little distortion. */
const FIELD_OF_VIEW_RAD = 0.56;
const QUARTER_TURN_RAD = Math.PI / 2;

/** Azimuth and elevation. Left and right are the rig's own. */
export const VIEWS = {
  default: [0.62, 0.34],
  front: [0, 0],
  back: [Math.PI, 0],
  left: [QUARTER_TURN_RAD, 0],
  right: [-QUARTER_TURN_RAD, 0],
  top: [0, QUARTER_TURN_RAD],
  bottom: [0, -QUARTER_TURN_RAD],
} as const;

export type Hull = (visit: (point: Vector3) => void) => void;

interface Placement {
  worldFromGround: Matrix4;
  rigSize: number;
  /** Of the picture, in CSS pixels, which are the points of the desktop viewer. */
  sizePt: Vector2;
  target: Vector3;
  distance: number;
  azimuthRad: number;
  elevationRad: number;
}

/** Orbits a target. It never changes: each move gives another. The screen's origin is top left. */
export class Camera {
  readonly eye: Vector3;
  /** Unit vectors in the world. */
  readonly right: Vector3;
  readonly up: Vector3;
  readonly towardsEye: Vector3;
  /** How far the picture's edges lie from its middle, at a depth of 1. */
  readonly halfExtent: Vector2;

  static over(worldFromGround: Matrix4, rigSize: number, sizePt: Vector2): Camera {
    const [azimuthRad, elevationRad] = VIEWS.default;
    const place = { target: new Vector3(), distance: 2 * rigSize, azimuthRad, elevationRad };
    return new Camera({ worldFromGround, rigSize, sizePt, ...place });
  }

  private constructor(readonly placement: Readonly<Placement>) {
    const { worldFromGround, sizePt, target, distance, azimuthRad, elevationRad } = placement;
    const [cos, sin, level] = [Math.cos(azimuthRad), Math.sin(azimuthRad), Math.cos(elevationRad)];
    this.right = new Vector3(-sin, cos, 0).applyMatrix4(worldFromGround);
    this.towardsEye = new Vector3(level * cos, level * sin, Math.sin(elevationRad));
    this.towardsEye.applyMatrix4(worldFromGround);
    this.up = this.towardsEye.clone().cross(this.right);
    this.eye = target.clone().addScaledVector(this.towardsEye, distance);
    const slope = Math.tan(FIELD_OF_VIEW_RAD / 2) / Math.min(sizePt.x, sizePt.y);
    this.halfExtent = sizePt.clone().multiplyScalar(slope);
  }

  with(changes: Partial<Placement>): Camera {
    const next = { ...this.placement, ...changes };
    next.distance = MathUtils.clamp(next.distance, 1e-4 * next.rigSize, 1e6 * next.rigSize);
    next.elevationRad = MathUtils.clamp(next.elevationRad, -QUARTER_TURN_RAD, QUARTER_TURN_RAD);
    return new Camera(next);
  }

  lookingAt(eye: Vector3, target: Vector3): Camera {
    const groundFromWorld = this.placement.worldFromGround.clone().transpose();
    const offset = eye.clone().sub(target).applyMatrix4(groundFromWorld);
    const azimuthRad = Math.atan2(offset.y, offset.x);
    const elevationRad = Math.atan2(offset.z, Math.hypot(offset.x, offset.y));
    return this.with({ target, distance: offset.length(), azimuthRad, elevationRad });
  }

  /** Backs away from the target until the hull takes up `fill` of the picture. */
  framing(hull: Hull, fill: number, target = this.middleOf(hull)): Camera {
    let distance = 0;
    hull((point) => {
      const { x, y, z } = this.alongAxes(point.sub(target));
      const toFit = Math.max(Math.abs(x) / this.halfExtent.x, Math.abs(y) / this.halfExtent.y);
      distance = Math.max(distance, toFit / fill + z, 1.1 * z);
    });
    return this.with({ target, distance: distance || this.placement.rigSize });
  }

  orbited(shiftPt: Vector2): Camera {
    const { azimuthRad, elevationRad, sizePt } = this.placement;
    const radPerPt = (1.2 * Math.PI) / Math.min(sizePt.x, sizePt.y);
    return this.with({
      azimuthRad: azimuthRad - radPerPt * shiftPt.x,
      elevationRad: elevationRad + radPerPt * shiftPt.y,
    });
  }

  /** Carries what shows at `from` to `to`, and multiplies the distance, about that place. */
  slid(from: Vector2, to: Vector2, factor = 1): Camera {
    const { target, distance } = this.placement;
    const zoomed = this.with({ distance: distance * factor });
    const shift = this.inViewPlane(from, target).sub(zoomed.inViewPlane(to, target));
    return zoomed.with({ target: shift.add(target) });
  }

  /** Undefined for what is behind the eye. */
  project(point: Vector3): Vector2 | undefined {
    const { x, y, z } = this.alongAxes(point.clone().sub(this.eye));
    if (!(z < 0)) return undefined;
    const ndc = new Vector2(x, -y).divideScalar(-z).divide(this.halfExtent);
    return ndc.addScalar(1).multiply(this.placement.sizePt).divideScalar(2);
  }

  ray(screen: Vector2): Ray {
    const ndc = screen.clone().divide(this.placement.sizePt).multiplyScalar(2).subScalar(1);
    const { x, y } = ndc.multiply(this.halfExtent);
    return new Ray(this.eye, new Vector3(x, -y, -1).transformDirection(this.worldFromAxes()));
  }

  /** What shows at `screen` in the plane that faces the camera and holds `anchor`. */
  inViewPlane(screen: Vector2, anchor: Vector3): Vector3 {
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.towardsEye, anchor);
    return this.ray(screen).intersectPlane(plane, new Vector3()) ?? anchor.clone();
  }

  /** The length that one point covers at the depth of `anchor`. */
  lengthPerPt(anchor: Vector3): number {
    const depth = this.eye.clone().sub(anchor).dot(this.towardsEye);
    return (2 * depth * this.halfExtent.y) / this.placement.sizePt.y;
  }

  clipFromWorld(): Matrix4 {
    const { distance, rigSize } = this.placement;
    const [near, far] = [0.02 * distance, 200 * Math.max(distance, rigSize)];
    const { x, y } = this.halfExtent.clone().multiplyScalar(near);
    const worldFromEye = this.worldFromAxes().setPosition(this.eye);
    return new Matrix4().makePerspective(-x, x, y, -y, near, far).multiply(worldFromEye.invert());
  }

  worldFromAxes(): Matrix4 {
    return new Matrix4().makeBasis(this.right, this.up, this.towardsEye);
  }

  /** Turns an offset in the world, in place, onto the camera's axes. */
  private alongAxes(offset: Vector3): Vector3 {
    return offset.set(offset.dot(this.right), offset.dot(this.up), offset.dot(this.towardsEye));
  }

  private middleOf(hull: Hull): Vector3 {
    const box = new Box3();
    hull((point) => box.expandByPoint(this.alongAxes(point)));
    return box.getCenter(new Vector3()).applyMatrix4(this.worldFromAxes());
  }
}
