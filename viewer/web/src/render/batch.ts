import {
  DoubleSide,
  DynamicDrawUsage,
  FrontSide,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type IUniform,
  Matrix4,
  Mesh,
  type RawShaderMaterial,
  Uniform,
} from "three";
import { type Draw, isDeformed } from "../scene/draw";
import type { Tint } from "../scene/palette";
import { type GpuSurface, Table } from "./gpu_surface";
import { describeMaterial, isBlended } from "./materials";
import { type Defines, programMaterial } from "./programs";
import type { Textures } from "./textures";

const INSTANCE_ATTRIBUTES = ["row_0", "row_1", "row_2", "tint"];
const PLACEMENT_FLOATS = 16;

/** What every batch of a scene shares. */
export interface BatchContext {
  textures: Textures;
  uniforms: Record<string, IUniform>;
  shadowTaps: number;
}

export interface Placing {
  stageFromWorld: Matrix4;
  tintOf(node: number): Tint;
}

const stageFromLocal = new Matrix4();

/** Three rows and a tint, which is how both an instance and a skin's joint are stored. */
function writePlacement(out: Float32Array, index: number, frame: Matrix4, tint: Tint): void {
  frame.transpose().toArray(out, PLACEMENT_FLOATS * index);
  out.set(tint, PLACEMENT_FLOATS * index + 12);
}

export function isMirrored({ skin, worldFromSurface }: Draw): boolean {
  return (skin?.worldFromMesh[0] ?? worldFromSurface).determinant() < 0;
}

/** One draw call: instances of a surface in one material, all mirrored or none. */
export class Batch {
  readonly shaded: Mesh<InstancedBufferGeometry, RawShaderMaterial>;
  /** Undefined if it casts no shadow. */
  readonly caster?: Mesh<InstancedBufferGeometry, RawShaderMaterial>;
  private readonly geometry = new InstancedBufferGeometry();
  private readonly instances: InstancedInterleavedBuffer;
  private readonly deformations: Table;
  private readonly morphCount = new Uniform(0);

  /** `draws` are all that it may come to show. One that is deformed must be alone. */
  constructor(draws: Draw[], gpu: GpuSurface, mirrored: boolean, context: BatchContext) {
    const [{ material, surface, skin, morphWeights }] = draws;
    const floats = new Float32Array(PLACEMENT_FLOATS * draws.length);
    this.instances = new InstancedInterleavedBuffer(floats, PLACEMENT_FLOATS);
    this.instances.setUsage(DynamicDrawUsage);
    this.geometry.setIndex(gpu.index);
    Object.assign(this.geometry.attributes, gpu.attributes);
    for (const [i, name] of INSTANCE_ATTRIBUTES.entries()) {
      const attribute = new InterleavedBufferAttribute(this.instances, 4, 4 * i);
      this.geometry.setAttribute(`instance_${name}`, attribute);
    }
    const jointCount = skin?.nodes.length ?? 0;
    this.deformations = new Table(4 * jointCount + morphWeights.length);

    const look = describeMaterial(material, surface, context.textures);
    const uniforms = {
      ...context.uniforms,
      ...look.uniforms,
      handedness: new Uniform(mirrored ? -1 : 1),
      deformations: new Uniform(this.deformations.texture),
      joint_count: new Uniform(jointCount),
      morph_count: this.morphCount,
      skin_weights: new Uniform(gpu.skinWeights.texture),
      influences: new Uniform(surface.influences),
      morph_offsets: new Uniform(gpu.morphOffsets.texture),
      vertex_count: new Uniform(surface.positions.length / 3),
    };
    const transparent = isBlended(material);
    const mesh = (variant: Defines, culls: boolean) => {
      const defines = { ...variant, DEFORMED: isDeformed(draws[0]) };
      const side = culls ? FrontSide : DoubleSide;
      const settings = { defines, uniforms, side, transparent, depthWrite: !transparent };
      const made = new Mesh(this.geometry, programMaterial("surface", settings));
      made.frustumCulled = false;
      // The shaders ignore this, but three.js reads from it which way faces wind.
      made.scale.x = mirrored ? -1 : 1;
      return made;
    };
    this.shaded = mesh(
      { ...look.defines, SHADOW_TAPS: context.shadowTaps },
      material.cullBackFaces,
    );
    if (transparent || surface.bounds.isEmpty()) return;
    const { MASKED, BASE_UV = false, COLORS } = look.defines;
    this.caster = mesh({ FROM_LIGHT: true, ...(MASKED ? { MASKED, BASE_UV, COLORS } : {}) }, false);
  }

  show(draws: Draw[], placing: Placing): void {
    const floats = this.instances.array as Float32Array;
    for (const [i, draw] of draws.entries()) {
      stageFromLocal.multiplyMatrices(placing.stageFromWorld, draw.worldFromSurface);
      writePlacement(floats, i, stageFromLocal, placing.tintOf(draw.node));
      if (isDeformed(draw)) this.deform(draw, placing);
    }
    this.instances.needsUpdate = true;
    this.geometry.instanceCount = draws.length;
  }

  dispose(): void {
    this.geometry.dispose();
    this.deformations.texture.dispose();
    this.shaded.material.dispose();
    this.caster?.material.dispose();
  }

  private deform({ skin, morphWeights }: Draw, { stageFromWorld, tintOf }: Placing): void {
    const { floats, texture } = this.deformations;
    skin?.worldFromMesh.forEach((worldFromMesh, i) => {
      stageFromLocal.multiplyMatrices(stageFromWorld, worldFromMesh);
      writePlacement(floats, i, stageFromLocal, tintOf(skin.nodes[i]));
    });
    const inUse = morphWeights.flatMap((weight, target) => (weight ? [target, weight, 0, 0] : []));
    floats.set(inUse, PLACEMENT_FLOATS * (skin?.nodes.length ?? 0));
    this.morphCount.value = inUse.length / 4;
    texture.needsUpdate = true;
  }
}
