import { Box3, Vector3 } from "three";
import type { Mesh_Primitive } from "#v1/shape";
import { smoothNormals } from "./normals";

/** Triangles as Mesh.Primitive lays them out, in typed arrays, and always with normals. */
export interface Surface {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
  uvSets: Float32Array[];
  colors: Float32Array;
  tangents: Float32Array;
  influences: number;
  skinJoints: Float32Array;
  skinWeights: Float32Array;
  morphTargets: { positions: Float32Array; normals: Float32Array; bounds: Box3 }[];
  fileVertices: Float32Array;
  /** Empty for an endless plane, which is neither framed nor picked. */
  bounds: Box3;
  /** For each joint of a skin, around the vertices that it moves. It may have gaps. */
  jointBounds: Box3[];
  /** Rises when the positions and normals of a deformable mesh have been rewritten. */
  version: number;
}

function boundsByJoint({ positions, influences, skinJoints, skinWeights }: Mesh_Primitive): Box3[] {
  const boxes: Box3[] = [];
  const point = new Vector3();
  skinJoints.forEach((joint, i) => {
    if (skinWeights[i] === 0) return;
    boxes[joint] ??= new Box3();
    boxes[joint].expandByPoint(point.fromArray(positions, 3 * Math.floor(i / influences)));
  });
  return boxes;
}

export function makeSurface(given: Mesh_Primitive): Surface {
  const smoothed = given.normals.length ? undefined : smoothNormals(given.positions, given.indices);
  // Smoothing splits vertices at creases, so every other array is gathered anew.
  const gather = (values: number[], width: number) => {
    if (!smoothed || values.length === 0) return Float32Array.from(values);
    const gathered = new Float32Array(width * smoothed.sources.length);
    smoothed.sources.forEach((source, vertex) => {
      for (let i = 0; i < width; ++i) gathered[width * vertex + i] = values[width * source + i];
    });
    return gathered;
  };
  return {
    positions: gather(given.positions, 3),
    normals: Float32Array.from(smoothed?.normals ?? given.normals),
    indices: Uint32Array.from(smoothed?.indices ?? given.indices),
    uvSets: [given, ...given.moreUvs].map(({ uvs }) => gather(uvs, 2)),
    colors: gather(given.colors, 4),
    tangents: gather(smoothed ? [] : given.tangents, 4),
    influences: given.influences,
    skinJoints: gather(given.skinJoints, given.influences),
    skinWeights: gather(given.skinWeights, given.influences),
    morphTargets: given.morphTargets.map(({ positions, normals }) => ({
      positions: gather(positions, 3),
      normals: gather(normals, 3),
      bounds: new Box3().setFromArray(positions),
    })),
    fileVertices: gather(given.fileVertices, 1),
    bounds: new Box3().setFromArray(given.positions),
    jointBounds: boundsByJoint(given),
    version: 0,
  };
}
