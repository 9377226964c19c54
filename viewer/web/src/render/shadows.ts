import {
  BufferGeometry,
  Camera,
  DepthTexture,
  DoubleSide,
  FloatType,
  LessEqualCompare,
  LinearFilter,
  Mesh,
  NearestFilter,
  type Object3D,
  type RawShaderMaterial,
  RedFormat,
  Uniform,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { type Frame, SHADOW_MARGIN } from "./frame";
import { programMaterial } from "./programs";

const MAP_SIZE = 1024;
const GROUND_SIZE = 192;
const GROUND_TAPS = 64;

/** The shaders place every vertex themselves, but three.js wants a camera. */
export const NO_CAMERA = new Camera();

/** One triangle over the whole target. screen.vert needs only the numbers of its vertices. */
export function screenMesh(material: RawShaderMaterial): Mesh {
  Object.assign(material, { depthTest: false, depthWrite: false, side: DoubleSide });
  const mesh = new Mesh(new BufferGeometry().setIndex([0, 1, 2]), material);
  mesh.frustumCulled = false;
  return mesh;
}

/** The key light's shadow map, and the soft shadow that it leaves on the ground. */
export class Shadows {
  /** What the shaders that receive shadows read. */
  readonly uniforms;
  private readonly map: WebGLRenderTarget;
  private readonly ground: WebGLRenderTarget;
  private readonly blur: Mesh;

  /** `taps` is the number of look-ups for each pixel of the rig. */
  constructor(
    frame: Frame,
    readonly taps: number,
  ) {
    const depthTexture = new DepthTexture(MAP_SIZE, MAP_SIZE, FloatType);
    depthTexture.compareFunction = LessEqualCompare;
    depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
    this.map = new WebGLRenderTarget(MAP_SIZE, MAP_SIZE, {
      format: RedFormat,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      depthTexture,
    });
    const shade = { format: RedFormat, depthBuffer: false };
    this.ground = new WebGLRenderTarget(GROUND_SIZE, GROUND_SIZE, shade);
    this.uniforms = {
      shadow_map: new Uniform(depthTexture),
      ground_shadow: new Uniform(this.ground.texture),
      // The taps lie about one and a half texels apart.
      shadow_blur: new Uniform((0.5 + Math.sqrt(taps)) / MAP_SIZE),
    };
    const uniforms = {
      ...frame.uniforms,
      shadow_map: new Uniform(this.map.texture),
      taps: new Uniform(GROUND_TAPS),
      least_blur: new Uniform(0.014),
      most_blur: new Uniform(0.75 * SHADOW_MARGIN),
    };
    this.blur = screenMesh(programMaterial("groundShadow", { uniforms }));
  }

  update(gl: WebGLRenderer, casters: Object3D): void {
    gl.setClearColor(0xffffff);
    gl.setRenderTarget(this.map);
    gl.render(casters, NO_CAMERA);
    gl.setRenderTarget(this.ground);
    gl.render(this.blur, NO_CAMERA);
  }
}
