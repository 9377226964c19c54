import { Group, SRGBColorSpace, Uniform, WebGLRenderer, WebGLRenderTarget } from "three";
import type { Camera } from "../scene/camera";
import type { Marker } from "../scene/marker";
import { NO_TINT, type Tint } from "../scene/palette";
import type { Scene } from "../scene/scene";
import { Frame } from "./frame";
import { GpuScene } from "./gpu_scene";
import { MarkerPass } from "./markers";
import { programMaterial } from "./programs";
import { NO_CAMERA, Shadows, screenMesh } from "./shadows";
import type { Textures } from "./textures";

/** Of the sky and the ground, in the dark theme. The rig is lit the same in both. */
const DARK_BRIGHTNESS = 0.085;

/** All that one picture shows. */
export interface Shot {
  staged: { scene: Scene; textures: Textures };
  camera: Camera;
  /** By node. A new map is taken to differ from the last. */
  tints: Map<number, Tint>;
  markers: Marker[];
  dark: boolean;
}

function isSoftware(context: WebGL2RenderingContext): boolean {
  const info = context.getExtension("WEBGL_debug_renderer_info");
  const name = context.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER);
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** Draws when asked, and never by itself. */
export class Renderer {
  private readonly gl: WebGLRenderer;
  private readonly mostPixelsPerPt: number;
  private readonly root = new Group();
  private readonly frame = new Frame();
  private readonly markers = new MarkerPass(this.frame);
  private readonly brightness = new Uniform(1);
  private readonly shadows: Shadows;
  /** Unlike the canvas, it blends edges and translucent shapes in linear light. */
  private readonly picture = new WebGLRenderTarget(1, 1, {
    samples: 4,
    colorSpace: SRGBColorSpace,
    resolveDepthBuffer: false,
  });
  private readonly present = screenMesh(
    programMaterial("present", { uniforms: { picture: new Uniform(this.picture.texture) } }),
  );
  private gpu?: GpuScene;
  /** What the instances and the shadows were last made from. */
  private placed?: { scene: Scene; version: number; tints: Shot["tints"] };

  /** Undefined where there is no WebGL 2. */
  static open(canvas: HTMLCanvasElement): Renderer | undefined {
    const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    return context ? new Renderer(canvas, context) : undefined;
  }

  private constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.gl = new WebGLRenderer({ canvas, context });
    const software = isSoftware(context);
    this.mostPixelsPerPt = software ? 1 : 2;
    this.shadows = new Shadows(this.frame, software ? 6 : 16);
    const uniforms = { ...this.sharedUniforms(), brightness: this.brightness };
    const defines = { GRID: true, SHADOWS: true, DIMMABLE: true };
    const backdrop = screenMesh(programMaterial("backdrop", { defines, uniforms }));
    backdrop.renderOrder = -1;
    this.root.add(backdrop, this.markers.group);
    canvas.addEventListener("webglcontextrestored", () => {
      this.placed = undefined;
    });
  }

  draw({ staged, camera, tints, markers, dark }: Shot): void {
    // This comes first, since resizing a canvas waits for all that has been drawn.
    this.resize(camera);
    const { scene, textures } = staged;
    const { placed, frame, gpu: old } = this;
    const gpu = old?.scene === scene ? old : this.upload(scene, textures);
    const moved = placed?.scene !== scene || placed.version !== scene.version;
    if (moved) frame.setScene(scene);
    frame.setCamera(camera, scene.groundHeight);
    if (moved || placed.tints !== tints) {
      const tintOf = (node: number) => tints.get(node) ?? NO_TINT;
      gpu.place({ stageFromWorld: frame.stageFromWorld, tintOf });
    }
    this.placed = { scene, version: scene.version, tints };
    if (moved) this.shadows.update(this.gl, gpu.casters);

    this.brightness.value = dark ? DARK_BRIGHTNESS : 1;
    gpu.sortFor(camera);
    this.markers.place(markers, scene);
    this.gl.setRenderTarget(this.picture);
    this.gl.render(this.root, NO_CAMERA);
    this.gl.setRenderTarget(null);
    this.gl.render(this.present, NO_CAMERA);
    // Only now, so that the shaders which old and new have in common stay compiled.
    this.markers.keepOnly(markers);
    if (old !== gpu) old?.dispose();
  }

  private sharedUniforms() {
    return { ...this.frame.uniforms, ...this.shadows.uniforms };
  }

  private upload(scene: Scene, textures: Textures): GpuScene {
    this.gpu?.shaded.removeFromParent();
    const shared = { uniforms: this.sharedUniforms(), shadowTaps: this.shadows.taps };
    this.gpu = new GpuScene(scene, { textures, ...shared });
    this.root.add(this.gpu.shaded);
    return this.gpu;
  }

  private resize({ placement }: Camera): void {
    const pixelsPerPt = Math.min(devicePixelRatio, this.mostPixelsPerPt);
    const { x: width, y: height } = placement.sizePt.clone().multiplyScalar(pixelsPerPt).ceil();
    const canvas = this.gl.domElement;
    if (canvas.width !== width || canvas.height !== height) this.gl.setSize(width, height, false);
    this.picture.setSize(width, height);
    this.markers.picture.value.set(width, height, 0, 0);
  }
}
