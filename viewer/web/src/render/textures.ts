import * as three from "three";
import { TGALoader } from "three/addons/loaders/TGALoader.js";
import { Filter, Mipmaps, type Texture, Wrap } from "#v1/shape";

const WRAPS = {
  [Wrap.UNSPECIFIED]: three.RepeatWrapping,
  [Wrap.CLAMP]: three.ClampToEdgeWrapping,
  [Wrap.MIRROR]: three.MirroredRepeatWrapping,
};

/** Blended, then nearest. */
const MIN_FILTERS = {
  [Mipmaps.UNSPECIFIED]: [three.LinearMipmapLinearFilter, three.NearestMipmapLinearFilter],
  [Mipmaps.NEAREST]: [three.LinearMipmapNearestFilter, three.NearestMipmapNearestFilter],
  [Mipmaps.NONE]: [three.LinearFilter, three.NearestFilter],
};

const AS_STORED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

async function decodeImage(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap> {
  try {
    return await createImageBitmap(new Blob([bytes]), AS_STORED);
  } catch {
    // Browsers read every other type. A TGA has no mark by which to know it beforehand.
    const { data, width, height } = new TGALoader().parse(bytes.buffer);
    const pixels = new ImageData(Uint8ClampedArray.from(data as Uint8Array), width ?? 0, height);
    return createImageBitmap(pixels, AS_STORED);
  }
}

/** A model's images, decoded, and the textures made of them. */
export class Textures {
  private readonly made = new Map<string, three.Texture>();

  /** An image that cannot be read is left out, and counted. */
  static async decode(files: Map<string, Uint8Array<ArrayBuffer>>): Promise<Textures> {
    const images = new Map<string, three.TextureSource<ImageBitmap>>();
    await Promise.allSettled(
      [...files].map(async ([hash, bytes]) => {
        images.set(hash, new three.TextureSource(await decodeImage(bytes)));
      }),
    );
    return new Textures(images, files.size - images.size);
  }

  private constructor(
    private readonly images: Map<string, three.TextureSource<ImageBitmap>>,
    readonly unreadable: number,
  ) {}

  get(given: Texture, isSrgb: boolean): three.Texture | undefined {
    const { hash, wrapU, wrapV, magFilter, minFilter, mipmaps } = given;
    const source = this.images.get(hash);
    const key = String([hash, wrapU, wrapV, magFilter, minFilter, mipmaps, isSrgb]);
    if (!source || this.made.has(key)) return this.made.get(key);
    const texture = Object.assign(new three.Texture(), {
      source,
      flipY: false,
      colorSpace: isSrgb ? three.SRGBColorSpace : three.NoColorSpace,
      wrapS: WRAPS[wrapU],
      wrapT: WRAPS[wrapV],
      magFilter: magFilter === Filter.NEAREST ? three.NearestFilter : three.LinearFilter,
      minFilter: MIN_FILTERS[mipmaps][Number(minFilter === Filter.NEAREST)],
      needsUpdate: true,
    });
    this.made.set(key, texture);
    return texture;
  }

  dispose(): void {
    for (const texture of this.made.values()) texture.dispose();
    for (const source of this.images.values()) source.data.close();
  }
}
