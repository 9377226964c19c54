import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector2, Vector3 } from "three";
import { type Handle, HandleTracker, ringPoints } from "../../src/posing/handle";
import { Camera } from "../../src/scene/camera";
import { smoothNormals } from "../../src/scene/normals";
import { groundAxes } from "../../src/scene/scene";
import { capsule, unitBox } from "../../src/scene/tessellate";

const camera = Camera.over(groundAxes(new Vector3(0, 1, 0)), 2, new Vector2(300, 600));
const origin = new Vector3(0.1, 0.2, -0.1);

function onScreen(point: Vector3, through = camera): Vector2 {
  const place = through.project(point);
  assert(place);
  return place;
}

test("the camera's rays, projection and matrix agree", () => {
  const place = onScreen(origin);
  assert(camera.ray(place).distanceToPoint(origin) < 1e-9);
  const ndc = origin.clone().applyMatrix4(camera.clipFromWorld());
  assert(place.distanceTo(new Vector2(150 * (1 + ndc.x), 300 * (1 - ndc.y))) < 1e-9);
  const again = camera.orbited(new Vector2(50, 9)).lookingAt(camera.eye, camera.placement.target);
  assert(onScreen(origin, again).distanceTo(place) < 1e-9);
});

test("a pinch keeps what is between the fingers under them", () => {
  const [from, to] = [new Vector2(40, 100), new Vector2(90, 350)];
  const held = camera.inViewPlane(from, camera.placement.target);
  assert(onScreen(held, camera.slid(from, to, 0.5)).distanceTo(to) < 1e-9);
});

test("an arrow follows the pointer along its axis alone", () => {
  const axis = new Vector3(0, 1, 0);
  const tracker = new HandleTracker({ shape: "arrow", origin, axis }, camera, onScreen(origin));
  tracker.follow(onScreen(origin.clone().addScaledVector(axis, 0.3)));
  assert(tracker.motion.shift.distanceTo(new Vector3(0, 0.3, 0)) < 1e-9);
});

test("a ring counts whole turns", () => {
  const ring: Handle = { shape: "ring", origin, axis: new Vector3(0, 0, 1) };
  const loop = ringPoints(ring, camera).map((point) => onScreen(point));
  const tracker = new HandleTracker(ring, camera, loop[0]);
  for (const place of [...loop, ...loop]) tracker.follow(place);
  assert(Math.abs(tracker.motion.turnRad - 4 * Math.PI) < 1e-9);
});

test("smoothing rounds a soup of triangles, and keeps a box's edges", () => {
  for (const [mesh, tolerance] of [
    [capsule(1, 0, 32), 0.02],
    [unitBox(), 1e-12],
  ] as const) {
    const triple = (values: number[], vertex: number) => values.slice(3 * vertex, 3 * vertex + 3);
    const soup = mesh.indices.flatMap((vertex) => triple(mesh.positions, vertex));
    const { indices, normals } = smoothNormals(soup, [...mesh.indices.keys()]);
    for (const [corner, vertex] of mesh.indices.entries()) {
      const exact = new Vector3(...triple(mesh.normals, vertex));
      assert(exact.distanceTo(new Vector3(...triple(normals, indices[corner]))) < tolerance);
    }
  }
});
