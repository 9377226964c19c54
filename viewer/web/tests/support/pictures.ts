import assert from "node:assert/strict";
import { Vector2 } from "three";

export interface Picture {
  width: number;
  height: number;
  /** Red, green, blue and one more byte for each pixel. */
  data: Uint8Array;
}

/** The middle of the pixels that pass the test, from the middle of the picture. */
export function patchOf(picture: Picture, passes: (r: number, g: number, b: number) => boolean) {
  const { width, height, data } = picture;
  const sum = new Vector2();
  let count = 0;
  for (let i = 0; i < width * height; ++i) {
    if (!passes(data[4 * i], data[4 * i + 1], data[4 * i + 2])) continue;
    sum.add(new Vector2((i % width) + 0.5 - width / 2, Math.floor(i / width) + 0.5 - height / 2));
    ++count;
  }
  return count > 20 ? sum.divideScalar(count) : undefined;
}

/** The share of the pixels in which some channel differs by more than `levels`. */
export function differingShare(a: Picture, b: Picture, levels: number): number {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let differing = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2].some((i) => Math.abs(a.data[at + i] - b.data[at + i]) > levels)) ++differing;
  }
  return differing / (a.width * a.height);
}

/**
 * The share of the pixels whose colour is more than `levels` outside those within one pixel of
 * them in `expected`. Two rasterisers do not place every edge alike, but must agree on the rest.
 */
export function strayShare(actual: Picture, expected: Picture, levels: number): number {
  const { width, height } = expected;
  assert.deepEqual([actual.width, actual.height], [width, height]);
  const around = [-width, 0, width].flatMap((row) => [row - 1, row, row + 1]);
  let strays = 0;
  for (let pixel = 0; pixel < width * height; ++pixel) {
    const isStray = (channel: number) => {
      const value = actual.data[4 * pixel + channel];
      const near = around.flatMap((step) => expected.data[4 * (pixel + step) + channel] ?? []);
      return value < Math.min(...near) - levels || value > Math.max(...near) + levels;
    };
    const differs = (channel: number) =>
      Math.abs(actual.data[4 * pixel + channel] - expected.data[4 * pixel + channel]) > levels;
    if ([0, 1, 2].some((channel) => differs(channel) && isStray(channel))) ++strays;
  }
  return strays / (width * height);
}
