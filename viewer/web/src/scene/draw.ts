import { Box3, type Matrix4, Vector3 } from "three";
import type { Material } from "#v1/shape";
import type { Surface } from "./surface";

/** One surface, as it is placed in the current pose. */
export interface Draw {
  node: number;
  surface: Surface;
  material: Material;
  worldFromSurface: Matrix4;
  /** If set, these place the vertices instead of `worldFromSurface`. */
  skin?: { nodes: number[]; worldFromMesh: Matrix4[] };
  morphWeights: number[];
  hidden?: boolean;
}

export function isDeformed({ skin, morphWeights }: Draw): boolean {
  return skin !== undefined || morphWeights.length > 0;
}

/** x y z in the world for each vertex, morphed and skinned. surface.vert does the same to draw. */
export function worldVertices({ surface, skin, morphWeights, worldFromSurface }: Draw) {
  const vertices = Float64Array.from(surface.positions);
  morphWeights.forEach((weight, target) => {
    if (weight === 0) return;
    surface.morphTargets[target].positions.forEach((offset, i) => {
      vertices[i] += weight * offset;
    });
  });
  const { influences, skinJoints, skinWeights } = surface;
  const [point, sum] = [new Vector3(), new Vector3()];
  for (let vertex = 0; 3 * vertex < vertices.length; ++vertex) {
    if (skin) {
      sum.set(0, 0, 0);
      for (let i = vertex * influences; i < (vertex + 1) * influences; ++i) {
        if (skinWeights[i] === 0) continue;
        point.fromArray(vertices, 3 * vertex).applyMatrix4(skin.worldFromMesh[skinJoints[i]]);
        sum.addScaledVector(point, skinWeights[i]);
      }
    } else {
      sum.fromArray(vertices, 3 * vertex).applyMatrix4(worldFromSurface);
    }
    sum.toArray(vertices, 3 * vertex);
  }
  return vertices;
}

const offsets = new Box3();
const [low, high, corner] = [new Vector3(), new Vector3(), new Vector3()];

function visitCorners(box: Box3, worldFromBox: Matrix4, visit: (point: Vector3) => void): void {
  if (box.isEmpty()) return;
  low.addVectors(box.min, offsets.min);
  high.addVectors(box.max, offsets.max);
  for (let i = 0; i < 8; ++i) {
    corner.set((i & 1 ? high : low).x, (i & 2 ? high : low).y, (i & 4 ? high : low).z);
    visit(corner.applyMatrix4(worldFromBox));
  }
}

/** Visits points in the world whose hull holds the draw. `visit` may change but not keep them. */
export function visitHull(draw: Draw, visit: (point: Vector3) => void): void {
  const { surface, skin } = draw;
  if (draw.hidden) return;
  offsets.min.set(0, 0, 0);
  offsets.max.set(0, 0, 0);
  draw.morphWeights.forEach((weight, target) => {
    const { bounds } = surface.morphTargets[target];
    if (bounds.isEmpty()) return;
    offsets.min.addScaledVector(weight < 0 ? bounds.max : bounds.min, weight);
    offsets.max.addScaledVector(weight < 0 ? bounds.min : bounds.max, weight);
  });
  if (!skin) visitCorners(surface.bounds, draw.worldFromSurface, visit);
  // A skinned vertex is a weighted mean of points in these boxes.
  skin?.worldFromMesh.forEach((worldFromMesh, joint) => {
    if (surface.jointBounds[joint]) visitCorners(surface.jointBounds[joint], worldFromMesh, visit);
  });
}

export function worldBounds(draw: Draw): Box3 {
  const box = new Box3();
  visitHull(draw, (point) => box.expandByPoint(point));
  return box;
}
