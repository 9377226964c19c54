#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/model/rig.h"

// Changes to a rig's structure. proto/rigcast/v1/edit.proto says what each does.
namespace rigcast {

struct AddNode {
  Node node;
};
struct RemoveNode {
  std::string name;
};
struct ReparentNode {
  std::string name;
  std::string parent;
  bool keep_world = false;
};
// Members left unset stay as they are.
struct ChangeNode {
  std::string name;
  std::optional<Eigen::Affine3d> parent_from_joint;
  std::optional<Joint> joint;
  bool remove_joint = false;
  std::optional<std::vector<Shape>> shapes;
  std::optional<std::string> material;
  std::optional<std::string> part;
  std::optional<double> mass_kg;
  std::optional<Eigen::Vector3d> center_of_mass;
  std::optional<bool> keeps_materials;
};
struct SetLimits {
  std::string joint;
  std::vector<Range> limits;
  std::optional<RotationLimits> rotation_limits;
};
// Members left unset stay as they are. A speed of 0 removes the limit.
struct ChangeJoint {
  std::string joint;
  std::optional<double> max_speed;
  std::optional<double> max_slide_speed;
  std::optional<bool> passive;
};
struct SetLoop {
  Loop loop;
};
struct RemoveLoop {
  std::string name;
};
struct ExcludePair {
  Exclusion pair;
};
struct IncludePair {
  Exclusion pair;
};
// Whoever can check collisions fills in `pairs` before the edit is applied.
struct ExcludeOverlapping {
  bool in_current_pose = false;
  std::vector<Exclusion> pairs;
};
struct SetBones {
  std::vector<BoneCorrection> bones;
  bool resets = false;
};
struct SetMaterial {
  Material material;
};
struct RemoveMaterial {
  std::string name;
};
struct SetPart {
  Part part;
};
struct RemovePart {
  std::string name;
};

struct Edit {
  std::string part;  // The part to edit, for all its instances. Empty edits the rig itself.
  std::variant<AddNode, RemoveNode, ReparentNode, ChangeNode, SetLimits, SetMaterial,
               RemoveMaterial, SetPart, RemovePart, ChangeJoint, SetLoop, RemoveLoop, ExcludePair,
               IncludePair, ExcludeOverlapping, SetBones>
      action;
};

}  // namespace rigcast
