#include <gmock/gmock.h>

#include <array>

#include "common/animation/sampling.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/export/round_trip.h"

namespace rigcast::formats {
namespace {

using testing::Contains;
using testing::HasSubstr;

Exported to_glb(const PosedRig& rig, ExportOptions options = {}) {
  options.extension = ".glb";
  return export_rig(rig.skeleton, rig.pose, options);
}

const Material& material_of(const Skeleton& skeleton, const std::string& node) {
  const Shape& shape = skeleton.nodes[skeleton.node_index.at(node)].source->shapes.at(0);
  const std::string& name = std::get<MeshShape>(shape.geometry).materials.at(0);
  return skeleton.rig->materials[skeleton.material_index.at(name)];
}

TEST(ExportGlb, EveryKindOfJointAndCurveUnderShearAndMirrors) {
  using enum Interpolation;
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    test::Random random(seed);
    const Interpolation curve = std::array{kLinear, kStep, kCubic, kSmooth}[seed % 4];
    Rig description =
        with_random_clip(test::random_rig(random, {.affine = seed >= 8}), random, curve);
    description.up_axis = static_cast<UpAxis>(seed % 3);
    description.metres_per_unit = seed % 5 * 0.01;
    PosedRig rig{compile(description)};
    rig.pose = test::random_pose(random, rig.skeleton);

    const PosedRig copy = load_back(to_glb(rig));
    const Likeness likeness = y_up_metres(rig.skeleton);
    const auto error = [&](Moments moments) {
      return clip_error(rig.skeleton, copy.skeleton, "random", "random", moments, likeness);
    };
    EXPECT_LE(pose_error(rig, copy, likeness), 1e-8);
    EXPECT_LE(error(Moments::kKeys), 1e-5);
    EXPECT_LE(error(Moments::kBetweenKeys), 1e-4);
  }
}

TEST(ExportGlb, WholeTurnsBetweenTwoKeysAreKeptForAJointAndItsMimic) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "rotor" joint { continuous {} } }
    nodes { name: "tail" joint { continuous { axis { x: 1 } } mimic { leader: "rotor" multiplier: -4 } } }
    clips { name: "spin" tracks { joint: "rotor" times: [0, 1] values: [0, 25.132741228718345] } })");
  const PosedRig copy = load_back(to_glb(rig, {.keep_axes = true}));
  EXPECT_LE(clip_error(rig.skeleton, copy.skeleton, "spin", "spin", Moments::kBetweenKeys), 1e-6);
  EXPECT_EQ(copy.skeleton.nodes.size(), 2);
}

TEST(ExportGlb, ShapesKeepTheirPlacesAndInheritMaterials) {
  const PosedRig rig = posed_from_text(R"(
    up_axis: UP_AXIS_Y
    materials { name: "red" color { r: 0.8 g: 0.1 a: 0.5 } metallic: 0.25 }
    materials { name: "blue" color { b: 1 } cull_back_faces: true }
    nodes { name: "top" material: "red" shapes { sphere { radius: 9 } collision: true } }
    nodes { name: "a" parent: "top" transform { translation { x: 5 } }
            shapes { box { size { x: 2 y: 4 z: 6 } } } }
    nodes { name: "b" parent: "top"
            shapes { cylinder { radius: 1 length: 8 } material: "blue" } })");
  const Exported exported = to_glb(rig);
  EXPECT_THAT(exported.warnings, Contains("collision shapes are left out: 'top'"));
  const PosedRig copy = load_back(exported);
  EXPECT_TRUE(copy.skeleton.rest_bounds.isApprox(rig.skeleton.rest_bounds, 1e-6));

  const Material& red = material_of(copy.skeleton, "a_shape");
  EXPECT_EQ(red.name, "red");
  EXPECT_TRUE(red.color_srgb.isApprox(Eigen::Vector4d(0.8, 0.1, 0, 0.5), 1e-9));
  EXPECT_EQ(red.alpha_mode, AlphaMode::kBlend);
  EXPECT_EQ(red.metallic, 0.25);
  EXPECT_FALSE(red.cull_back_faces);
  EXPECT_TRUE(material_of(copy.skeleton, "b_shape").cull_back_faces);
}

PosedRig skinned_and_morphed_triangle() {
  Rig rig = *posed_from_text(R"(
    up_axis: UP_AXIS_Y
    materials { name: "painted" }
    nodes { name: "one" joint { ball {} } }
    nodes { name: "two" transform { translation { x: 1 } } joint { prismatic {} } }
    nodes { name: "body" skin: "skin" material: "painted"
            joint { character {} rest { weights: [0.5, 0.25] } } }
    skins { name: "skin" nodes: ["one", "two", "two"]
            inverse_binds {} inverse_binds { translation { x: -1 } } inverse_binds {} }
    clips { name: "smile" tracks { joint: "body" channel: CHANNEL_WEIGHTS times: [-1, 1]
                                   values: [0, 0, 1, 0] } })")
                 .skeleton.rig;
  rig.materials[0].texture.image.data =
      std::make_shared<const Image>(Image{"\x89PNG\r\n\x1A\npixels"});
  rig.materials[0].texture.sampler.wrap_v = Wrap::kMirror;
  const Mesh mesh{{{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0},
                    .indices = {0, 1, 2},
                    .influences = 2,
                    .skin_joints = {0, 1, 1, 1, 2, 0},
                    .skin_weights = {0.25, 0.75, 0.5, 0.5, 1, 0},
                    .morph_targets = {{.positions = {0, 0, 1, 0, 0, 2, 0, 0, 3}}}}}};
  rig.graph.nodes[2].shapes = {Shape{MeshShape{{.data = std::make_shared<const Mesh>(mesh)}}}};
  PosedRig posed{compile(rig)};
  posed.pose = posed.skeleton.rest_pose;
  return disturbed(posed);
}

TEST(ExportGlb, SkinsMorphsAndTexturesSurvive) {
  PosedRig rig = skinned_and_morphed_triangle();
  const Exported exported = to_glb(rig);
  PosedRig copy = load_back(exported);
  const auto expect_same_triangle = [&] {
    ASSERT_EQ(mesh_vertices(copy).size(), 3);
    for (int i = 0; i < 3; ++i)
      EXPECT_LT((mesh_vertices(copy)[i] - mesh_vertices(rig)[i]).norm(), 1e-6);
  };
  expect_same_triangle();

  EXPECT_THAT(exported.warnings, Contains(HasSubstr("moved to start at 0: 'smile'")));
  rig.pose = rig.skeleton.rest_pose;
  sample_clip(rig.skeleton.clips.at(0), 0.5, rig.pose);
  sample_clip(copy.skeleton.clips.at(0), 1.5, copy.pose);
  expect_same_triangle();

  const Material& painted = material_of(copy.skeleton, "body");
  EXPECT_EQ(painted.texture.image.data->bytes,
            rig.skeleton.rig->materials[0].texture.image.data->bytes);
  EXPECT_EQ(painted.texture.sampler.wrap_v, Wrap::kMirror);
}

TEST(ExportGlb, VertexColoursAreNotDarkenedByAMaterial) {
  const PosedRig rig = load_posed(test::source_dir() / "examples/tentacle/rest.obj");
  const PosedRig copy = load_back(to_glb(rig));
  ASSERT_EQ(copy.skeleton.rig->materials.size(), 1);
  EXPECT_TRUE(copy.skeleton.rig->materials[0].color_srgb.isOnes(1e-9));
}

TEST(ExportGlb, HelpersKeepClearOfTheRigsNames) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "a" transform { scale { x: 2 z: 0 } } joint { revolute {} } shapes { plane {} } }
    nodes { name: "a_frame" parent: "a" transform { translation { x: 1 } } }
    nodes { name: "y_up_metres" parent: "a_frame" transform { translation { y: 1 } } }
    pose { key: "a" value { value: 0.7 } })");
  const Exported exported = to_glb(rig);
  EXPECT_THAT(exported.warnings, Contains(HasSubstr("planes without bounds")));
  EXPECT_LE(pose_error(rig, load_back(exported), y_up_metres(rig.skeleton)), 1e-9);
}

TEST(ExportGlb, TakesTheChosenClipsAtTheChosenRate) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "a" joint { prismatic {} } }
    clips { name: "out" tracks { joint: "a" times: [0, 2] values: [0, 1] } }
    clips { name: "back" tracks { joint: "a" times: [0, 2] values: [1, 0] } })");
  const PosedRig copy = load_back(to_glb(rig, {.clips = {"back"}, .frame_rate_hz = 10}));
  ASSERT_EQ(copy.skeleton.clips.size(), 1);
  EXPECT_EQ(copy.skeleton.clips[0].name, "back");
  EXPECT_EQ(copy.skeleton.clips[0].source->motion.data->tracks.at(0).times_s.size(), 21);
}

}  // namespace
}  // namespace rigcast::formats
