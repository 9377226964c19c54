#pragma once

#include <Eigen/Geometry>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/model/joint.h"
#include "common/model/shape.h"

// A robot in URDF's own terms: one tree of rigid frames, and joints of at most one axis.
namespace rigcast::formats::urdf_export {

struct LinkJoint {
  std::string name;
  // Fixed, revolute, prismatic, planar or free. A revolute joint without bounds is continuous.
  JointKind kind = JointKind::kFixed;
  Eigen::Vector3d axis = Eigen::Vector3d::UnitZ();
  Range limits;
  double speed = kUnbounded;
  std::optional<Mimic> mimic;
  Eigen::Isometry3d parent_from_joint = Eigen::Isometry3d::Identity();
};

struct MeshReference {
  std::string file;
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
};

struct LinkShape {
  std::variant<Box, Sphere, Cylinder, MeshReference> geometry;
  Eigen::Isometry3d link_from_shape = Eigen::Isometry3d::Identity();
  std::string material;
  bool collision = false;
};

struct Link {
  std::string name;
  int parent = -1;  // The root, which is first, has none, and no joint.
  LinkJoint joint;
  double mass_kg = 0;
  Eigen::Vector3d center_of_mass = Eigen::Vector3d::Zero();
  std::vector<LinkShape> shapes;
};

struct LinkMaterial {
  Eigen::Vector4d color_srgb{1, 1, 1, 1};
  std::string texture_file;
};

struct Robot {
  std::vector<Link> links;
  std::map<std::string, LinkMaterial> materials;
};

// The text of the main file. `comment` may be empty.
std::string print_robot(const Robot& robot, const std::string& name, const std::string& comment);

}  // namespace rigcast::formats::urdf_export
