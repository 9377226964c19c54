#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/rig.h"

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
};
struct SetLimits {
  std::string joint;
  std::vector<Range> limits;
  std::optional<RotationLimits> rotation_limits;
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
               RemoveMaterial, SetPart, RemovePart>
      action;
};

}  // namespace rigcast
