#include <bit>
#include <numbers>

#include "common/formats/import_clip.h"
#include "tests/unit/common/formats/fbx/draft.h"

namespace rigcast::formats {
namespace {

Eigen::AngleAxisd fbx_turn(char axis, double angle_deg) {
  return {angle_deg * std::numbers::pi / 180, Eigen::Vector3d::Unit(axis - 'X')};
}

double fbx_gap(const Eigen::Affine3d& a, const Eigen::Affine3d& b) {
  return (a.matrix() - b.matrix()).norm();
}

// The same for every key. The two weights are in 9999ths.
std::string fbx_key_style(std::uint32_t flags, float first = 0, float second = 0,
                          std::uint32_t weights = 0, std::uint32_t last = 0) {
  const auto bits = [](float x) { return static_cast<double>(std::bit_cast<std::int32_t>(x)); };
  return fbx_array("KeyAttrFlags", {1.0 * flags}) + fbx_array("KeyAttrRefCount", {9}) +
         fbx_array("KeyAttrDataFloat", {bits(first), bits(second), 1.0 * weights, 1.0 * last});
}

// Where a curve of x has a node at a time.
double fbx_curve_at(double time_s, const std::vector<double>& times_s,
                    const std::vector<double>& values, const std::string& style) {
  FbxDraft draft;
  draft.curve(draft.take("t", 0, 4), draft.model("n"), "Lcl Translation", "X", times_s, values,
              style);
  const Loaded model = draft.load();
  return model.position("n", model.sample("t", time_s)).x();
}

TEST(FbxNodes, PivotsAndOffsetsFollowTheFormula) {
  FbxDraft draft;
  draft.model("n",
              fbx_property("Lcl Translation", "1,2,3") + fbx_property("Lcl Rotation", "0,40,0") +
                  fbx_property("Lcl Scaling", "2,3,-4") + fbx_property("PreRotation", "10,0,20") +
                  fbx_property("PostRotation", "30,0,50") + fbx_property("RotationPivot", "4,5,6") +
                  fbx_property("RotationOffset", "0,1,0") + fbx_property("ScalingPivot", "7,8,9") +
                  fbx_property("ScalingOffset", "0,0,2"));
  using Move = Eigen::Translation3d;
  const Eigen::Affine3d expected =
      Move(1, 2, 3) * Move(0, 1, 0) * Move(4, 5, 6) * fbx_turn('Z', 20) * fbx_turn('X', 10) *
      fbx_turn('Y', 40) * fbx_turn('X', -30) * fbx_turn('Z', -50) * Move(-4, -5, -6) *
      Move(0, 0, 2) * Move(7, 8, 9) * Eigen::Scaling(2.0, 3.0, -4.0) * Move(-7, -8, -9);
  EXPECT_LT(fbx_gap(draft.load().world("n"), expected), 1e-12);
}

TEST(FbxNodes, EveryRotationOrderIsReadWhileRotationIsActive) {
  const auto turned = [](int order, const char* active) {
    FbxDraft draft;
    draft.model("n", fbx_property("Lcl Rotation", "10,20,30") +
                         fbx_property("RotationOrder", std::to_string(order)) +
                         fbx_property("RotationActive", active));
    return draft.load().world("n");
  };
  int order = 0;
  for (const std::string_view axes : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
    Eigen::Affine3d expected = Eigen::Affine3d::Identity();
    for (const char axis : axes) expected.prerotate(fbx_turn(axis, 10 * (axis - 'X' + 1)));
    EXPECT_LT(fbx_gap(turned(order, "1"), expected), 1e-12) << axes;
    EXPECT_LT(fbx_gap(turned(order++, "0"), turned(0, "1")), 1e-12) << axes;
  }
  EXPECT_REFUSED(turned(6, "1"), "node 'n': its RotationOrder is 6");
}

TEST(FbxNodes, ScaleIsInheritedInThreeWays) {
  const auto scaled = [](const char* type, const char* scaling) {
    FbxDraft draft;
    const int parent = draft.model("parent", fbx_property("Lcl Scaling", scaling));
    draft.model("child",
                fbx_property("InheritType", type) + fbx_property("Lcl Translation", "1,0,0") +
                    fbx_property("Lcl Rotation", "0,0,90"),
                parent);
    draft.curve(draft.take("grow", 0, 1), parent, "Lcl Scaling", "X", {0, 1}, {2, 2});
    return draft.load();
  };
  const auto lengths = [](const Loaded& model) -> Eigen::Vector3d {
    EXPECT_THAT(model.position("child"), is_at(2, 0, 0));
    EXPECT_LT(fbx_gap(model.world("child"), model.world("child", model.sample("grow", 0.5))),
              1e-12);
    return model.world("child").linear().colwise().norm();
  };
  EXPECT_THAT(lengths(scaled("0", "2,3,4")), is_at(2, 3, 4));
  EXPECT_THAT(lengths(scaled("1", "2,3,4")), is_at(3, 2, 4));
  EXPECT_THAT(lengths(scaled("2", "2,3,4")), is_at(1, 1, 1));
  EXPECT_THAT(lengths(scaled("0", "2,2,2")), is_at(2, 2, 2));
  EXPECT_THAT(lengths(scaled("2", "2,2,2")), is_at(1, 1, 1));
  EXPECT_THAT(scaled("2", "2,3,4").node_names(), ElementsAre("parent", "parent_unscaled", "child"));
  EXPECT_THAT(scaled("2", "2,2,2").node_names(), ElementsAre("parent", "child"));
}

TEST(FbxNodes, AChildCompensatesForAScaleThatOnlyATakeHas) {
  FbxDraft draft;
  const int root = draft.model("root", fbx_property("Lcl Scaling", "10,10,10"));
  const int arm = draft.model("arm", "", root);
  draft.model("hand",
              fbx_property("InheritType", "2") + fbx_property("Lcl Translation", "1,0,0") +
                  fbx_property("Lcl Rotation", "0,0,45"),
              arm);
  draft.curve(draft.take("stretch", 0, 1), arm, "Lcl Scaling", "X", {0, 1}, {1, 3});
  const Loaded model = draft.load();
  const Eigen::Affine3d expected =
      Eigen::Translation3d(20, 0, 0) * fbx_turn('Z', 45) * Eigen::Scaling(10.0, 10.0, 10.0);
  EXPECT_LT(fbx_gap(model.world("hand", model.sample("stretch", 0.5)), expected), 1e-3);
}

TEST(FbxNodes, NamesAreUniqueAndIdleCamerasAreLeftOut) {
  FbxDraft draft;
  draft.model("a &quot;b&quot;", "", draft.add("Model", "rig::eye", "Camera", ""));
  draft.add("Model", "lamp", "Light", "");
  draft.model("");
  draft.model("rig::eye");
  const Loaded model = draft.load();
  EXPECT_THAT(model.node_names(), ElementsAre("rig::eye", "a \"b\"", "node_2", "rig::eye_3"));
  EXPECT_THAT(model.warnings, ElementsAre("file 'a.fbx': cameras and lights are left out: 'lamp'"));
}

TEST(FbxTakes, EachIsAClipOnTheFilesTimeAxis) {
  FbxDraft draft;
  const int hips =
      draft.model("hips", fbx_property("Lcl Translation", "0,7,0"), draft.model("root"));
  draft.model("leg", "", hips);
  draft.take("empty", 0, 1);
  draft.curve(draft.take("middle", 2, 3), hips, "Lcl Translation", "X", {0, 10}, {0, 10});
  draft.curve(draft.take("unbounded", 0, 0), hips, "Lcl Translation", "Z", {-1, 5}, {0, 6});
  const Loaded model = draft.load();
  ASSERT_EQ(model.skeleton.clips.size(), 2);
  EXPECT_THAT(model.position("hips", model.sample("middle", 2.5)), is_at(2.5, 7, 0));
  EXPECT_THAT(model.position("hips", model.sample("middle", 9)), is_at(3, 7, 0));
  EXPECT_THAT(model.position("hips", model.sample("unbounded", 0)), is_at(0, 7, 1));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("span of these takes are left out: 'middle'")));
  EXPECT_TRUE(model.node("hips").joint->motion_root);
}

TEST(FbxTakes, ACoarseTickIsHonoured) {
  FbxDraft draft{.head =
                     "FBXHeaderExtension: { FBXHeaderVersion: 1004 FBXVersion: 7700 "
                     "OtherFlags: { TCDefinition: 0 } }"};
  const double second = 141'120'000.0 / 46'186'158'000;
  draft.curve(draft.take("t", 0, second), draft.model("n"), "Lcl Translation", "X", {0, second},
              {0, 1});
  const Loaded model = draft.load();
  EXPECT_THAT(model.position("n", model.sample("t", 0.5)), is_at(0.5, 0, 0));
}

TEST(FbxTakes, CurvesHaveTheirShapes) {
  constexpr double kNear = 1e-4;
  EXPECT_EQ(fbx_curve_at(0.999, {0, 1}, {0, 1}, fbx_key_style(0x2)), 0);
  EXPECT_EQ(fbx_curve_at(1, {0, 1}, {0, 1}, fbx_key_style(0x2)), 1);
  EXPECT_EQ(fbx_curve_at(0.001, {0, 1}, {0, 1}, fbx_key_style(0x102)), 1);
  // The slopes 0 and 3 make it t^3.
  EXPECT_NEAR(fbx_curve_at(0.4, {0, 1}, {0, 1}, fbx_key_style(0x408, 0, 3)), 0.064, kNear);
  // Flat handles of weights 1 and 0 pass through (7/8, 1/2).
  EXPECT_NEAR(fbx_curve_at(0.875, {0, 1}, {0, 1}, fbx_key_style(0x3000408, 0, 0, 9999)), 0.5,
              kNear);
  // Automatic tangents are flat at the ends and at peaks, and else follow the neighbours.
  EXPECT_NEAR(fbx_curve_at(0.5, {0, 1, 2}, {0, 1, 0.5}, fbx_key_style(0x6108)), 0.5, kNear);
  EXPECT_NEAR(fbx_curve_at(0.5, {0, 1, 2}, {0, 1, 4}, fbx_key_style(0x6108)), 0.25, kNear);
  // A tension of 1 flattens every tangent.
  EXPECT_NEAR(fbx_curve_at(0.2, {0, 1, 2}, {0, 1, 4}, fbx_key_style(0x208, 1)), 0.104, kNear);
}

TEST(FbxTakes, ManyTurnsAboutAPivotAreFollowed) {
  FbxDraft draft;
  const int wheel = draft.model("wheel", fbx_property("RotationPivot", "1,0,0"));
  draft.curve(draft.take("t", 0, 4), wheel, "Lcl Rotation", "Z", {0, 4}, {0, 1440});
  const Loaded model = draft.load();
  const Eigen::Affine3d expected =
      Eigen::Translation3d(1, 0, 0) * fbx_turn('Z', 108) * Eigen::Translation3d(-1, 0, 0);
  EXPECT_LT(fbx_gap(model.world("wheel", model.sample("t", 2.3)), expected), 1e-4);
}

TEST(FbxTakes, AnglesThatWrapBetweenFramesDoNotSpin) {
  FbxDraft draft;
  draft.curve(draft.take("t", 0, 0), draft.model("n"), "Lcl Rotation", "Z", {0, 1.0 / 30},
              {179, -179});
  const Loaded model = draft.load();
  EXPECT_LT(
      fbx_gap(model.world("n", model.sample("t", 1.0 / 60)), Eigen::Affine3d(fbx_turn('Z', 180))),
      1e-9);
}

TEST(FbxTakes, WhatWouldBeMisreadIsRefusedByName) {
  EXPECT_REFUSED(fbx_curve_at(0, {0, 1}, {0, 1}, "Post-Extrapolation: { Type: R }"),
                 "extrapolation");
  EXPECT_REFUSED(fbx_curve_at(0, {0, 1}, {0, 1}, fbx_key_style(0x10000408, 0, 0, 0, 5)),
                 "velocities");
  EXPECT_REFUSED(fbx_curve_at(0, {0, 1}, {0, 1}, fbx_key_style(0x108, 50)), "a bias");
  EXPECT_REFUSED(fbx_curve_at(0, {1, 0}, {0, 1}, ""), "out of order");

  FbxDraft base;
  const int node = base.model("n", fbx_property("QuaternionInterpolate", "1"));
  const int layer = base.take("t", 0, 1);
  base.curve(layer, node, "Lcl Translation", "X", {0, 1}, {0, 1});
  const int upper = base.add("AnimationLayer", "tweak", "", "", layer - 1);
  EXPECT_THAT(base.load().warnings, IsEmpty());
  const auto with_curve = [&](int in_layer, const char* property) {
    FbxDraft draft = base;
    draft.curve(in_layer, node, property, "X", {0, 1}, {0, 1});
    return draft.load();
  };
  EXPECT_REFUSED(with_curve(upper, "Lcl Translation"), "animation layer 'tweak'");
  EXPECT_REFUSED(with_curve(layer, "RotationPivot"), "object 'n': its RotationPivot is animated");
  EXPECT_REFUSED(with_curve(layer, "Lcl Rotation"), "quaternion interpolation");
  EXPECT_THAT(with_curve(layer, "Visibility").warnings, ElementsAre(HasSubstr("'Visibility'")));

  const int aim = base.add("Constraint", "aim", "Aim", "");
  base.connect(node, aim, "Constrained Object");
  EXPECT_THAT(base.load().warnings, ElementsAre(HasSubstr("constraints are left out")));
  base.connect(base.model("eye"), aim, "Constrained Object");
  EXPECT_REFUSED(base.load(), "the constraint 'aim' moves 'eye', which has no keys");
}

// A node that each of two layers moves, with these properties on the layers.
Loaded fbx_with_layers(const std::string& base, const std::string& upper) {
  FbxDraft draft;
  const int node = draft.model("n");
  const int stack = draft.add("AnimationStack", "t", "", "");
  draft.curve(draft.add("AnimationLayer", "base", "", fbx_properties(base), stack), node,
              "Lcl Translation", "X", {0, 1}, {0, 2});
  draft.curve(draft.add("AnimationLayer", "upper", "", fbx_properties(upper), stack), node,
              "Lcl Translation", "Y", {0, 1}, {0, 5});
  return draft.load();
}

TEST(FbxLayers, SoloAndWeightAreHeeded) {
  const std::string solo = fbx_property("Solo", "1");
  const std::string weightless = fbx_property("Weight", "0");
  for (const Loaded& model : {fbx_with_layers("", weightless), fbx_with_layers(solo, "")}) {
    EXPECT_THAT(model.position("n", model.sample("t", 1)), is_at(2, 0, 0));
    EXPECT_THAT(model.warnings, ElementsAre(AllOf(HasSubstr("muted"), HasSubstr("upper"))));
  }
  EXPECT_REFUSED(fbx_with_layers("", solo), "'upper' is solo");
  EXPECT_REFUSED(fbx_with_layers(fbx_property("Weight", "50"), weightless), "its full weight");
}

TEST(FbxNodes, ALookAtTargetGetsAWarning) {
  FbxDraft draft;
  const int eye = draft.model("eye");
  draft.connect(draft.model("target"), eye, "LookAtProperty");
  EXPECT_THAT(draft.load().warnings, ElementsAre(AllOf(HasSubstr("look-at"), HasSubstr("eye"))));
}

TEST(FbxClips, TheFrameThatAFileWasSavedInIsNotAnotherRestPose) {
  const auto arm = [](const std::string& saved_deg, const std::string& offset) {
    FbxDraft draft;
    const int upper = draft.model("upper", fbx_property("Lcl Rotation", "0,0," + saved_deg));
    const int lower = draft.model("lower", fbx_property("Lcl Translation", offset), upper);
    const int layer = draft.take("t", 0, 1);
    for (const int bone : {upper, lower}) {
      draft.curve(layer, bone, "Lcl Rotation", "Z", {0, 1}, {bone == upper ? 40.0 : 0.0, 90});
    }
    return draft.load();
  };
  const Loaded rig = arm("0", "1,0,0");
  const auto warnings = [&](const Loaded& source) {
    return fit_clip(*source.skeleton.rig, "", rig.skeleton).warnings;
  };
  EXPECT_THAT(warnings(arm("40", "1,0,0")), IsEmpty());
  EXPECT_THAT(warnings(arm("40", "0,1,0")), ElementsAre(HasSubstr("the rest pose does not")));
  EXPECT_THAT(warnings(arm("-90", "1,0,0")), ElementsAre(HasSubstr("the rest pose does not")));
}

}  // namespace
}  // namespace rigcast::formats
