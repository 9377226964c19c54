import { Group, Vector3 } from "three";
import type { Material } from "#v1/shape";
import type { Camera } from "../scene/camera";
import { type Draw, isDeformed, worldBounds } from "../scene/draw";
import type { Scene } from "../scene/scene";
import type { Surface } from "../scene/surface";
import { Batch, type BatchContext, isMirrored, type Placing } from "./batch";
import { GpuSurface } from "./gpu_surface";
import { isBlended } from "./materials";

/** Draws that can share a call. A pose may mirror any of them, so each side has a batch. */
interface Family {
  draws: Draw[];
  gpu: GpuSurface;
  batches: Map<boolean, Batch>;
}

/** A scene's draws on the GPU. */
export class GpuScene {
  readonly shaded = new Group();
  readonly casters = new Group();
  private readonly surfaces = new Map<Surface, GpuSurface>();
  private readonly families: Family[] = [];
  private readonly translucent: Family[];

  constructor(
    readonly scene: Scene,
    private readonly context: BatchContext,
  ) {
    const shared = new Map<Surface, Map<Material, Family>>();
    for (const draw of scene.draws) {
      const { surface, material } = draw;
      if (surface.indices.length === 0) continue;
      const gpu = this.surfaces.get(surface) ?? new GpuSurface(surface);
      const byMaterial = shared.get(surface) ?? new Map<Material, Family>();
      this.surfaces.set(surface, gpu);
      shared.set(surface, byMaterial);
      const alone = isDeformed(draw) || isBlended(material);
      const known = alone ? undefined : byMaterial.get(material);
      const family: Family = known ?? { draws: [], gpu, batches: new Map() };
      family.draws.push(draw);
      if (!known) this.families.push(family);
      if (!alone) byMaterial.set(material, family);
    }
    this.translucent = this.families.filter(({ draws }) => isBlended(draws[0].material));
  }

  place(placing: Placing): void {
    for (const gpu of this.surfaces.values()) gpu.update();
    for (const family of this.families) {
      for (const mirrored of [false, true]) {
        const shown = family.draws.filter((draw) => !draw.hidden && isMirrored(draw) === mirrored);
        if (shown.length > 0 && !family.batches.has(mirrored)) this.addBatch(family, mirrored);
        family.batches.get(mirrored)?.show(shown, placing);
      }
    }
  }

  /** Translucent shapes are drawn from the farthest to the nearest, after the markers. */
  sortFor({ eye, towardsEye }: Camera): void {
    const center = new Vector3();
    const depths = this.translucent.map((family) => {
      const bounds = worldBounds(family.draws[0]);
      const depth = -bounds.getCenter(center).sub(eye).dot(towardsEye);
      return { family, depth: bounds.isEmpty() ? Number.MAX_VALUE : depth };
    });
    for (const [rank, { family }] of depths.sort((a, b) => b.depth - a.depth).entries()) {
      for (const batch of family.batches.values()) batch.shaded.renderOrder = 1 + rank;
    }
  }

  dispose(): void {
    for (const family of this.families) {
      for (const batch of family.batches.values()) batch.dispose();
    }
    for (const gpu of this.surfaces.values()) gpu.dispose();
    this.context.textures.dispose();
  }

  private addBatch(family: Family, mirrored: boolean): void {
    const batch = new Batch(family.draws, family.gpu, mirrored, this.context);
    family.batches.set(mirrored, batch);
    this.shaded.add(batch.shaded);
    if (batch.caster) this.casters.add(batch.caster);
  }
}
