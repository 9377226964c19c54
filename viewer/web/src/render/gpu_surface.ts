import { BufferAttribute, DataTexture, FloatType, RGBAFormat } from "three";
import type { Surface } from "../scene/surface";

const TABLE_WIDTH = 2048;

/** A list of entries of four floats, as a texture for surface.vert's entry(). */
export class Table {
  readonly floats: Float32Array;
  readonly texture: DataTexture;

  constructor(entries: number) {
    const width = Math.min(Math.max(entries, 1), TABLE_WIDTH);
    const height = Math.ceil(Math.max(entries, 1) / width);
    this.floats = new Float32Array(4 * width * height);
    this.texture = new DataTexture(this.floats, width, height, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
  }
}

function skinTable({ skinJoints, skinWeights }: Surface): Table {
  const table = new Table(skinJoints.length);
  skinJoints.forEach((joint, i) => {
    table.floats[4 * i] = joint;
    table.floats[4 * i + 1] = skinWeights[i];
  });
  return table;
}

function morphTable({ positions, morphTargets }: Surface): Table {
  const vertexCount = positions.length / 3;
  const table = new Table(2 * vertexCount * morphTargets.length);
  for (const [target, offsets] of morphTargets.entries()) {
    for (const [half, values] of [offsets.positions, offsets.normals].entries()) {
      for (let i = 0; i < values.length; ++i) {
        const entry = 2 * (target * vertexCount + Math.floor(i / 3)) + half;
        table.floats[4 * entry + (i % 3)] = values[i];
      }
    }
  }
  return table;
}

/** A surface's buffers, which every batch that draws it shares. */
export class GpuSurface {
  readonly index: BufferAttribute;
  readonly attributes: Record<string, BufferAttribute> = {};
  readonly skinWeights: Table;
  readonly morphOffsets: Table;
  private version: number;

  constructor(readonly surface: Surface) {
    const add = (name: string, values: Float32Array, width: number) => {
      if (values.length > 0) this.attributes[`vertex_${name}`] = new BufferAttribute(values, width);
    };
    add("position", surface.positions, 3);
    add("normal", surface.normals, 3);
    add("color", surface.colors, 4);
    add("tangent", surface.tangents, 4);
    for (const [set, uvs] of surface.uvSets.entries()) add(`uv_${set}`, uvs, 2);
    this.index = new BufferAttribute(surface.indices, 1);
    this.skinWeights = skinTable(surface);
    this.morphOffsets = morphTable(surface);
    this.version = surface.version;
  }

  update(): void {
    if (this.version === this.surface.version) return;
    this.version = this.surface.version;
    this.attributes.vertex_position.needsUpdate = true;
    this.attributes.vertex_normal.needsUpdate = true;
  }

  /** The buffers go with the geometries that use them. */
  dispose(): void {
    this.skinWeights.texture.dispose();
    this.morphOffsets.texture.dispose();
  }
}
