// Rigs made for these tests.
import { create, toBinary } from "@bufbuild/protobuf";
import { PNG } from "pngjs";
import { MeshSchema } from "#v1/shape";
import { capsule } from "../../src/scene/tessellate";
import type { Files } from "./server";

/** Every kind of joint and of transform, a chain of mimics, and parts within parts. */
export const EVERY_JOINT: Files = {
  "every_joint.rig": `
    parts { name: "finger"
      nodes { name: "knuckle" transform { translation { x: 0.1 } }
              joint { revolute { axis { y: 1 } } mimic { leader: "grip" multiplier: -0.5 offset: 0.2 } } }
      nodes { name: "tip" parent: "knuckle" transform { translation { x: 0.1 } }
              joint { prismatic { axis { x: 1 z: 1 } } mimic { leader: "knuckle" multiplier: 3 offset: 0.1 } } } }
    parts { name: "hand"
      nodes { name: "palm" joint { name: "grip" revolute {} } }
      nodes { name: "index" parent: "palm" part: "finger" } }
    nodes { name: "free" joint { free {} } transform { euler_degrees { x: 10 y: 20 z: 30 } } }
    nodes { name: "revolute" parent: "free" joint { revolute { axis { x: 1 y: 2 z: 3 } } }
            transform { translation { x: 1 } turn { axis { x: 1 y: 1 } degrees: 40 } } }
    nodes { name: "continuous" parent: "revolute" joint { continuous { axis { y: -1 } } }
            transform { translation { y: 1 } scale { x: -1 z: 2 } } }
    nodes { name: "prismatic" parent: "continuous" joint { prismatic { axis { x: 2 } } }
            transform { matrix: [1, 0, 0, 0, 0.3, 1, 0, 0, 0, 0.2, 1, 0, 1, 2, 3, 1] } }
    nodes { name: "universal" parent: "prismatic" joint { universal { axis { x: 1 } } } }
    nodes { name: "ball" parent: "universal" transform { translation { z: 1 } }
            joint { ball { limits { twist_axis { y: 1 z: 2 } swing: 3 } } rest { rotation { x: 1 w: 2 } } } }
    nodes { name: "planar" parent: "ball" joint { planar { normal { x: 1 y: 1 } } } }
    nodes { name: "character" parent: "planar" joint { character {} rest { weights: [0, 0.5] } } }
    nodes { name: "fixed" parent: "character" joint { fixed {} } transform { translation { x: 1 } } }
    nodes { name: "left" parent: "fixed" part: "hand" }
    nodes { name: "right" parent: "ball" part: "hand" }
    nodes { name: "held" parent: "left/index/tip" transform { translation { z: 0.5 } } }
    nodes { name: "other_root" joint { revolute {} mimic { leader: "right/index/knuckle" } } }
  `,
};

const WORM_BONES = 6;

/** An upright capsule, bound to more bones than the four that most skinning allows. */
function wormMesh(): Uint8Array {
  const primitive = capsule(0.12, 1, 16);
  const offsets = (scale: number) =>
    primitive.positions.map((value, i) => (i % 3 === 0 ? scale * value : 0));
  primitive.influences = WORM_BONES;
  for (const z of primitive.positions.filter((_, i) => i % 3 === 2)) {
    const pulls = Array.from({ length: WORM_BONES }, (_, i) => 1 / (0.05 + (z + 0.5 - i / 5) ** 2));
    const total = pulls.reduce((a, b) => a + b);
    primitive.skinJoints.push(...pulls.keys());
    primitive.skinWeights.push(...pulls.map((pull) => pull / total));
  }
  for (const u of primitive.uvs.filter((_, i) => i % 2 === 0)) {
    primitive.tangents.push(-Math.sin(2 * Math.PI * u), Math.cos(2 * Math.PI * u), 0, 1);
    primitive.colors.push(1, 1, u, 1);
  }
  const morphTargets = [{ positions: offsets(1) }, { positions: offsets(-0.5) }];
  const { $typeName: _, ...fields } = primitive;
  return toBinary(MeshSchema, create(MeshSchema, { primitives: [{ ...fields, morphTargets }] }));
}

const WORM_PART = `
  parts { name: "worm"
    nodes { name: "body" skin: "skin" joint { character {} rest { weights: [0.8, 0.3] } }
            shapes { mesh { file: "worm.rigmesh" } } }
    ${Array.from(
      { length: WORM_BONES },
      (_, i) => `nodes { name: "b${i}" ${i ? `parent: "b${i - 1}"` : ""}
        transform { translation { z: 0.2 } } joint { revolute { axis { x: 1 } } rest { value: 0.15 } } }`,
    ).join("\n")}
    skins { name: "skin" ${Array.from(
      { length: WORM_BONES },
      (_, i) => `nodes: "b${i}" inverse_binds { translation { z: ${0.5 - i / 5} } }`,
    ).join(" ")} } }`;

function checkerPng(): Uint8Array {
  const image = new PNG({ width: 2, height: 2 });
  image.data.set([230, 40, 40, 255, 40, 200, 60, 255, 40, 60, 230, 255, 250, 220, 40, 0]);
  return PNG.sync.write(image);
}

/** Orange over cyan. A TGA's rows run from the bottom up, and its pixels are blue, green, red. */
const FLAG_TGA = Uint8Array.from(
  [
    [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0],
    [255, 255, 0],
    [0, 128, 255],
  ].flat(),
);

const SHAPES = [
  `box { size { x: 0.4 y: 0.4 z: 0.4 } } material: "checker"`,
  `sphere { radius: 0.22 } material: "metal"`,
  `ellipsoid { radii { x: 0.1 y: 0.25 z: 0.15 } } material: "glowing"`,
  `cylinder { radius: 0.18 length: 0.4 } material: "checker"`,
  `capsule { radius: 0.14 length: 0.2 } material: "glass"`,
  `cone { radius: 0.2 length: 0.4 }`,
  `rectangle { size { x: 0.5 y: 0.4 } } material: "cut_out"`,
  `circle { radius: 0.22 } material: "unlit"`,
  `mesh { file: "wedge.obj" }`,
  `sphere { radius: 0.22 } material: "bumpy"`,
  `box { size { x: 0.4 y: 0.4 z: 0.4 } } collision: true`,
];

/** Every shape and kind of material; instances, one mirrored, of a skin with morphs; bare bones. */
export const SAMPLER: Files = {
  "sampler.rig": `
    materials { name: "checker" texture { file: "checker.png" mag_filter: FILTER_NEAREST } }
    materials { name: "cut_out" texture { file: "checker.png" } alpha_mode: ALPHA_MODE_MASK }
    materials { name: "metal" color { r: 0.9 g: 0.7 b: 0.3 } metallic: 1 roughness: 0.25 }
    materials { name: "glowing" color { r: 0.1 } emissive { g: 0.8 b: 0.6 } }
    materials { name: "glass" color { r: 0.2 g: 0.4 b: 0.9 a: 0.5 } }
    materials { name: "unlit" color { r: 0.9 g: 0.1 b: 0.6 } unlit: true }
    materials { name: "green" color { r: 0.2 g: 0.6 b: 0.2 } cull_back_faces: true
                normal_texture { file: "checker.png" } normal_scale: 0.3 }
    materials { name: "bumpy" texture { file: "flag.tga" wrap_v: WRAP_CLAMP } metallic: 0.5
                normal_texture { file: "flag.tga" } normal_scale: 0.3
                metallic_roughness_texture { file: "checker.png" } occlusion_texture { file: "checker.png" }
                emissive { r: 0.4 } emissive_texture { file: "checker.png" } }
    ${WORM_PART}
    ${SHAPES.map(
      (shape, i) => `nodes { name: "shape${i}" shapes { ${shape} }
        transform { translation { x: ${0.7 * (i % 2)} y: ${0.6 * Math.floor(i / 2) - 1.2} z: 0.25 } } }`,
    ).join("\n")}
    nodes { name: "plain" part: "worm" transform { translation { x: -0.7 y: -0.5 } } }
    nodes { name: "mirrored" part: "worm" material: "green"
            transform { translation { x: -0.7 y: 0.5 } scale { y: -1 } } }
    nodes { name: "limb" joint { ball {} } transform { translation { x: -0.7 y: 1.2 } } }
    nodes { name: "limb_end" parent: "limb" transform { translation { z: 1 } } }`,
  "worm.rigmesh": wormMesh(),
  "checker.png": checkerPng(),
  "flag.tga": FLAG_TGA,
  "wedge.obj":
    "v 0 0 .3\nv .3 0 -.2\nv 0 .3 -.2\nv 0 -.3 -.2\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n",
};

/** A red ball that slides on the ground, and a post beside it. Nothing else is red. */
export const PUCK: Files = {
  "puck.rig": `
    materials { name: "red" color { r: 1 } unlit: true }
    nodes { name: "post" shapes { cylinder { radius: 0.2 length: 1 } transform { translation { y: 1 } } } }
    nodes { name: "rail" joint { name: "across" prismatic { axis { y: 1 } } } }
    nodes { name: "puck" parent: "rail" joint { name: "along" prismatic { axis { x: 1 } } }
            shapes { sphere { radius: 0.25 } material: "red" } }`,
};

/** Looks at the puck's rest from the front, where y runs to the right. */
export const PUCK_CAMERA = { eye: "8,0,0", target: "0,0,0" };
