// The desktop viewer's own shaders, turned from GLSL 3.30 into what WebGL 2 takes. Sharing them is
// what keeps the two viewers looking alike.
import { GLSL3, RawShaderMaterial, type ShaderMaterialParameters } from "three";
import backdropFrag from "#desktop/backdrop.frag";
import common from "#desktop/common.glsl";
import fragmentMembers from "#desktop/fragment.glsl";
import groundShadowFrag from "#desktop/ground_shadow.frag";
import markerFrag from "#desktop/marker.frag";
import markerVert from "#desktop/marker.vert";
import screenVert from "#desktop/screen.vert";
import studio from "#desktop/studio.glsl";
import surfaceFrag from "#desktop/surface.frag";
import outputFrag from "./output.frag";
import presentFrag from "./present.frag";
import surfaceVert from "./surface.vert";

const PRECISION = ["float", "int", "sampler2D", "sampler2DShadow"]
  .map((type) => `precision highp ${type};\n`)
  .join("");

/** Declares a block's members one by one. */
function unpack(members: string, qualifier: string, prefix = ""): string {
  return members.replace(/^ *(\w+) (\w+);/gm, `${qualifier} $1 ${prefix}$2;`);
}

function forWebGl(shader: string): string {
  return `${PRECISION}${common}\n${shader}`
    .replace('#include "studio.glsl"', () => studio)
    .replace(/layout\(std140\) uniform Frame \{([^}]*)\};/, (_, all) => unpack(all, "uniform"))
    .replace(/(in|out) Fragment \{[^}]*\} fragment;/, (_, way) =>
      unpack(fragmentMembers, way, "fragment_"),
    )
    .replace(/\bfragment\./g, "fragment_");
}

function withOutput(shader: string): string {
  return `${forWebGl(shader).replace("void main()", "void desktop_main()")}\n${outputFrag}`;
}

const PROGRAMS = {
  surface: { vertexShader: forWebGl(surfaceVert), fragmentShader: withOutput(surfaceFrag) },
  marker: { vertexShader: forWebGl(markerVert), fragmentShader: forWebGl(markerFrag) },
  backdrop: { vertexShader: forWebGl(screenVert), fragmentShader: withOutput(backdropFrag) },
  present: { vertexShader: forWebGl(screenVert), fragmentShader: forWebGl(presentFrag) },
  groundShadow: { vertexShader: forWebGl(screenVert), fragmentShader: forWebGl(groundShadowFrag) },
};

export function programMaterial(name: keyof typeof PROGRAMS, settings: ShaderMaterialParameters) {
  return new RawShaderMaterial({ ...PROGRAMS[name], glslVersion: GLSL3, ...settings });
}

/** For three.js, which leaves out the macros that are false. */
export type Defines = Record<string, string | number | boolean>;
