#include "common/model/validate.h"

#include <gtest/gtest.h>

#include "common/model/name_index.h"
#include "tests/support/errors.h"

namespace rigcast {
namespace {

Rig rig_of(Node node) { return {.graph = {.nodes = {std::move(node)}}}; }
Rig rig_of(Joint joint) { return rig_of(Node{.name = "elbow", .joint = std::move(joint)}); }

TEST(Validate, NamesTheJointAndItsFault) {
  EXPECT_REFUSED(validate(rig_of(Joint{.kind = JointKind::kRevolute, .axis = {0, 0, 0}})),
                 "joint 'elbow': the axis is zero");
  EXPECT_REFUSED(validate(rig_of(Joint{.kind = JointKind::kPrismatic, .limits = {Range{1, -1}}})),
                 "the lower limit 1 is above the upper limit -1");
  EXPECT_REFUSED(validate(rig_of(Joint{.kind = JointKind::kUniversal, .second_axis = {0, 0, -2}})),
                 "parallel");
  EXPECT_REFUSED(validate(rig_of(Joint{.kind = JointKind::kBall, .mimic = Mimic{"a"}})),
                 "a ball joint cannot mimic");
  EXPECT_REFUSED(
      validate(rig_of(Joint{.kind = JointKind::kBall, .rotation_limits = {.swing_rad = 45}})),
      "in radians");
  EXPECT_NO_THROW(validate(rig_of(Joint{.kind = JointKind::kFixed, .axis = {0, 0, 0}})));
}

TEST(Validate, RefusesBadNodes) {
  EXPECT_REFUSED(validate(Rig{}), "no nodes");
  EXPECT_REFUSED(validate(rig_of(Node{.name = "a\nb"})), "control character");
  EXPECT_REFUSED(validate(rig_of(Node{.name = "caf\xe9"})), "not UTF-8");
  EXPECT_REFUSED(validate(rig_of(Node{.name = "a", .material = "red"})), "no material 'red'");
  EXPECT_REFUSED(validate(rig_of(Node{.name = "a", .shapes = {{Sphere{-1}}}})), "negative size");
  EXPECT_REFUSED(validate(rig_of(Node{.name = "a", .shapes = {{Sphere{std::nan("")}}}})), "finite");
  EXPECT_NO_THROW(validate(rig_of(Node{.name = "épaule gauche"})));
}

TEST(Validate, RefusesMeshesWhoseArraysDisagree) {
  const Primitive triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}};
  Mesh mesh{{triangle}};
  EXPECT_NO_THROW(validate(mesh));
  mesh.primitives[0].indices[2] = 3;
  EXPECT_REFUSED(validate(mesh), "refers to vertex 3");
  mesh = {{triangle}};
  mesh.primitives[0].normals = {0, 0, 1};
  EXPECT_REFUSED(validate(mesh), "normals");
  mesh = {{triangle}};
  mesh.primitives[0].influences = 4;
  EXPECT_REFUSED(validate(mesh), "skin joints and weights");
}

TEST(Validate, RefusesBadTracks) {
  const Track good{.joint = "j", .times_s = {0, 1}, .values = {0, 1}};
  EXPECT_REFUSED(validate(Motion{{{.joint = "j", .times_s = {1, 0.5}, .values = {0, 1}}}}),
                 "track of joint 'j': keys are out of order: 0.5 s comes after 1 s");
  EXPECT_REFUSED(validate(Motion{{{.joint = "j", .times_s = {std::nan("")}, .values = {0}}}}),
                 "a key's time");
  EXPECT_REFUSED(validate(Motion{{good, good}}), "another track");
}

TEST(NameIndex, SuggestsANearName) {
  NameIndex names("joint");
  names.add("elbow", 0);
  names.add("front_left/spin", 1);
  EXPECT_EQ(names.at("elbow"), 0);
  EXPECT_REFUSED(names.at("elbw"), "no joint 'elbw'; did you mean 'elbow'?");
  EXPECT_REFUSED(names.at("ELBOW"), "did you mean 'elbow'?");
  EXPECT_REFUSED(names.at("spin"), "did you mean 'front_left/spin'?");
  EXPECT_THAT([&] { (void)names.at("knee"); },
              testing::ThrowsMessage<Error>(testing::StrEq("no joint 'knee'")));
  EXPECT_REFUSED(names.add("elbow", 2), "more than one joint is named 'elbow'");
}

}  // namespace
}  // namespace rigcast
