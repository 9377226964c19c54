import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Matrix4,
  Mesh,
  Points,
  type RawShaderMaterial,
  Sphere,
  Uniform,
  Vector4,
} from "three";
import type { Marker } from "../scene/marker";
import type { Scene } from "../scene/scene";
import type { Frame } from "./frame";
import { programMaterial } from "./programs";

type Drawn = Mesh<BufferGeometry, RawShaderMaterial> | Points<BufferGeometry, RawShaderMaterial>;

function pointsGeometry({ positions, colors }: Marker): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("color_srgb", new BufferAttribute(colors, 4, true));
}

/** Each segment is an instance of a strip, since WebGL's own lines are a pixel wide. */
function segmentsGeometry({ positions, colors }: Marker): BufferGeometry {
  const ends = new InstancedInterleavedBuffer(positions, 6);
  const paints = new InstancedInterleavedBuffer(colors, 8);
  const geometry = new InstancedBufferGeometry();
  geometry.instanceCount = ends.count;
  return geometry
    .setIndex([0, 1, 2, 2, 1, 3])
    .setAttribute("position", new InterleavedBufferAttribute(ends, 3, 0))
    .setAttribute("other_position", new InterleavedBufferAttribute(ends, 3, 3))
    .setAttribute("color_srgb", new InterleavedBufferAttribute(paints, 4, 0, true));
}

/** Draws points and segments. Labels belong to the overlay. */
export class MarkerPass {
  readonly group = new Group();
  /** The picture's width and height in pixels. */
  readonly picture = new Uniform(new Vector4());
  private readonly drawn = new Map<Marker, Drawn>();

  constructor(private readonly frame: Frame) {}

  place(markers: Marker[], scene: Scene): void {
    for (const object of this.drawn.values()) object.visible = false;
    for (const marker of markers) {
      if (marker.kind === "label" || marker.positions.length === 0) continue;
      const object = this.drawn.get(marker) ?? this.add(marker);
      const worldFromMarker = scene.frameNamed(marker.node);
      object.visible = worldFromMarker !== undefined;
      if (!worldFromMarker) continue;
      const renderFromMarker = worldFromMarker.clone().premultiply(this.frame.renderFromWorld);
      const { uniforms } = object.material;
      uniforms.render_from_marker.value = renderFromMarker;
      uniforms.diameter.value = marker.pointDiameter * renderFromMarker.getMaxScaleOnAxis();
    }
  }

  /** Call it after drawing, or a marker that is replaced would have its shader compiled anew. */
  keepOnly(markers: Marker[]): void {
    const kept = new Set(markers);
    for (const [marker, object] of this.drawn) {
      if (kept.has(marker)) continue;
      object.geometry.dispose();
      object.material.dispose();
      object.removeFromParent();
      this.drawn.delete(marker);
    }
  }

  private add(marker: Marker): Drawn {
    const segments = marker.kind === "segments";
    const material = programMaterial("marker", {
      defines: { SEGMENTS: segments },
      uniforms: {
        ...this.frame.uniforms,
        picture: this.picture,
        render_from_marker: new Uniform(new Matrix4()),
        diameter: new Uniform(0),
      },
      side: DoubleSide,
      transparent: true,
      // A translucent marker hides nothing that is drawn after it, its own points included.
      depthWrite: marker.colors[3] === 255,
    });
    const object = segments
      ? new Mesh(segmentsGeometry(marker), material)
      : new Points(pointsGeometry(marker), material);
    object.frustumCulled = false;
    object.geometry.boundingSphere = new Sphere();
    this.drawn.set(marker, object);
    this.group.add(object);
    return object;
  }
}
