import { Box3, Matrix4, Uniform, Vector2, Vector3, Vector4 } from "three";
import type { Camera } from "../scene/camera";
import { groundAxes, type Scene } from "../scene/scene";

/** High, in front, and to the left as the default view sees it. */
const TO_KEY_LIGHT = new Vector3(0.56, -0.16, 0.82).normalize();
/** The share of the shadow map that stays empty at each edge, for shadows to blur into. */
export const SHADOW_MARGIN = 0.08;

const scaling = (x: number, y = x, z = x) => new Matrix4().makeScale(x, y, z);
const translation = (x: number, y: number, z: number) => new Matrix4().makeTranslation(x, y, z);

/**
 * What every shader knows of a frame, by the names in common.glsl.
 *
 * Both spaces here have the ground's axes and the rig's size as their unit, so that floats keep
 * their precision. *Render space* has its origin at the camera's target. The *stage* has it in the
 * middle of the rig, so instances and shadows stay as they are while only the camera moves.
 */
export class Frame {
  readonly uniforms = {
    clip_from_render: new Uniform(new Matrix4()),
    shadow_from_render: new Uniform(new Matrix4()),
    ray_origin_from_ndc: new Uniform(new Matrix4()),
    ray_direction_from_ndc: new Uniform(new Matrix4()),
    eye: new Uniform(new Vector4()),
    to_key_light: new Uniform(new Vector4(...TO_KEY_LIGHT.toArray(), 0)),
    to_fill_light: new Uniform(new Vector4()),
    grid_offset: new Uniform(new Vector2()),
    grid_spacing: new Uniform(1),
    grid_radius: new Uniform(1),
    ground_z: new Uniform(0),
    shadow_width: new Uniform(1),
    shadow_top: new Uniform(1),
    shadow_depth: new Uniform(1),
    stage_origin: new Uniform(new Vector3()),
  };
  stageFromWorld = new Matrix4();
  renderFromWorld = new Matrix4();
  private shadowFromWorld = new Matrix4();

  setScene(scene: Scene): void {
    const { up, size } = scene.skeleton;
    const { x, y, z } = scene.bounds.getCenter(new Vector3());
    this.stageFromWorld = scaling(1 / size)
      .multiply(groundAxes(up).transpose())
      .multiply(translation(-x, -y, -z));
    const onGround = up.clone().multiplyScalar(scene.groundHeight);
    this.aimShadow(scene, onGround.applyMatrix4(this.stageFromWorld).z);
  }

  setCamera(camera: Camera, groundHeight: number): void {
    const { uniforms } = this;
    const { worldFromGround, rigSize, target, distance } = camera.placement;
    const groundFromWorld = worldFromGround.clone().transpose();
    const center = target.clone().applyMatrix4(groundFromWorld);
    this.renderFromWorld = scaling(1 / rigSize)
      .multiply(translation(-center.x, -center.y, -center.z))
      .multiply(groundFromWorld);
    const worldFromRender = this.renderFromWorld.clone().invert();
    const clipFromRender = camera.clipFromWorld().multiply(worldFromRender);
    // Clip coordinates may be scaled at will; this keeps w near 1.
    uniforms.clip_from_render.value = clipFromRender.multiplyScalar(1 / distance);
    uniforms.shadow_from_render.value.multiplyMatrices(this.shadowFromWorld, worldFromRender);
    uniforms.stage_origin.value.set(0, 0, 0).applyMatrix4(this.stageFromWorld.clone().invert());
    uniforms.stage_origin.value.applyMatrix4(this.renderFromWorld);

    const eye = camera.eye.clone().applyMatrix4(this.renderFromWorld);
    const groundFromEye = camera.worldFromAxes().premultiply(groundFromWorld);
    const toFillLight = new Vector3(0.7, 0.2, 1).transformDirection(groundFromEye);
    uniforms.eye.value.set(...eye.toArray(), 1);
    uniforms.to_fill_light.value.set(...toFillLight.toArray(), 0);
    uniforms.ray_origin_from_ndc.value.makeBasis(new Vector3(), new Vector3(), eye);
    const eyeFromNdc = scaling(camera.halfExtent.x, camera.halfExtent.y, -1);
    uniforms.ray_direction_from_ndc.value.multiplyMatrices(groundFromEye, eyeFromNdc);

    // A round number of the rig's own units. Every fifth line is stronger.
    const spacing = 10 ** Math.round(Math.log10(rigSize / 8));
    uniforms.grid_offset.value.set(center.x % (5 * spacing), center.y % (5 * spacing));
    uniforms.grid_offset.value.divideScalar(rigSize);
    uniforms.grid_spacing.value = spacing / rigSize;
    uniforms.grid_radius.value = Math.max(1.2, (1.1 * distance) / rigSize);
    uniforms.ground_z.value = (groundHeight - center.z) / rigSize;
  }

  /** The map is sheared along the light, so that it lies flat on the ground. */
  private aimShadow(scene: Scene, groundZ: number): void {
    const { x, y, z } = TO_KEY_LIGHT;
    const shearedFromWorld = new Matrix4()
      .makeShear(0, 0, 0, 0, -x / z, -y / z)
      .multiply(translation(0, 0, -groundZ))
      .multiply(this.stageFromWorld);
    const box = new Box3();
    scene.visitHull((point) => box.expandByPoint(point.applyMatrix4(shearedFromWorld)));
    if (box.isEmpty()) box.expandByPoint(new Vector3());
    const top = Math.max(box.max.z, 0) + 0.01;
    const depth = top - box.min.z + 0.01;
    const width = Math.max(...box.getSize(new Vector3()).toArray(), 0.01) / (1 - 2 * SHADOW_MARGIN);
    const center = box.getCenter(new Vector3());
    this.shadowFromWorld = translation(0.5, 0.5, 0)
      .multiply(scaling(1 / width, 1 / width, -1 / depth))
      .multiply(translation(-center.x, -center.y, -top))
      .multiply(shearedFromWorld);
    this.uniforms.shadow_width.value = width;
    this.uniforms.shadow_top.value = top;
    this.uniforms.shadow_depth.value = depth;
  }
}
