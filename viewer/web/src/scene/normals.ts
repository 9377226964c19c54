import { Vector3 } from "three";

/** Faces that meet at more than about 34 degrees keep a sharp edge. */
const CREASE_COSINE = Math.cos(0.6);
/** Smoothing takes time with the square of the faces that meet in one place. */
const MOST_FACES_SMOOTHED = 512;

/** Sorts the numbers below `count` into runs that `compare` finds equal. */
export function equalRuns(count: number, compare: (a: number, b: number) => number): Uint32Array[] {
  const order = new Uint32Array(count).map((_, i) => i).sort(compare);
  const runs: Uint32Array[] = [];
  for (let start = 0, end = 1; start < count; start = end++) {
    while (end < count && compare(order[start], order[end]) === 0) ++end;
    runs.push(order.subarray(start, end));
  }
  return runs;
}

export function compareTriples(values: ArrayLike<number>, a: number, b: number): number {
  return (
    values[3 * a] - values[3 * b] ||
    values[3 * a + 1] - values[3 * b + 1] ||
    values[3 * a + 2] - values[3 * b + 2]
  );
}

function measureFaces(positions: number[], indices: number[]) {
  const faceNormals: Vector3[] = [];
  const anglesRad = new Float32Array(indices.length);
  const [at, next, last] = [new Vector3(), new Vector3(), new Vector3()];
  for (let corner = 0; corner < indices.length; ++corner) {
    const first = corner - (corner % 3);
    at.fromArray(positions, 3 * indices[corner]);
    next.fromArray(positions, 3 * indices[first + ((corner + 1) % 3)]).sub(at);
    last.fromArray(positions, 3 * indices[first + ((corner + 2) % 3)]).sub(at);
    anglesRad[corner] = next.angleTo(last);
    if (corner === first) faceNormals.push(next.clone().cross(last).normalize());
  }
  return { faceNormals, anglesRad };
}

/**
 * Normals that are smooth except at creases, where vertices are split. Vertices in one place count
 * as one, so a soup of triangles (STL) is smoothed too. `sources` says what each new vertex was.
 */
export function smoothNormals(positions: number[], given: number[]) {
  const { faceNormals, anglesRad } = measureFaces(positions, given);
  const faceOf = (corner: number) => faceNormals[Math.floor(corner / 3)];
  const indices = new Uint32Array(given.length);
  const normals: number[] = [];
  const sources: number[] = [];
  const [normal, earlier] = [new Vector3(), new Vector3()];
  const byPlace = (a: number, b: number) => compareTriples(positions, given[a], given[b]);
  for (const corners of equalRuns(given.length, byPlace)) {
    const firstHere = sources.length;
    const crowded = corners.length > MOST_FACES_SMOOTHED;
    for (const corner of corners) {
      normal.set(0, 0, 0);
      // Weighting by angle makes the result independent of how a face was cut into triangles.
      for (const other of crowded ? [corner] : corners) {
        const smooth = faceOf(other).dot(faceOf(corner)) > CREASE_COSINE;
        if (smooth) normal.addScaledVector(faceOf(other), anglesRad[other]);
      }
      normal.normalize();
      let vertex = crowded ? sources.length : firstHere;
      for (; vertex < sources.length; ++vertex) {
        const same = earlier.fromArray(normals, 3 * vertex).equals(normal);
        if (same && sources[vertex] === given[corner]) break;
      }
      indices[corner] = vertex;
      if (vertex < sources.length) continue;
      sources.push(given[corner]);
      normals.push(normal.x, normal.y, normal.z);
    }
  }
  return { indices, normals, sources };
}
