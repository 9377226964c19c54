// The colours that the viewer chooses itself.
import { create } from "@bufbuild/protobuf";
import { MaterialSchema } from "#v1/shape";

/** For a shape that has no material. */
export const PLAIN = create(MaterialSchema, { color: { r: 0.62, g: 0.7, b: 0.8 } });
/** For one whose vertices have colours. */
export const WHITE = create(MaterialSchema);
export const BONE = create(MaterialSchema, { color: { r: 0.27, g: 0.47, b: 0.74 } });
export const JOINT = create(MaterialSchema, {
  color: { r: 0.96, g: 0.93, b: 0.86 },
  roughness: 0.4,
});

/** A linear colour laid over a node's own, already multiplied by its share, then that share. */
export type Tint = readonly [number, number, number, number];

function tint(r: number, g: number, b: number, share: number): Tint {
  return [r * share, g * share, b * share, share];
}

export const NO_TINT = tint(0, 0, 0, 0);
export const SELECTED = tint(1, 0.56, 0.005, 0.92);
export const HOVERED = tint(1, 0.7, 0.1, 0.5);
export const BEYOND_LIMITS = tint(0.85, 0.01, 0.01, 0.9);
