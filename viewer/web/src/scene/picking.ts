import { type Ray, Triangle, Vector2, Vector3 } from "three";
import type { Camera } from "./camera";
import { type Draw, isDeformed, worldBounds, worldVertices } from "./draw";
import type { Scene } from "./scene";

export interface Hit {
  /** On a skin, the joint that weighs most there. */
  node: number;
  /** In the world. */
  point: Vector3;
  draw: Draw;
  /** The nearest corner of the triangle, among the surface's vertices. */
  vertex: number;
}

/** Skinning is slow beside a ray's test, and the pointer moves more often than the rig. */
const deformedVertices = new WeakMap<Draw, { version: number; vertices: Float64Array }>();

function cachedWorldVertices(scene: Scene, draw: Draw): Float64Array {
  const known = deformedVertices.get(draw);
  if (known?.version === scene.version) return known.vertices;
  const vertices = worldVertices(draw);
  deformedVertices.set(draw, { version: scene.version, vertices });
  return vertices;
}

/** The first triangle that the ray meets, from either side. */
function firstCrossing(ray: Ray, positions: ArrayLike<number>, indices: Uint32Array) {
  const triangle = new Triangle();
  const point = new Vector3();
  let least = Infinity;
  let crossing: { point: Vector3; corners: number[]; shares: number[] } | undefined;
  for (let i = 0; i < indices.length; i += 3) {
    triangle.a.fromArray(positions, 3 * indices[i]);
    triangle.b.fromArray(positions, 3 * indices[i + 1]);
    triangle.c.fromArray(positions, 3 * indices[i + 2]);
    if (!ray.intersectTriangle(triangle.a, triangle.b, triangle.c, false, point)) continue;
    if (point.distanceToSquared(ray.origin) >= least) continue;
    least = point.distanceToSquared(ray.origin);
    const shares = triangle.getBarycoord(point, new Vector3())?.toArray() ?? [1, 0, 0];
    crossing = { point: point.clone(), corners: [...indices.subarray(i, i + 3)], shares };
  }
  return crossing;
}

function heaviestNode({ node, skin, surface }: Draw, corners: number[], shares: number[]): number {
  if (!skin) return node;
  const weights = new Map<number, number>();
  corners.forEach((vertex, corner) => {
    for (let i = vertex * surface.influences; i < (vertex + 1) * surface.influences; ++i) {
      const joint = surface.skinJoints[i];
      weights.set(joint, (weights.get(joint) ?? 0) + shares[corner] * surface.skinWeights[i]);
    }
  });
  const [joint] = [...weights].reduce((most, each) => (each[1] > most[1] ? each : most));
  return skin.nodes[joint];
}

function crossDraw(scene: Scene, draw: Draw, ray: Ray): Hit | undefined {
  const { surface, worldFromSurface } = draw;
  const bounds = worldBounds(draw);
  if (bounds.isEmpty() || !ray.intersectsBox(bounds)) return undefined;
  const rigid = !isDeformed(draw) && worldFromSurface.determinant() !== 0;
  const localRay = rigid ? ray.clone().applyMatrix4(worldFromSurface.clone().invert()) : ray;
  const positions = rigid ? surface.positions : cachedWorldVertices(scene, draw);
  const crossing = firstCrossing(localRay, positions, surface.indices);
  if (!crossing) return undefined;
  const { point, corners, shares } = crossing;
  return {
    node: heaviestNode(draw, corners, shares),
    point: rigid ? point.applyMatrix4(worldFromSurface) : point,
    draw,
    vertex: corners[shares.indexOf(Math.max(...shares))],
  };
}

const NEAR_MISSES = [
  [0, 0],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** The first triangle under the pointer, which may miss a thin part by `slackPt`. */
export function pick(scene: Scene, camera: Camera, pointer: Vector2, slackPt: number) {
  for (const [x, y] of NEAR_MISSES) {
    const ray = camera.ray(new Vector2(x, y).multiplyScalar(slackPt).add(pointer));
    const distance = (hit: Hit) => hit.point.distanceTo(ray.origin);
    const hits = scene.draws.flatMap((draw) => crossDraw(scene, draw, ray) ?? []);
    if (hits.length > 0) return hits.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  }
  return undefined;
}
