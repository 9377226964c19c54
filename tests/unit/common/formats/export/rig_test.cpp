#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/errors.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/export/round_trip.h"

namespace rigcast::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

TEST(ExportRigText, KeepsThePoseOfEachInstanceWithoutMovingRestOrLimits) {
  const PosedRig rig = posed_from_text(R"(
    parts { name: "leg" nodes { name: "hip" joint { ball { limits { swing: 0.5 } } } } }
    nodes { name: "left" part: "leg" }
    nodes { name: "right" part: "leg" }
    pose { key: "left/hip" value { rotation { z: 0.2 w: 1 } } }
    pose { key: "right/hip" value { rotation { z: -0.1 w: 1 } } })");
  const PosedRig copy = load_back(export_rig(rig.skeleton, rig.pose, {}));
  EXPECT_THAT(copy.pose, testing::Pointwise(testing::DoubleEq(), rig.pose));
  EXPECT_GT(copy.pose[2], 0.19);
  EXPECT_LT(copy.pose[6], -0.09);
  EXPECT_EQ(copy.skeleton.rest_pose, rig.skeleton.rest_pose);
  EXPECT_EQ(copy.skeleton.joints[0].rest, rig.skeleton.joints[0].rest);
}

TEST(ExportRigText, APoseIsCheckedAndMovedWithinLimits) {
  const std::string rig = R"(nodes { name: "elbow" joint { revolute { limits { upper: 1 } } } })";
  EXPECT_THAT(posed_from_text(rig + R"(pose { key: "elbow" value { value: 2 } })").pose,
              ElementsAre(1));
  EXPECT_REFUSED(posed_from_text(rig + R"(pose { key: "elbw" value { value: 0 } })"),
                 "pose: no joint 'elbw'");
}

TEST(ExportRigText, AssetsGetSafeNamesAndAreWrittenOnce) {
  Rig rig;
  rig.materials.push_back({.name = "skin",
                           .texture = {{.file = "../../.ssh/my key.TGA",
                                        .data = std::make_shared<const Image>(Image{"pixels"})}}});
  const Mesh triangle{{{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}}}};
  for (const char* name : {"a", "b"}) {
    const MeshShape shape{
        {.file = "package://p/-x;y.stl", .data = std::make_shared<Mesh>(triangle)}};
    rig.graph.nodes.push_back({.name = name, .shapes = {Shape{shape}}});
  }
  const Skeleton skeleton = compile(rig);
  const Exported exported = export_rig(skeleton, {}, {.file_stem = "../up"});
  ASSERT_EQ(exported.files.size(), 3);
  EXPECT_THAT(exported.files[0].name, MatchesRegex(R"(___up_assets/my_key-[0-9a-f]{16}\.tga)"));
  EXPECT_THAT(exported.files[1].name, MatchesRegex(R"(___up_assets/_x_y-[0-9a-f]{16}\.rigmesh)"));
  EXPECT_EQ(exported.files[2].name, "___up.rig");

  const PosedRig copy = load_back(exported);
  EXPECT_EQ(mesh_vertices(copy).size(), 6);
  EXPECT_EQ(copy.skeleton.rig->materials.at(0).texture.image.data->bytes, "pixels");
  const Exported again = export_rig(copy.skeleton, {}, {.file_stem = "../up"});
  EXPECT_EQ(again.files.back().bytes, exported.files.back().bytes);
}

TEST(ExportRigText, AMissingMeshKeepsItsNameWithAWarning) {
  const PosedRig rig =
      posed_from_text(R"(nodes { name: "a" shapes { mesh { file: "gone.stl" } } })");
  const Exported exported = export_rig(rig.skeleton, rig.pose, {});
  EXPECT_THAT(exported.warnings, ElementsAre(HasSubstr("'gone.stl'")));
  EXPECT_THAT(exported.files.back().bytes, HasSubstr("gone.stl"));
}

TEST(ExportOptions, BadOnesAreRefusedByName) {
  const PosedRig rig = load_posed(test::source_dir() / "examples/humanoid.rig");
  const auto run = [&](const ExportOptions& options) {
    export_rig(rig.skeleton, rig.pose, options);
  };
  EXPECT_REFUSED(run({.extension = ".glb", .clips = {"walj"}}), "did you mean 'walk'");
  EXPECT_REFUSED(run({.extension = ".bvh"}), "choose among 'walk', 'wave'");
  EXPECT_REFUSED(run({.extension = ".rig", .frame_rate_hz = 30}), "does not apply to a .rig");
  EXPECT_REFUSED(run({.extension = ".glb", .frame_rate_hz = 0}), "the frame rate is 0");
  EXPECT_REFUSED(run({.extension = ".glb", .frame_rate_hz = std::nan("")}),
                 "the frame rate is nan");
  EXPECT_REFUSED(run({.extension = ".bvh", .no_clips = true, .rotation_order = "XXY"}), "'XXY'");
  EXPECT_REFUSED(run({.extension = ".csv", .clips = {"walk"}, .no_clips = true}), "not both");
}

TEST(ExportOptions, EveryFormatCanBeCancelled) {
  const PosedRig rig = load_posed(test::source_dir() / "examples/arm.rig");
  for (const char* extension : {".rig", ".glb", ".bvh", ".csv"}) {
    const ExportOptions options{
        .extension = extension, .no_clips = true, .cancelled = [] { return true; }};
    EXPECT_REFUSED(export_rig(rig.skeleton, rig.pose, options), "cancelled");
  }
}

TEST(ExportOptions, AClipTooLongToSampleIsRefusedAtOnce) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "a" joint { continuous {} } }
    clips { name: "ages" tracks { joint: "a" times: [0, 1e9] values: [0, 1] } })");
  for (const char* extension : {".glb", ".bvh", ".csv"}) {
    const ExportOptions options{.extension = extension, .frame_rate_hz = 30};
    EXPECT_REFUSED(export_rig(rig.skeleton, rig.pose, options), "lower frame rate");
  }
}

}  // namespace
}  // namespace rigcast::formats
