#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "common/formats/import.h"
#include "common/kinematics/skeleton.h"
#include "tests/support/errors.h"

namespace rigcast::formats {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;

using Files = std::map<std::string, std::string>;

inline constexpr const char* kTriangleObj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

struct Loaded {
  Skeleton skeleton;
  std::vector<std::string> warnings;
  std::vector<std::vector<std::string>> rounds;  // The names asked for in each.

  [[nodiscard]] const Node& node(const std::string& name) const;
  [[nodiscard]] const SkeletonJoint& joint(const std::string& name) const;
  [[nodiscard]] const Material& material(const std::string& name) const;
  [[nodiscard]] const MeshShape& mesh(const std::string& node_name, int shape = 0) const;
  [[nodiscard]] const Primitive& primitive(const std::string& node_name, int index = 0) const;
  [[nodiscard]] std::vector<std::string> node_names() const;

  [[nodiscard]] Pose pose(const std::map<std::string, double>& values) const;
  [[nodiscard]] Pose sample(const std::string& clip, double time_s) const;
  // An empty pose is the rest pose.
  [[nodiscard]] Eigen::Affine3d world(const std::string& node_name, const Pose& pose = {}) const;
  [[nodiscard]] Eigen::Vector3d position(const std::string& node_name, const Pose& pose = {}) const;
};

// Plays the client, which has `others` and looks for anything else in /nowhere.
Loaded load(const std::string& name, const std::string& content, const Files& others = {},
            const ImportOptions& options = {});

::testing::Matcher<Eigen::Vector3d> is_at(double x, double y, double z);

std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace rigcast::formats
