#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <stb_image.h>
#include <webp/encode.h>

#include "common/humanoid/body/recognise.h"
#include "tests/unit/common/formats/gltf_draft.h"
#include "tests/unit/common/formats/posed_vertices.h"

namespace rigcast::formats {
namespace {

using nlohmann::json;
using ::testing::UnorderedElementsAre;

int add_gltf_bytes(GltfDraft& draft, std::string_view bytes) {
  return draft.add(1, std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
}

// A triangle whose corners have texture coordinates in normalised bytes.
std::string draco_triangle(draco::MeshEncoderMethod method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<float, 9> at{0, 0, 0, 2, 0, 0, 0, 2, 0};
  const std::array<std::uint8_t, 2> uv{255, 51};
  const draco::FaceIndex face(0);
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32), face,
      at.data(), &at[3], &at[6]);
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::GENERIC, 2, draco::DT_UINT8), face, uv.data(),
      uv.data(), uv.data());
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
  draco::EncoderBuffer buffer;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
  return {buffer.data(), buffer.size()};
}

Loaded load_draco(std::string_view compressed) {
  GltfDraft draft(R"({"nodes": [{"name": "n", "mesh": 0}],
    "extensionsRequired": ["KHR_draco_mesh_compression"],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 1, "TEXCOORD_0": 2}, "indices": 3,
      "extensions": {"KHR_draco_mesh_compression":
        {"bufferView": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}}}]}]})");
  add_gltf_bytes(draft, compressed);
  for (const char* accessor :
       {R"({"componentType": 5126, "count": 3, "type": "VEC3"})",
        R"({"componentType": 5121, "count": 3, "type": "VEC2", "normalized": true})",
        R"({"componentType": 5123, "count": 3, "type": "SCALAR"})"}) {
    draft.root["accessors"].push_back(json::parse(accessor));
  }
  return draft.load();
}

TEST(GltfCompression, DracoIsDecoded) {
  for (const auto method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    const Loaded model = load_draco(draco_triangle(method));
    EXPECT_THAT(posed_vertices(model),
                UnorderedElementsAre(is_at(0, 0, 0), is_at(2, 0, 0), is_at(0, 2, 0)));
    EXPECT_THAT(model.primitive("n").uvs, ElementsAre(1, 0.2F, 1, 0.2F, 1, 0.2F));
    EXPECT_EQ(model.primitive("n").indices.size(), 3);
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(GltfCompression, DamagedOrVastDracoIsRefused) {
  std::string bytes = draco_triangle(draco::MESH_SEQUENTIAL_ENCODING);
  EXPECT_REFUSED(load_draco(bytes.substr(0, 20)), "mesh '0': its Draco data is damaged");
  EXPECT_REFUSED(load_draco("DRAGON"), "its Draco data is damaged");
  constexpr std::size_t kFaceCountAt = 11;
  EXPECT_REFUSED(load_draco(bytes.replace(kFaceCountAt, 1, "\xFF\xFF\xFF\x07")), "would expand");
}

// Moves the content of an accessor's view into EXT_meshopt_compression.
void compress_gltf_view(GltfDraft& draft, int view, std::string_view compressed, json extension) {
  extension.update(draft.root["bufferViews"][add_gltf_bytes(draft, compressed)]);
  draft.root["bufferViews"][view]["buffer"] = 1;
  draft.root["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = extension;
  draft.root["buffers"][1] = {{"byteLength", 1000}};
  draft.root["extensionsRequired"] = {"EXT_meshopt_compression"};
}

GltfDraft meshopt_triangle() {
  GltfDraft draft = gltf_triangle();
  std::string bytes(1000, '\0');
  auto* const out = reinterpret_cast<unsigned char*>(bytes.data());
  // The filter's numbers are a 24-bit mantissa times 2 to the power of the top byte.
  const std::array<std::uint32_t, 9> at{0, 0, 0, 0x0100'0003, 0, 0, 0, 0xFF00'0001, 0};
  std::size_t size = meshopt_encodeVertexBuffer(out, bytes.size(), at.data(), 3, 12);
  compress_gltf_view(
      draft, 0, bytes.substr(0, size),
      {{"count", 3}, {"byteStride", 12}, {"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}});

  const std::array<unsigned, 3> corners{0, 1, 2};
  const int indices = draft.add(1, {0, 0, 0});
  draft.root["accessors"][indices]["componentType"] = 5125;
  draft.primitive()["indices"] = indices;
  size = meshopt_encodeIndexBuffer(out, bytes.size(), corners.data(), 3);
  compress_gltf_view(draft, indices, bytes.substr(0, size),
                     {{"count", 3}, {"byteStride", 4}, {"mode", "TRIANGLES"}});
  return draft;
}

TEST(GltfCompression, MeshoptIsDecodedWithoutItsFallback) {
  GltfDraft draft = meshopt_triangle();
  draft.root["buffers"][1]["uri"] = "fallback.bin";
  const Loaded model = draft.load();
  EXPECT_THAT(model.primitive("n").positions, ElementsAre(0, 0, 0, 6, 0, 0, 0, 0.5, 0));
  EXPECT_THAT(model.primitive("n").indices, ElementsAre(0, 1, 2));
  EXPECT_THAT(model.rounds, ElementsAre(ElementsAre("data.bin")));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(GltfCompression, FaultyOrVastMeshoptIsRefused) {
  const auto with = [](const char* key, const json& value) {
    GltfDraft draft = meshopt_triangle();
    draft.root["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][key] = value;
    return draft.load();
  };
  EXPECT_REFUSED(with("count", 10'000'000), "would expand more than 1000 times");
  EXPECT_REFUSED(with("count", 4'000'000'000), "beyond the limit of 256 MiB");
  EXPECT_REFUSED(with("count", -3), "'count' must be a whole number");
  EXPECT_REFUSED(with("byteStride", 13), "elements of 13 bytes");
  EXPECT_REFUSED(with("filter", "QUATERNION"), "with filter 'QUATERNION'");
  EXPECT_REFUSED(with("byteLength", 10), "buffer view '0': its EXT_meshopt_compression data is");
  EXPECT_REFUSED(with("byteOffset", 5000), "past the end of its buffer");

  GltfDraft draft = gltf_triangle();
  draft.root["accessors"][0].erase("bufferView");
  draft.root["accessors"][0]["count"] = 20'000'000;
  EXPECT_REFUSED(draft.load(), "elements have no data");
  draft.root["extensionsRequired"] = {"KHR_meshopt_compression"};
  EXPECT_REFUSED(draft.load(), "compress it with EXT_meshopt_compression or Draco instead");
}

TEST(GltfCompression, QuantisedPositionsAreScaledByTheirNode) {
  GltfDraft draft(R"({"nodes": [{"name": "n", "mesh": 0, "scale": [2, 2, 2]}],
    "extensionsRequired": ["KHR_mesh_quantization"]})");
  draft.primitive()["attributes"]["POSITION"] =
      draft.add<std::int8_t>(4, {127, 0, 0, 9, 0, -127, 0, 9, 0, 0, -128, 9});
  draft.root["accessors"][0].update({{"componentType", 5120}, {"type", "VEC3"}});
  draft.root["bufferViews"][0]["byteStride"] = 4;
  EXPECT_THAT(posed_vertices(draft.load()).at(1), is_at(0, -254, 0));
  draft.root["accessors"][0]["normalized"] = true;
  EXPECT_THAT(posed_vertices(draft.load()),
              ElementsAre(is_at(2, 0, 0), is_at(0, -2, 0), is_at(0, 0, -2)));
}

std::string webp_of_pixel(const std::array<std::uint8_t, 4>& rgba) {
  std::uint8_t* encoded = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(rgba.data(), 1, 1, 4, &encoded);
  std::string bytes(reinterpret_cast<const char*>(encoded), size);
  WebPFree(encoded);
  return bytes;
}

GltfDraft gltf_with_webp() {
  return gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0}],
    "extensionsRequired": ["EXT_texture_webp"], "images": [{"uri": "a.webp"}],
    "materials": [{"name": "m", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}]})");
}

TEST(GltfImages, WebpBecomesPng) {
  const auto pixel_of = [](const Loaded& model) {
    const std::string& png = model.material("m").texture.image.data->bytes;
    EXPECT_THAT(png, testing::StartsWith("\x89PNG"));
    int side = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()),
                              static_cast<int>(png.size()), &side, &side, nullptr, 4),
        stbi_image_free);
    return std::vector<int>(pixels.get(), pixels.get() + 4);
  };
  const std::string webp = webp_of_pixel({10, 20, 30, 128});
  GltfDraft draft = gltf_with_webp();
  const Loaded beside = draft.load({{"a.webp", webp}});
  EXPECT_THAT(pixel_of(beside), ElementsAre(10, 20, 30, 128));
  EXPECT_EQ(beside.rounds.size(), 1);
  draft.root["images"][0] = {{"bufferView", add_gltf_bytes(draft, webp)}};
  EXPECT_THAT(pixel_of(draft.load()), ElementsAre(10, 20, 30, 128));
  draft.root["images"][0] = {{"uri", "data:image/webp;base64,cGl4ZWxz"}};
  EXPECT_EQ(draft.load().material("m").texture.image.data->bytes, "pixels");
}

TEST(GltfImages, OneThatCannotBeDecodedCostsOnlyItself) {
  GltfDraft draft = gltf_with_webp();
  const auto warning = [&](const std::string& bytes) {
    const Loaded model = draft.load({{"a.webp", bytes}});
    EXPECT_EQ(model.primitive("n").vertex_count(), 3);
    EXPECT_FALSE(model.material("m").texture.image.data);
    return model.warnings.at(0);
  };
  std::string webp = webp_of_pixel({1, 2, 3, 4});
  EXPECT_EQ(warning(webp.substr(0, 22)),
            "file 'a.gltf': image 0 is left out: it cannot be decoded");
  constexpr std::size_t kSidesAt = 21;
  EXPECT_THAT(warning(webp.replace(kSidesAt, 4, "\xFE\xFF\xFF\x0F")), HasSubstr("16383 by 16384"));
  EXPECT_THAT(warning("\xABKTX 20"), HasSubstr("it is KTX2"));
  for (const char* image : {"{}", R"({"bufferView": 9})", R"({"uri": "data:image/png;base64,"})"}) {
    draft.root["images"][0] = json::parse(image);
    EXPECT_THAT(warning(""), HasSubstr("image 0 is left out"));
  }
  draft.root["extensionsRequired"] = {"KHR_texture_basisu"};
  draft.root["textures"][0] =
      json::parse(R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})");
  EXPECT_THAT(warning(""), HasSubstr("KTX2 is not read"));
}

TEST(GltfShading, CamerasLightsAndShadingNeverStopALoad) {
  const GltfDraft draft = gltf_triangle(R"({"cameras": [{"name": "eye", "type": "fisheye"}],
    "nodes": [{"name": "n", "mesh": 0, "extensions": {"KHR_lights_punctual": {}}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot"}]}},
    "extensionsRequired": ["KHR_lights_punctual", "ACME_materials_fur"]})");
  EXPECT_THAT(draft.load().warnings,
              ElementsAre(HasSubstr("cameras are left out: 'eye'"),
                          HasSubstr("left out: 'ACME_materials_fur', 'KHR_lights_punctual'")));
}

TEST(GltfShading, ASpecularGlossinessMaterialShowsItsDiffuseColour) {
  const GltfDraft draft = gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0}],
    "extensionsRequired": ["KHR_materials_pbrSpecularGlossiness"],
    "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
    "materials": [{"name": "m", "extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor": [1, 0, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.75}}}]})");
  const Loaded model = draft.load({{"a.png", "pixels"}});
  EXPECT_EQ(model.material("m").color_srgb, Eigen::Vector4d(1, 0, 0, 1));
  EXPECT_EQ(model.material("m").texture.image.data->bytes, "pixels");
  EXPECT_EQ(model.material("m").metallic, 0);
  EXPECT_EQ(model.material("m").roughness, 0.25);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("lose the specular")));
}

TEST(GltfInstancing, EachInstanceIsAShapeWithinItsNode) {
  GltfDraft draft = gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0, "translation": [0, 0, 1]}],
    "extensionsRequired": ["EXT_mesh_gpu_instancing"]})");
  json& attributes = draft.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  attributes["TRANSLATION"] = draft.add(3, {0, 0, 0, 5, 0, 0});
  attributes["ROTATION"] = draft.add(4, {0, 0, 0, 1, 0, 0, 1, 1});
  attributes["SCALE"] = draft.add(3, {1, 1, 1, 3, 1, 1});
  const Loaded model = draft.load();
  EXPECT_THAT(posed_vertices(model), ElementsAre(is_at(0, 0, 1), is_at(1, 0, 1), is_at(0, 1, 1),
                                                 is_at(5, 0, 1), is_at(5, 3, 1), is_at(4, 0, 1)));
  EXPECT_EQ(model.mesh("n", 0).asset.data, model.mesh("n", 1).asset.data);

  attributes["SCALE"] = draft.add(3, {1, 1, 1});
  EXPECT_REFUSED(draft.load(), "SCALE has 1 elements for 2 instances");
  draft.root["accessors"][attributes["ROTATION"].get<int>()]["count"] = 2'000'000;
  EXPECT_REFUSED(draft.load(), "more than the limit of 1000000 shapes");
}

// A body whose nodes have no names. `bones` gets the node of each of VRM's bones.
json vrm_body(std::map<std::string, int>& bones) {
  json root = {{"asset", {{"version", "2.0"}}}, {"nodes", json::array()}};
  const auto add = [&](const std::string& bone, const std::string& parent, double x, double y) {
    bones[bone] = static_cast<int>(root["nodes"].size());
    root["nodes"].push_back({{"translation", {x, y, 0}}});
    if (!parent.empty()) root["nodes"][bones.at(parent)]["children"].push_back(bones[bone]);
  };
  add("hips", "", 0, 1);
  add("chest", "hips", 0, 0.3);
  add("head", "chest", 0, 0.3);
  for (const std::string side : {"left", "right"}) {
    const double out = side == "left" ? 1 : -1;
    add(side + "UpperArm", "chest", 0.2 * out, 0.15);
    add(side + "LowerArm", side + "UpperArm", 0.3 * out, 0);
    add(side + "Hand", side + "LowerArm", 0.25 * out, 0);
    add(side + "UpperLeg", "hips", 0.1 * out, -0.05);
    add(side + "LowerLeg", side + "UpperLeg", 0, -0.45);
    add(side + "Foot", side + "LowerLeg", 0, -0.45);
  }
  return root;
}

TEST(Vrm, BothVersionsBringTheirBoneMaps) {
  std::map<std::string, int> bones;
  json old_style = vrm_body(bones);
  json new_style = old_style;
  for (const auto& [bone, node] : bones) {
    old_style["extensions"]["VRM"]["humanoid"]["humanBones"].push_back(
        {{"bone", bone}, {"node", node}});
    new_style["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][bone]["node"] = node;
  }
  old_style["extensions"]["VRM"]["meta"]["author"] = "Ann";
  new_style["extensions"]["VRMC_vrm"]["meta"]["authors"] = {"Ann"};
  for (const json& root : {old_style, new_style}) {
    const Loaded model = load("a.vrm", root.dump());
    const humanoid::Recognition found = humanoid::recognise(model.skeleton);
    ASSERT_EQ(found.evidence, humanoid::Evidence::kCorrections);
    const int hand = found.body->map[{humanoid::Part::kHand, humanoid::Side::kRight}];
    EXPECT_EQ(model.skeleton.nodes[hand].name, "node_" + std::to_string(bones["rightHand"]));
    EXPECT_EQ(model.skeleton.rig->bones.size(), bones.size());
    EXPECT_EQ(model.skeleton.rig->copyright, "Ann");
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(Vrm, AMapThatMakesNoBodyDoesNotCostTheLoad) {
  std::map<std::string, int> bones;
  json root = vrm_body(bones);
  json& listed = root["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"];
  for (const auto& [bone, node] : bones) listed[bone]["node"] = node;
  listed["leftToes"]["node"] = bones["head"];
  const Loaded limbs = load("a.vrm", root.dump());
  EXPECT_EQ(limbs.skeleton.rig->bones.size(), 12);
  EXPECT_THAT(limbs.warnings, ElementsAre(HasSubstr("left out, apart from the limbs: head")));

  listed["leftHand"]["node"] = bones["rightFoot"];
  const Loaded none = load("a.vrm", root.dump());
  EXPECT_THAT(none.skeleton.rig->bones, IsEmpty());
  EXPECT_THAT(none.warnings, ElementsAre(HasSubstr("its VRM bone map is left out: left_hand")));
  listed = "nonsense";
  EXPECT_THAT(load("a.vrm", root.dump()).warnings, ElementsAre(HasSubstr("names no limbs")));
}

TEST(GltfShading, ABadIndexCostsOnlyItsTexture) {
  const GltfDraft draft =
      gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0}], "textures": [{"source": 7}],
    "materials": [{"name": "m", "normalTexture": {"index": 3},
                   "emissiveTexture": {"index": 0}}]})");
  EXPECT_THAT(draft.load().warnings,
              ::testing::IsSupersetOf({HasSubstr("texture 3 is left out: there is no texture 3"),
                                       HasSubstr("texture 0 is left out: there is no image 7")}));
}

TEST(GltfShading, BlendingLightMapsAndOutlinesMayBeRequired) {
  for (const char* extension : {"KHR_blend", "MOZ_lightmap", "CESIUM_primitive_outline"}) {
    GltfDraft draft = gltf_triangle();
    draft.root["extensionsRequired"].push_back(extension);
    EXPECT_THAT(draft.load().warnings, ElementsAre(HasSubstr(extension)));
  }
}

}  // namespace
}  // namespace rigcast::formats
