#include "tests/unit/common/formats/loading.h"

#include "common/animation/sampling.h"
#include "common/kinematics/fk.h"

namespace rigcast::formats {

const Node& Loaded::node(const std::string& name) const {
  return *skeleton.nodes[skeleton.node_index.at(name)].source;
}

const SkeletonJoint& Loaded::joint(const std::string& name) const {
  return skeleton.joints[skeleton.joint_index.at(name)];
}

const Material& Loaded::material(const std::string& name) const {
  return skeleton.rig->materials[skeleton.material_index.at(name)];
}

const MeshShape& Loaded::mesh(const std::string& node_name, int shape) const {
  return std::get<MeshShape>(node(node_name).shapes.at(shape).geometry);
}

const Primitive& Loaded::primitive(const std::string& node_name, int index) const {
  const auto& data = mesh(node_name).asset.data;
  if (!data) refuse("no mesh data; warnings: {}", ::testing::PrintToString(warnings));
  return data->primitives.at(index);
}

std::vector<std::string> Loaded::node_names() const {
  std::vector<std::string> names;
  names.reserve(skeleton.nodes.size());
  for (const SkeletonNode& each : skeleton.nodes) names.push_back(each.name);
  return names;
}

Pose Loaded::pose(const std::map<std::string, double>& values) const {
  Pose result = skeleton.rest_pose;
  for (const auto& [name, value] : values) result.at(joint(name).offset) = value;
  return result;
}

Pose Loaded::sample(const std::string& clip, double time_s) const {
  Pose result = skeleton.rest_pose;
  sample_clip(skeleton.clips[skeleton.clip_index.at(clip)], time_s, result);
  return result;
}

Eigen::Affine3d Loaded::world(const std::string& node_name, const Pose& pose) const {
  return world_from_node(skeleton, pose.empty() ? skeleton.rest_pose : pose,
                         skeleton.node_index.at(node_name));
}

Eigen::Vector3d Loaded::position(const std::string& node_name, const Pose& pose) const {
  return world(node_name, pose).translation();
}

Loaded load(const std::string& name, const std::string& content, const Files& others,
            const ImportOptions& options) {
  files::Upload upload{.contents = {{name, content}}};
  std::vector<std::vector<std::string>> rounds;
  while (true) {
    Imported imported = import_rig(upload, name, {}, options);
    if (imported.needed.empty()) {
      return {compile(std::move(imported.rig)), imported.warnings, rounds};
    }
    rounds.push_back(imported.needed);
    for (const std::string& needed : imported.needed) {
      if (others.contains(needed)) {
        upload.contents[needed] = others.at(needed);
      } else {
        upload.missing[needed] = {"/nowhere/" + needed};
      }
    }
  }
}

::testing::Matcher<Eigen::Vector3d> is_at(double x, double y, double z) {
  return ::testing::ResultOf(
      [](const Eigen::Vector3d& v) {
        return std::vector{v.x(), v.y(), v.z()};
      },
      Pointwise(DoubleNear(1e-6), std::vector{x, y, z}));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace rigcast::formats
