// Triangles for the shapes that have no mesh. Textures lie on them as in the desktop viewer and in
// exports, which three.js's own geometries would not give.
import { create } from "@bufbuild/protobuf";
import { Vector3 } from "three";
import { type Mesh_Primitive, Mesh_PrimitiveSchema } from "#v1/shape";

type Triangles = Mesh_Primitive;
type Triple = [number, number, number];

interface Ring {
  radius: number;
  z: number;
  /** Of the normal. */
  elevationRad: number;
  v: number;
}

function addVertex(mesh: Triangles, position: Triple, normal: Triple, u: number, v: number): void {
  mesh.positions.push(...position);
  mesh.normals.push(...normal);
  mesh.uvs.push(u, v);
}

/** A square that faces right x up, with the whole texture upright on it. */
function addSquare(mesh: Triangles, lift: number, right: Vector3, up: Vector3): Triangles {
  const first = mesh.positions.length / 3;
  const normal = right.clone().cross(up).normalize();
  for (const v of [1, 0]) {
    for (const u of [0, 1]) {
      const place = normal.clone().multiplyScalar(lift);
      place.addScaledVector(right, u - 0.5).addScaledVector(up, 0.5 - v);
      addVertex(mesh, place.toArray(), normal.toArray(), u, v);
    }
  }
  mesh.indices.push(...[0, 1, 3, 0, 3, 2].map((i) => first + i));
  return mesh;
}

/** A unit disc at height z, facing +z or, if `facing` is -1, -z. */
function addDisc(mesh: Triangles, z: number, facing: number, segments: number): Triangles {
  const center = mesh.positions.length / 3;
  addVertex(mesh, [0, 0, z], [0, 0, facing], 0.5, 0.5);
  for (let i = 0; i < segments; ++i) {
    const angleRad = (2 * Math.PI * i) / segments;
    const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
    addVertex(mesh, [cos, facing * sin, z], [0, 0, facing], 0.5 + cos / 2, 0.5 - sin / 2);
    mesh.indices.push(center, center + 1 + i, center + 1 + ((i + 1) % segments));
  }
  return mesh;
}

/** The surface swept by rings given from the top down. */
function lathe(rings: Ring[], segments: number): Triangles {
  const mesh = create(Mesh_PrimitiveSchema);
  rings.forEach(({ radius, z, elevationRad, v }, ring) => {
    for (let i = 0; i <= segments; ++i) {
      const angleRad = (2 * Math.PI * (i % segments)) / segments;
      const [x, y, level] = [Math.cos(angleRad), Math.sin(angleRad), Math.cos(elevationRad)];
      const normal: Triple = [level * x, level * y, Math.sin(elevationRad)];
      addVertex(mesh, [radius * x, radius * y, z], normal, i / segments, v);
      if (i === segments || ring + 1 === rings.length) continue;
      const above = ring * (segments + 1) + i;
      const below = above + segments + 1;
      if (rings[ring + 1].radius > 0) mesh.indices.push(above, below, below + 1);
      if (radius > 0) mesh.indices.push(above, below + 1, above + 1);
    }
  });
  return mesh;
}

export function unitBox(): Triangles {
  const mesh = create(Mesh_PrimitiveSchema);
  for (const sign of [1, -1]) {
    addSquare(mesh, 0.5, new Vector3(0, sign, 0), new Vector3(0, 0, 1));
    addSquare(mesh, 0.5, new Vector3(-sign, 0, 0), new Vector3(0, 0, 1));
    addSquare(mesh, 0.5, new Vector3(1, 0, 0), new Vector3(0, sign, 0));
  }
  return mesh;
}

export function unitCylinder(segments: number): Triangles {
  const rings = [0, 1].map((v) => ({ radius: 1, z: 0.5 - v, elevationRad: 0, v }));
  return addDisc(addDisc(lathe(rings, segments), 0.5, 1, segments), -0.5, -1, segments);
}

export function unitCone(segments: number): Triangles {
  // With a single band the shading would show a streak for each triangle.
  const elevationRad = Math.PI / 4;
  const rings = [0, 0.04, 0.2, 1].map((v) => ({ radius: v, z: 0.5 - v, elevationRad, v }));
  return addDisc(lathe(rings, segments), -0.5, -1, segments);
}

export function unitCircle(segments: number): Triangles {
  return addDisc(create(Mesh_PrimitiveSchema), 0, 1, segments);
}

export function square(side: number): Triangles {
  const mesh = create(Mesh_PrimitiveSchema);
  return addSquare(mesh, 0, new Vector3(side, 0, 0), new Vector3(0, side, 0));
}

/** Its texture repeats with each unit of length. */
export function planePatch(halfWidth: number): Triangles {
  const mesh = square(2 * halfWidth);
  return { ...mesh, uvs: mesh.uvs.map((coordinate) => (2 * coordinate - 1) * halfWidth) };
}

/** With no length, a sphere. */
export function capsule(radius: number, length: number, segments: number): Triangles {
  const quarter = segments / 4;
  const meridian = Math.PI * radius + length;
  const ringAt = (step: number, capZ: number): Ring => {
    const elevationRad = ((Math.PI / 2) * step) / quarter;
    return {
      radius: Math.abs(step) === quarter ? 0 : radius * Math.cos(elevationRad),
      z: capZ + radius * Math.sin(elevationRad),
      elevationRad,
      v: meridian > 0 ? 0.5 - (capZ + radius * elevationRad) / meridian : 0,
    };
  };
  const rings: Ring[] = [];
  for (let step = quarter; step >= 0; --step) rings.push(ringAt(step, length / 2));
  for (let step = length > 0 ? 0 : -1; step >= -quarter; --step) {
    rings.push(ringAt(step, -length / 2));
  }
  return lathe(rings, segments);
}

/** From the origin to z = 1. It has no normals, so that its faces come out flat. */
export function unitBone(): Triangles {
  const ring = (radius: number, z: number) => ({ radius, z, elevationRad: 0, v: 0 });
  return { ...lathe([ring(0, 1), ring(1, 0.2), ring(0, 0)], 4), normals: [] };
}
