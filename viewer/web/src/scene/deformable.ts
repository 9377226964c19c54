import { Vector3 } from "three";
import type { Draw } from "./draw";
import { compareTriples, equalRuns } from "./normals";
import type { Surface } from "./surface";

/** A draw's own copy of a surface, which follows the vertices of a deformed mesh. */
class DrapedSurface {
  readonly surface: Surface;
  /** Vertices that share a place and a normal at rest, as along a seam, go on sharing a normal. */
  private readonly fans: Uint32Array[];

  constructor(private readonly rest: Surface) {
    const { positions, normals, bounds } = rest;
    this.surface = {
      ...rest,
      positions: positions.slice(),
      normals: normals.slice(),
      tangents: new Float32Array(),
      bounds: bounds.clone(),
    };
    this.fans = equalRuns(
      positions.length / 3,
      (a, b) => compareTriples(positions, a, b) || compareTriples(normals, a, b),
    );
  }

  drape(fileVertices: number[] | undefined): void {
    const { surface } = this;
    if (fileVertices) {
      surface.fileVertices.forEach((source, vertex) => {
        for (let i = 0; i < 3; ++i)
          surface.positions[3 * vertex + i] = fileVertices[3 * source + i];
      });
      this.turnNormals();
    } else {
      surface.positions.set(this.rest.positions);
      surface.normals.set(this.rest.normals);
    }
    surface.bounds.setFromArray(surface.positions);
    ++surface.version;
  }

  private turnNormals(): void {
    const { positions, normals, indices } = this.surface;
    const areas = new Float64Array(positions.length);
    const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
    for (let i = 0; i < indices.length; i += 3) {
      a.fromArray(positions, 3 * indices[i]);
      b.fromArray(positions, 3 * indices[i + 1]).sub(a);
      b.cross(c.fromArray(positions, 3 * indices[i + 2]).sub(a));
      for (let k = i; k < i + 3; ++k) {
        const at = 3 * indices[k];
        a.fromArray(areas, at).add(b).toArray(areas, at);
      }
    }
    for (const fan of this.fans) {
      a.set(0, 0, 0);
      for (const vertex of fan) a.add(b.fromArray(areas, 3 * vertex));
      if (a.lengthSq() === 0) continue;
      a.normalize();
      for (const vertex of fan) a.toArray(normals, 3 * vertex);
    }
  }
}

/** A mesh that is posed by handles. The server works out its vertices. */
export class Deformable {
  private readonly parts: DrapedSurface[];

  /** `restVertices` has x y z for each vertex of the mesh's file. */
  constructor(
    readonly draws: Draw[],
    private readonly restVertices: number[],
  ) {
    this.parts = draws.map((draw) => {
      const part = new DrapedSurface(draw.surface);
      draw.surface = part.surface;
      return part;
    });
  }

  /** With no vertices, it returns to rest. */
  drape(fileVertices: number[] | undefined): void {
    for (const part of this.parts) part.drape(fileVertices);
  }

  /** Vertices of the file that lie together at rest are one point to the solver. */
  isSamePoint(a: number, b: number): boolean {
    return compareTriples(this.restVertices, a, b) === 0;
  }
}
