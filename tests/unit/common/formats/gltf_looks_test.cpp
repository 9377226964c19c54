// What a glTF file keeps through loading, storage and export, and what it is warned of losing.

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>

#include "common/formats/export.h"
#include "common/wire/assets.h"
#include "tests/unit/common/formats/export/round_trip.h"
#include "tests/unit/common/formats/gltf_draft.h"

namespace rigcast::formats {
namespace {

using nlohmann::json;
using testing::Contains;

constexpr const char* kOddExtras =
    R"({"big": 9007199254740993, "float": 1.0, "list": [null, [], {}], "extras": "é"})";

Files png_files() {
  return {{"a.png", "\x89PNG\r\n\x1A\nfirst"}, {"b.png", "\x89PNG\r\n\x1A\nsecond"}};
}

// A triangle with every kind of texture, name and extras.
GltfDraft gltf_with_everything() {
  GltfDraft draft = gltf_triangle(R"({"scenes": [{"nodes": [0], "extras": 3}],
    "extras": ["top"], "asset": {"copyright": "© Someone", "extras": {"author": "someone"}},
    "nodes": [{"name": "n", "mesh": 0}],
    "meshes": [{"name": "face", "extras": {"targetNames": ["smile", "blink"], "lod": 2},
                "primitives": [{"material": 0, "extras": {"id": 1}}]}],
    "materials": [{"name": "m", "extras": {"tag": "skin"}, "emissiveFactor": [1, 0.25, 0],
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
      "pbrMetallicRoughness": {"metallicFactor": 0.75, "baseColorTexture": {"index": 0},
                               "metallicRoughnessTexture": {"index": 1}},
      "normalTexture": {"index": 1, "scale": 0.5,
                        "extensions": {"KHR_texture_transform": {"scale": [4, 4]}}},
      "occlusionTexture": {"index": 1, "texCoord": 1, "strength": 0.25},
      "emissiveTexture": {"index": 0}}],
    "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
    "samplers": [{"magFilter": 9728, "minFilter": 9984}],
    "images": [{"uri": "a.png"}, {"uri": "b.png"}]})");
  draft.root["nodes"][0]["extras"] = json::parse(kOddExtras);
  const int along_z = draft.add(3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
  const json attributes{{"NORMAL", along_z},
                        {"TANGENT", draft.add(4, {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1})},
                        {"TEXCOORD_0", draft.add(2, {0, 0, 1, 0, 0, 1})},
                        {"TEXCOORD_1", draft.add(2, {0, 0, 0.5, 0, 0, 0.5})}};
  draft.primitive()["attributes"].update(attributes);
  draft.primitive()["targets"] = {{{"POSITION", along_z}}, {{"TANGENT", along_z}}};
  return draft;
}

Exported exported_as(const Skeleton& skeleton, const char* extension) {
  return export_rig(skeleton, skeleton.rest_pose, {.extension = extension});
}

json json_of_glb(const Exported& exported) {
  const std::string& glb = exported.files.back().bytes;
  std::array<std::uint32_t, 4> header{};
  std::memcpy(header.data(), glb.data(), sizeof header);
  EXPECT_EQ(header[2], glb.size());
  EXPECT_EQ(header[3] % 4, 0);
  return json::parse(glb.substr(20, header[3]));
}

void expect_whole_material(const Material& material, const Primitive& triangles) {
  EXPECT_EQ(material.metallic, 0.75);
  EXPECT_EQ(material.roughness, 1);
  EXPECT_EQ(material.normal_scale, 0.5);
  EXPECT_EQ(material.occlusion_strength, 0.25);
  EXPECT_EQ(material.emissive_strength, 4);
  EXPECT_NEAR(material.emissive_srgb.y(), 0.5371, 1e-4);
  EXPECT_EQ(material.texture.sampler, (TextureSampler{.mag_filter = Filter::kNearest,
                                                      .min_filter = Filter::kNearest,
                                                      .mipmaps = Mipmaps::kNearest}));
  EXPECT_EQ(material.normal_texture.sampler, TextureSampler{});

  const auto expect = [&](const Texture& texture, const char* image, float width_in_image) {
    ASSERT_TRUE(texture.image.data);
    EXPECT_THAT(texture.image.data->bytes, testing::EndsWith(image));
    const unsigned set = triangles.uv_set(texture.uv_set);
    EXPECT_EQ((set == 0 ? triangles.uvs : triangles.more_uvs[set - 1]).at(2), width_in_image);
  };
  expect(material.texture, "first", 1);
  expect(material.metallic_roughness_texture, "second", 1);
  expect(material.normal_texture, "second", 4);
  expect(material.occlusion_texture, "second", 0.5);
  expect(material.emissive_texture, "first", 1);
}

void expect_everything(const Rig& rig) {
  const Node& node = rig.graph.nodes.at(0);
  const auto& mesh = std::get<MeshShape>(node.shapes.at(0).geometry);
  const Primitive& triangles = mesh.asset.data->primitives.at(0);
  expect_whole_material(rig.materials.at(0), triangles);
  EXPECT_THAT(triangles.tangents, ElementsAre(0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1));
  EXPECT_EQ(triangles.morph_targets.at(1).tangents.at(2), 1);
  EXPECT_EQ(mesh.name, "face");
  EXPECT_THAT(mesh.morph_names, ElementsAre("smile", "blink"));
  EXPECT_EQ(rig.copyright, "© Someone");
  EXPECT_EQ(node.extras, json::parse(kOddExtras).dump());
  EXPECT_THAT((std::vector{rig.extras, rig.asset_extras, rig.scene_extras, mesh.extras,
                           triangles.extras, rig.materials.at(0).extras}),
              ElementsAre(R"(["top"])", R"({"author":"someone"})", "3", R"({"lod":2})",
                          R"({"id":1})", R"({"tag":"skin"})"));
}

TEST(GltfLooks, EverythingSurvivesLoadingAndBothExports) {
  const Loaded scene = gltf_with_everything().load(png_files());
  EXPECT_THAT(scene.warnings, IsEmpty());
  EXPECT_THAT(scene.rounds, ElementsAre(ElementsAre("a.png", "b.png", "data.bin")));
  expect_everything(*scene.skeleton.rig);
  for (const char* extension : {".glb", ".rig"}) {
    SCOPED_TRACE(extension);
    const Exported exported = exported_as(scene.skeleton, extension);
    EXPECT_THAT(exported.warnings, IsEmpty());
    expect_everything(*load_back(exported).skeleton.rig);
  }
}

TEST(GltfLooks, EverythingSurvivesStorage) {
  Rig rig = *gltf_with_everything().load(png_files()).skeleton.rig;
  const wire::Blobs blobs = wire::seal(rig);
  Rig stored = wire::decode_structure(wire::encode_structure(rig));
  wire::AssetCache().attach(stored, [&](const std::string& hash) { return blobs.at(hash); });
  expect_everything(stored);
}

TEST(GltfLooks, AnExportPutsThingsWhereOtherProgramsLook) {
  const json root =
      json_of_glb(exported_as(gltf_with_everything().load(png_files()).skeleton, ".glb"));
  EXPECT_EQ(root["asset"]["copyright"], "© Someone");
  EXPECT_EQ(root["nodes"][0]["extras"].dump(), json::parse(kOddExtras).dump());
  EXPECT_EQ(root["meshes"][0]["extras"], R"({"targetNames": ["smile", "blink"], "lod": 2})"_json);
  EXPECT_EQ(root["extensionsUsed"], json::array({"KHR_materials_emissive_strength"}));
  EXPECT_EQ(root["samplers"][0]["minFilter"], 9984);
  EXPECT_EQ(root["images"].size(), 2);
}

TEST(GltfLooks, UnlitSurvives) {
  GltfDraft draft = gltf_triangle(R"({"nodes": [{"mesh": 0}],
    "extensionsUsed": ["KHR_materials_unlit"], "extensionsRequired": ["KHR_materials_unlit"],
    "materials": [{"extensions": {"KHR_materials_unlit": {}}}]})");
  draft.primitive()["material"] = 0;
  const Loaded scene = draft.load();
  EXPECT_THAT(scene.warnings, IsEmpty());
  for (const char* extension : {".glb", ".rig"}) {
    EXPECT_TRUE(
        load_back(exported_as(scene.skeleton, extension)).skeleton.rig->materials.at(0).unlit);
  }
}

TEST(GltfLooks, AClipWaitsFromZeroUntilItsFirstKey) {
  for (const std::string interpolation : {"LINEAR", "STEP", "CUBICSPLINE"}) {
    GltfDraft draft(R"({"nodes": [{"name": "n"}]})");
    const int keys = interpolation == "CUBICSPLINE"
                         ? draft.add(3, {9, 9, 9, 1, 0, 0, 4, 0, 0, 0, 8, 0, 5, 0, 0, 9, 9, 9})
                         : draft.add(3, {1, 0, 0, 5, 0, 0});
    draft.animate(0, "translation", keys, interpolation.c_str());
    const Loaded scene = draft.load();
    const Loaded copy{load_back(exported_as(scene.skeleton, ".glb")).skeleton};
    for (const Loaded* each : {&scene, &copy}) {
      const Motion& motion = *each->skeleton.clips.at(0).source->motion.data;
      EXPECT_THAT(motion.tracks.at(0).times_s, ElementsAre(0, 1, 3)) << interpolation;
      EXPECT_THAT(each->position("n", each->sample("0", 0.6)), is_at(1, 0, 0)) << interpolation;
    }
  }
}

TEST(GltfLooks, APointerToANodesTransformIsPlayedAndAnyOtherIsWarnedOf) {
  GltfDraft draft(R"({"nodes": [{"name": "n"}], "extensionsUsed": ["KHR_animation_pointer"]})");
  draft.animate(0, "translation", draft.add(3, {0, 0, 0, 4, 0, 0}));
  json& target = draft.root["animations"][0]["channels"][0]["target"];
  target = {{"path", "pointer"}};
  json& pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
  pointer = "/nodes/0/translation";
  const Loaded scene = draft.load();
  EXPECT_THAT(scene.position("n", scene.sample("0", 2)), is_at(2, 0, 0));
  EXPECT_THAT(scene.warnings, IsEmpty());
  for (const char* other : {"/materials/0/emissiveFactor", "/nodes/0/weights/1", "/nodes/0"}) {
    pointer = other;
    EXPECT_THAT(draft.load().warnings, ElementsAre(HasSubstr("animation"))) << other;
  }
}

TEST(GltfLooks, WhatIsLeftOutIsNamed) {
  GltfDraft draft = gltf_triangle(R"({"scenes": [{"nodes": [0]}, {"name": "night", "nodes": [1]}],
    "nodes": [{"mesh": 0, "camera": 0}, {"name": "moon"}],
    "cameras": [{"name": "eye", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
    "extensionsUsed": ["KHR_materials_clearcoat", "KHR_texture_transform"]})");
  draft.primitive()["attributes"]["_HEAT"] = 0;
  draft.primitive()["attributes"]["TANGENT"] = 0;
  draft.primitive()["targets"][0]["COLOR_0"] = 0;
  draft.animate(0, "scale", draft.add(3, {1, 1, 1, 2, 2, 2}));
  draft.root["animations"][0].update({{"name", "grow"}, {"extras", {{"loop", true}}}});
  EXPECT_THAT(draft.load().warnings,
              testing::UnorderedElementsAre(
                  "file 'a.gltf': cameras are left out: 'eye'",
                  "file 'a.gltf': extensions are left out: 'KHR_materials_clearcoat'",
                  "file 'a.gltf': other scenes are left out: 'night'",
                  "file 'a.gltf': nodes outside the scene are left out: 'moon'",
                  "file 'a.gltf': vertex attributes are left out: 'TANGENT', '_HEAT'",
                  "file 'a.gltf': attributes of morph targets are left out: 'COLOR_0'",
                  "file 'a.gltf': the extras of animations are left out: 'grow'"));
}

TEST(GltfLooks, ATangentThatIsNotANumberDoesNotCostTheFile) {
  GltfDraft draft = gltf_with_everything();
  const int tangents = draft.add(4, std::vector(12, std::numeric_limits<float>::quiet_NaN()));
  draft.primitive()["attributes"]["TANGENT"] = tangents;
  EXPECT_THAT(draft.load(png_files()).primitive("n").tangents, testing::Each(0));
}

TEST(GltfLooks, AnExportWarnsOfExtrasAndMaterialsThatItLeavesOut) {
  Rig rig{.materials = {{.name = "spare"}}};
  rig.graph.nodes = {
      {.name = "broken", .extras = "{not JSON"},
      {.name = "deep", .extras = std::string(99'999, '[') + std::string(99'999, ']')}};
  const Exported exported = exported_as(compile(rig), ".glb");
  EXPECT_THAT(exported.warnings, Contains(HasSubstr("are left out: 'broken', 'deep'")));
  EXPECT_THAT(exported.warnings, Contains(HasSubstr("nothing shows are left out: 'spare'")));
  EXPECT_EQ(load_back(exported).skeleton.nodes.back().source->extras, "");
}

TEST(GltfLooks, ARigTakesTheCopyrightsAndMapsOfItsPartsAndMeshes) {
  GltfDraft draft = gltf_with_everything();
  Files files = png_files();
  files["data.bin"] = draft.data;
  files["part.gltf"] = files["twin.gltf"] = draft.root.dump();
  draft.root["asset"]["copyright"] = "© Another";
  files["mesh.gltf"] = draft.root.dump();
  const Loaded scene = load("a.rig", R"(copyright: "Mine"
    parts { name: "p" file: "part.gltf" } parts { name: "q" file: "twin.gltf" }
    nodes { name: "a" part: "p" } nodes { name: "b" shapes { mesh { file: "mesh.gltf" } } })",
                            files);
  EXPECT_EQ(scene.skeleton.rig->copyright, "Mine\n© Someone\n© Another");
  EXPECT_THAT(scene.warnings, Contains(HasSubstr("'part.gltf': as a part, it loses the extras")));
  expect_whole_material(scene.material(scene.mesh("b").materials.at(0)), scene.primitive("b"));
}

}  // namespace
}  // namespace rigcast::formats
