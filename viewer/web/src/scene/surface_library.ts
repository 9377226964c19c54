import { Vector3 } from "three";
import type { Mesh, Mesh_Primitive, Shape } from "#v1/shape";
import { readVector } from "../rig/geometry";
import { makeSurface, type Surface } from "./surface";
import * as shapes from "./tessellate";

export interface ScaledSurface {
  surface: Surface;
  scale: Vector3;
}

/** Making a mesh's surfaces is slow, so they last as long as the mesh, across edits of the rig. */
const surfacesOfMesh = new WeakMap<Mesh, Surface[]>();

/** Gives equal shapes one surface, so that they are drawn together as instances. */
export class SurfaceLibrary {
  private readonly stock = new Map<string, Surface>();

  constructor(private readonly meshes: Map<string, Mesh>) {}

  /** `rigSize` is in the shape's own coordinates. A missing mesh has no surfaces. */
  surfacesOf({ geometry }: Shape, rigSize: number): ScaledSurface[] {
    if (geometry.case !== "mesh") return this.stockSurfaces(geometry, rigSize);
    const mesh = this.meshes.get(geometry.value.hash);
    if (!mesh) return [];
    const surfaces = surfacesOfMesh.get(mesh) ?? mesh.primitives.map(makeSurface);
    surfacesOfMesh.set(mesh, surfaces);
    return surfaces.map((surface) => ({ surface, scale: new Vector3(1, 1, 1) }));
  }

  made<Args extends number[]>(make: (...args: Args) => Mesh_Primitive, ...args: Args): Surface {
    const key = `${make.name} ${args}`;
    const surface = this.stock.get(key) ?? makeSurface(make(...args));
    this.stock.set(key, surface);
    return surface;
  }

  private stockSurfaces(geometry: Shape["geometry"], rigSize: number): ScaledSurface[] {
    const segments = (radius: number) =>
      radius > 0.04 * rigSize ? 64 : radius > 0.008 * rigSize ? 32 : 16;
    const scaled = (surface: Surface, x = 1, y = 1, z = 1) => [
      { surface, scale: new Vector3(x, y, z) },
    ];
    const ellipsoid = (...radii: number[]) =>
      scaled(this.made(shapes.capsule, 1, 0, segments(Math.max(...radii))), ...radii);
    switch (geometry.case) {
      case "box":
        return scaled(this.made(shapes.unitBox), ...readVector(geometry.value.size).toArray());
      case "sphere":
        return ellipsoid(...Array(3).fill(geometry.value.radius ?? 0));
      case "ellipsoid":
        return ellipsoid(...readVector(geometry.value.radii).toArray());
      case "cylinder":
      case "cone": {
        const { radius = 0, length = 0 } = geometry.value;
        const make = geometry.case === "cone" ? shapes.unitCone : shapes.unitCylinder;
        return scaled(this.made(make, segments(radius)), radius, radius, length);
      }
      case "capsule": {
        const { radius = 0, length = 0 } = geometry.value;
        return scaled(this.made(shapes.capsule, radius, length, segments(radius)));
      }
      case "rectangle":
        return scaled(this.made(shapes.square, 1), geometry.value.size?.x, geometry.value.size?.y);
      case "circle": {
        const { radius = 0 } = geometry.value;
        return scaled(this.made(shapes.unitCircle, segments(radius)), radius, radius);
      }
      case "plane": {
        const patch = this.made(shapes.planePatch, 100 * rigSize);
        patch.bounds.makeEmpty();
        return scaled(patch);
      }
      default:
        return [];
    }
  }
}
