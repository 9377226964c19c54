import { Color, type IUniform, SRGBColorSpace, Uniform, Vector4 } from "three";
import { AlphaMode, type Color as ColorMessage, type Material } from "#v1/shape";
import { texturesOf } from "../rig/model";
import type { Surface } from "../scene/surface";
import type { Defines } from "./programs";
import type { Textures } from "./textures";

/** In the order of texturesOf(). */
const TEXTURE_SLOTS = ["base", "metallic_roughness", "normal", "occlusion", "emissive"];

export function isBlended({ alphaMode, color }: Material): boolean {
  const byColor = alphaMode === AlphaMode.UNSPECIFIED && (color?.a ?? 1) < 1;
  return byColor || alphaMode === AlphaMode.BLEND;
}

function linearColor({ r, g, b, a = 1 }: Omit<ColorMessage, "$typeName">): Vector4 {
  const linear = new Color().setRGB(r, g, b, SRGBColorSpace);
  return new Vector4(linear.r, linear.g, linear.b, a);
}

/** The macros and uniforms with which surface.frag draws this material on this surface. */
export function describeMaterial(material: Material, surface: Surface, textures: Textures) {
  const { metallic, roughness = 0.6, emissive, emissiveStrength = 1 } = material;
  const glow = linearColor(emissive ?? { r: 0, g: 0, b: 0 }).multiplyScalar(emissiveStrength);
  const defines: Defines = {
    MASKED: material.alphaMode === AlphaMode.MASK,
    BLENDED: isBlended(material),
    UNLIT: material.unlit,
    // A rough surface that is not metal reflects too little for the room's shapes to show in it.
    GLOSSY: metallic > 0 || roughness < 0.5 || material.metallicRoughnessTexture !== undefined,
    EMISSIVE: glow.x + glow.y + glow.z > 0,
    COLORS: surface.colors.length > 0,
    TANGENTS: material.normalTexture !== undefined && surface.tangents.length > 0,
  };
  const uniforms: Record<string, IUniform> = {
    base_color: new Uniform(linearColor(material.color ?? { r: 1, g: 1, b: 1 })),
    alpha_cutoff: new Uniform(material.alphaCutoff ?? 0.5),
    metallic: new Uniform(metallic),
    roughness: new Uniform(roughness),
    normal_scale: new Uniform(material.normalScale ?? 1),
    occlusion_strength: new Uniform(material.occlusionStrength ?? 1),
    emissive: new Uniform(glow),
  };
  for (const [i, given] of texturesOf(material).entries()) {
    const slot = TEXTURE_SLOTS[i];
    const uvSet = given && surface.uvSets[given.uvSet]?.length ? given.uvSet : 0;
    const texture = given && textures.get(given, slot === "base" || slot === "emissive");
    if (!texture || surface.uvSets[uvSet].length === 0) continue;
    defines[`${slot.toUpperCase()}_UV`] = `vertex_uv_${uvSet}`;
    uniforms[`${slot}_texture`] = new Uniform(texture);
  }
  return { defines, uniforms };
}
