#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "tests/support/paths.h"
#include "tests/unit/common/formats/gltf_draft.h"

namespace rigcast::formats {
namespace {

using nlohmann::json;

TEST(Gltf, RepeatedAndAbsentNamesAreBoundByIndex) {
  GltfDraft draft(R"({"nodes": [{"name": "Bone"}, {"name": "Bone"}, {}, {"name": "node_2"}]})");
  draft.animate(1, "translation", draft.add(3, {0, 0, 0, 4, 0, 0}));
  const Loaded scene = draft.load();
  EXPECT_THAT(scene.node_names(), ElementsAre("Bone", "Bone_1", "node_2_2", "node_2"));
  EXPECT_THAT(scene.position("Bone", scene.sample("0", 2)), is_at(0, 0, 0));
  EXPECT_THAT(scene.position("Bone_1", scene.sample("0", 2)), is_at(2, 0, 0));
  EXPECT_EQ(scene.skeleton.rig->up_axis, UpAxis::kY);
}

TEST(Gltf, ShearIsKeptAndQuaternionsAreNormalised) {
  const Loaded scene = GltfDraft(R"({"nodes": [{"scale": [2, 1, 1], "children": [1]},
                                               {"rotation": [0, 0, 0.383, 0.924]}]})")
                           .load();
  const double angle = 2 * std::atan2(0.383, 0.924);
  EXPECT_THAT(scene.world("node_1") * Eigen::Vector3d(1, 0, 0),
              is_at(2 * std::cos(angle), std::sin(angle), 0));
  EXPECT_THAT(scene.world("node_1") * Eigen::Vector3d(0, 1, 0),
              is_at(-2 * std::sin(angle), std::cos(angle), 0));
}

TEST(Gltf, MatrixBecomesTheJointsValuesUnlessItShears) {
  const Loaded scene = GltfDraft(R"({"nodes": [
    {"matrix": [2,0,0,0, 0,3,0,0, 0,0,4,0, 5,6,7,1]},
    {"matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}]})")
                           .load();
  EXPECT_THAT(scene.joint("node_0").rest,
              Pointwise(DoubleNear(1e-12), std::vector<double>{5, 6, 7, 0, 0, 0, 1, 2, 3, 4}));
  EXPECT_THAT(scene.world("node_1") * Eigen::Vector3d(0, 1, 0), is_at(1, 1, 0));
}

TEST(Gltf, OnlyTheDefaultSceneIsRead) {
  GltfDraft draft(R"({"nodes": [{}, {}], "scenes": [{"nodes": [0]}, {"nodes": [1]}]})");
  EXPECT_THAT(draft.load().node_names(), ElementsAre("node_0"));
  draft.root["scene"] = 1;
  EXPECT_THAT(draft.load().node_names(), ElementsAre("node_1"));
}

TEST(Gltf, IndicesMayBeWrittenWithAPoint) {
  GltfDraft draft = gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0.0}]})");
  draft.root["buffers"][0]["byteLength"] = 36.0;
  EXPECT_EQ(draft.load().primitive("n").vertex_count(), 3);
  draft.root["nodes"][0]["mesh"] = "0";
  EXPECT_REFUSED(draft.load(), "'mesh' must be an index");
}

TEST(Gltf, ControlCharactersInANameAreReplacedWithAWarning) {
  const Loaded scene = GltfDraft(R"({"nodes": [{"name": "a\tb"}]})").load();
  EXPECT_THAT(scene.node_names(), ElementsAre("a?b"));
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("control characters")));
}

TEST(Gltf, DataUris) {
  GltfDraft draft = gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0}],
    "materials": [{"name": "m", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,cGl4ZWxz"}]})");
  draft.root["buffers"][0]["uri"] =
      "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
  const Loaded scene = draft.load();
  EXPECT_THAT(scene.rounds, IsEmpty());
  EXPECT_THAT(scene.primitive("n").positions, ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0));
  EXPECT_EQ(scene.material("m").texture.image.data->bytes, "pixels");
}

TEST(Gltf, BinaryContainer) {
  GltfDraft draft = gltf_triangle();
  draft.root["buffers"][0].erase("uri");
  const auto word = [](std::size_t value) {
    const auto narrow = static_cast<std::uint32_t>(value);
    return std::string(reinterpret_cast<const char*>(&narrow), 4);
  };
  const std::string text = draft.root.dump();
  const std::string chunks = word(text.size()) + "JSON" + text + word(draft.data.size()) +
                             std::string("BIN\0", 4) + draft.data;
  const std::string glb = "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  EXPECT_EQ(load("a.glb", glb).primitive("n").positions.at(3), 1);
  EXPECT_REFUSED(load("a.glb", glb.substr(0, glb.size() - 1)), "cut short");
}

TEST(Gltf, BuffersAndImagesAreAskedForInOneRound) {
  GltfDraft draft = gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0}],
    "materials": [{"name": "m", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 1}], "images": [{"uri": "normals.png"}, {"uri": "./maps/a%20b+c.png"}]})");
  draft.root["buffers"].push_back({{"uri", "more.bin"}, {"byteLength", 2}});
  const Loaded scene = draft.load({{"more.bin", "longer than it says"}});
  EXPECT_THAT(scene.rounds, ElementsAre(ElementsAre("data.bin", "maps/a b+c.png", "more.bin")));
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("texture 'maps/a b+c.png' was not found")));
  EXPECT_REFUSED(draft.load(), "buffer 'more.bin' was not found; tried /nowhere/more.bin");
  EXPECT_REFUSED(draft.load({{"more.bin", "1"}}), "has 1 bytes, but its byteLength is 2");
}

TEST(Gltf, OptionalExtensionsLoadAndRequiredOnesAreNamed) {
  GltfDraft draft(R"({"nodes": [{"extensions": {"ACME_glow": {"a": 1}}}],
    "extensionsUsed": ["ACME_glow", "KHR_animation_pointer"],
    "animations": [{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]})");
  EXPECT_EQ(draft.load().node_names().size(), 1);
  draft.root["extensionsRequired"] = {"ACME_glow"};
  EXPECT_REFUSED(draft.load(), "requires the extension 'ACME_glow'");
}

TEST(Gltf, MaterialsAndTextureCoordinates) {
  GltfDraft draft = gltf_triangle(R"({"nodes": [{"name": "n", "mesh": 0}],
    "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {
      "baseColorFactor": [0.21404114, 0, 1, 0.5], "baseColorTexture": {"index": 0, "texCoord": 1,
        "extensions": {"KHR_texture_transform":
          {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5]}}}}}],
    "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071}],
    "images": [{"uri": "a.png"}]})");
  draft.primitive()["material"] = 0;
  const int uvs = draft.add<std::uint8_t>(2, {0, 0, 255, 0, 0, 255});
  draft.root["accessors"][uvs]["normalized"] = true;
  draft.primitive()["attributes"]["TEXCOORD_1"] = uvs;
  const Loaded scene = draft.load({{"a.png", "pixels"}});
  const Material& material = scene.material(scene.mesh("n").materials.at(0));
  EXPECT_THAT(material.color_srgb.head<3>().eval(), is_at(0.5, 0, 1));
  EXPECT_EQ(material.color_srgb.w(), 0.5);
  EXPECT_EQ(material.alpha_mode, AlphaMode::kMask);
  EXPECT_EQ(material.texture.sampler.wrap_u, Wrap::kClamp);
  EXPECT_TRUE(material.cull_back_faces);
  // The lower left quarter of the image, turned by a quarter.
  EXPECT_THAT(scene.primitive("n").uvs,
              Pointwise(FloatNear(1e-6), std::vector<float>{0, 1, 0, 0.5, 0.5, 1}));
}

TEST(Gltf, StripsFansAndLines) {
  GltfDraft draft = gltf_triangle();
  draft.primitive()["attributes"]["POSITION"] = draft.add(3, std::vector<float>(12));
  draft.primitive()["mode"] = 5;
  EXPECT_THAT(draft.load().primitive("n").indices, ElementsAre(0, 1, 2, 1, 3, 2));
  draft.primitive()["mode"] = 6;
  EXPECT_THAT(draft.load().primitive("n").indices, ElementsAre(1, 2, 0, 2, 3, 0));
  draft.primitive()["mode"] = 1;
  EXPECT_THAT(draft.load().warnings, ElementsAre(HasSubstr("points and lines are left out")));
}

TEST(Gltf, SparseMorphTargetWithAnimatedWeight) {
  GltfDraft draft = gltf_triangle();
  const int where = draft.add<std::uint8_t>(1, {2});
  const int what = draft.add(3, {0, 0, 7});
  draft.animate(0, "weights", draft.add(1, {0, 1}));
  draft.primitive()["targets"][0]["POSITION"] = draft.root["accessors"].size();
  json sparse = json::parse(R"({"type": "VEC3", "componentType": 5126, "count": 3,
                                "sparse": {"count": 1, "indices": {"componentType": 5121}}})");
  sparse["sparse"]["indices"]["bufferView"] = where;
  sparse["sparse"]["values"]["bufferView"] = what;
  draft.root["accessors"].push_back(sparse);
  draft.root["meshes"][0]["weights"] = {0.25};
  const Loaded scene = draft.load();
  EXPECT_THAT(scene.primitive("n").morph_targets.at(0).positions,
              ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 7));
  EXPECT_EQ(scene.skeleton.rest_pose.at(10), 0.25);
  EXPECT_EQ(scene.sample("0", 2.5).at(10), 0.75);
}

TEST(Gltf, StepAndCubicKeys) {
  GltfDraft draft(R"({"nodes": [{}, {}]})");
  draft.animate(0, "translation", draft.add(3, {1, 0, 0, 5, 0, 0}), "STEP");
  draft.animate(1, "translation",
                draft.add(3, {9, 9, 9, 0, 0, 0, 4, 0, 0, 0, 8, 0, 0, 0, 2, 9, 9, 9}),
                "CUBICSPLINE");
  const Loaded scene = draft.load();
  EXPECT_THAT(scene.position("node_0", scene.sample("0", 2.9)), is_at(1, 0, 0));
  // Half way: the mean of the values, plus (out - in) * duration / 8.
  EXPECT_THAT(scene.position("node_1", scene.sample("0", 2)), is_at(1, -2, 1));
}

GltfDraft gltf_creature() {
  GltfDraft draft = gltf_triangle(R"({"scenes": [{"nodes": [0]}], "nodes": [
    {"name": "n", "mesh": 0, "skin": 0}, {"name": "root", "children": [2]},
    {"name": "hips", "children": [3]}, {"name": "jaw"}], "skins": [{"joints": [1, 2, 3]}]})");
  draft.primitive()["attributes"]["JOINTS_0"] =
      draft.add<std::uint8_t>(4, {0, 1, 255, 0, 2, 0, 0, 0, 1, 0, 0, 0});
  draft.primitive()["attributes"]["WEIGHTS_0"] =
      draft.add(4, {0.49, 0.49, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  return draft;
}

TEST(Gltf, SkinWeightsAreNormalised) {
  const Loaded scene = gltf_creature().load();
  EXPECT_THAT(scene.primitive("n").skin_weights,
              ElementsAre(0.5, 0.5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
  EXPECT_THAT(scene.primitive("n").skin_joints, ElementsAre(0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0));
}

TEST(Gltf, SkinWithTooFewJointsIsRefused) {
  GltfDraft draft = gltf_creature();
  draft.root["skins"][0]["joints"] = {1, 2};
  EXPECT_REFUSED(draft.load(), "skin");
}

TEST(Gltf, MotionRootIsTheTopmostJointThatCarriesTheBodyAndMoves) {
  GltfDraft draft = gltf_creature();
  draft.animate(3, "translation", draft.add(3, {0, 0, 0, 1, 0, 0}));
  draft.animate(1, "translation", draft.add(3, {0, 1, 0, 0, 1, 0}));
  EXPECT_TRUE(draft.load().joint("root").motion_root);
  draft.animate(2, "translation", draft.add(3, {0, 0, 0, 1, 0, 0}));
  const Loaded scene = draft.load();
  EXPECT_FALSE(scene.joint("root").motion_root);
  EXPECT_TRUE(scene.joint("hips").motion_root);
  EXPECT_FALSE(scene.joint("jaw").motion_root);
}

TEST(Gltf, ServesAsAMeshFile) {
  const GltfDraft draft = gltf_triangle(R"({"nodes": [{"mesh": 0, "translation": [0, 0, 3]}]})");
  const Loaded part = load("r.rig", "nodes {name: 'n' shapes {mesh {file: 'm/a.gltf'}}}",
                           {{"m/a.gltf", draft.root.dump()}, {"m/data.bin", draft.data}});
  EXPECT_THAT(part.primitive("n").positions, ElementsAre(0, 0, 3, 1, 0, 3, 0, 1, 3));
}

TEST(Gltf, AUriIsNeverReadFromDisk) {
  const test::TempDir folder;
  const std::string image = folder.write("private.png", "pixels").string();
  const std::string buffer = folder.write("private.bin", "data").string();
  const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  ASSERT_GE(inotify_add_watch(watcher, folder.path().c_str(), IN_OPEN), 0);
  const auto was_opened = [&] {
    std::array<char, 4096> events{};
    return read(watcher, events.data(), events.size()) > 0;
  };

  GltfDraft draft = gltf_triangle();
  draft.root["images"][0]["uri"] = image;
  draft.root["textures"][0]["source"] = 0;
  draft.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
  EXPECT_THAT(draft.load().warnings, ElementsAre(HasSubstr("private.png' was not found")));
  draft.root["buffers"][1] = {{"uri", buffer}, {"byteLength", 4}};
  EXPECT_REFUSED(draft.load(), "private.bin' was not found");
  EXPECT_FALSE(was_opened());

  EXPECT_EQ(test::read_file(image), "pixels");
  EXPECT_TRUE(was_opened()) << "the watch must be able to see a read";
  close(watcher);
}

TEST(Gltf, DamageIsNamed) {
  const auto with = [](const char* pointer, const char* value) {
    GltfDraft draft = gltf_triangle();
    draft.root[json::json_pointer(pointer)] = json::parse(value);
    return draft.load();
  };
  EXPECT_REFUSED(with("/accessors/0/count", "4"), "run past the end of its buffer view");
  EXPECT_REFUSED(with("/accessors/0/count", "4611686018427387904"), "more than a file may hold");
  EXPECT_REFUSED(with("/accessors/0/type", "\"VEC2\""), "2 numbers where 3 are needed");
  EXPECT_REFUSED(with("/bufferViews/0/byteOffset", "4"), "past the end of its buffer");
  EXPECT_REFUSED(with("/nodes/0/mesh", "5"), "node 'n': there is no mesh 5");
  EXPECT_REFUSED(with("/nodes/0/children", "[0]"), "its own ancestor");
  EXPECT_REFUSED(with("/nodes/0/rotation", "[0, 0, 0, 0]"), "node 'n'");
  EXPECT_REFUSED(with("/nodes/0/translation", "[1, 2]"), "translation has 2 numbers");
  EXPECT_REFUSED(with("/nodes/0/translation", "[\"1\", 2, 3]"), "must be a list of numbers");
  EXPECT_REFUSED(with("/asset/version", "\"1.0\""), "only 2 is read");
  EXPECT_REFUSED(load("a.gltf", "{\n\"asset\": ,}"), "line 2");
  EXPECT_REFUSED(load("a.gltf", "{\"a\":" + std::string(999, '[') + std::string(999, ']') + "}"),
                 "nested more than");
}

}  // namespace
}  // namespace rigcast::formats
