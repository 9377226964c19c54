#pragma once

#include <Eigen/Geometry>
#include <array>
#include <numbers>
#include <optional>
#include <string>

#include "common/formats/mjcf/document.h"

namespace rigcast::formats::mjcf {

// The <compiler> settings, which say how the rest of a model is to be understood.
struct Compiler {
  double rad_per_angle = std::numbers::pi / 180;
  std::string euler_sequence = "xyz";  // Lower case turns with the frame, and upper case does not.
  bool auto_limits = true;             // Whether a range alone makes a limit.
  std::string mesh_folder;
  std::string texture_folder;
  bool strip_paths = false;
  bool fit_to_bounds = false;  // Primitives fit a mesh's bounds, and not its inertia.
  bool exact_mesh_inertia = false;
  bool align_free_bodies = false;
  Choice mass_from_geoms = Choice::kAuto;
  std::array<double, 2> mass_groups{0, 5};  // The first and last group of geoms that have mass.
  double least_mass_kg = 0;
  double total_mass_kg = 0;  // If positive, all masses are scaled to add up to it.
};

Compiler read_compiler(const Document& document);

// A position and an orientation, as an element or its default class gives them.
struct Placement {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  Eigen::Quaterniond quaternion = Eigen::Quaterniond::Identity();
  // From any attribute but 'quat'. In MuJoCo it wins, even if only the default class gives it.
  std::optional<Eigen::Quaterniond> alternative;

  // Overwrites what the element gives.
  void read(const Element& element, const Compiler& compiler);
  [[nodiscard]] Eigen::Isometry3d transform() const;
};

Eigen::Isometry3d read_transform(const Element& element, const Compiler& compiler);

// From w x y z, at any length but zero.
Eigen::Quaterniond read_quaternion(const Element& element, const char* attribute,
                                   const Eigen::Vector4d& wxyz);
// Any length but zero.
Eigen::Vector3d unit_direction(const Element& element, const char* attribute,
                               const Eigen::Vector3d& direction);

// The angles are in the compiler's unit.
Eigen::Quaterniond euler_rotation(const Eigen::Vector3d& angles, const Compiler& compiler);
// The least rotation that takes z there.
Eigen::Quaterniond turning_z_to(const Eigen::Vector3d& unit_direction);

}  // namespace rigcast::formats::mjcf
