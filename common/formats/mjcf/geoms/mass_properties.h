#pragma once

#include <Eigen/Geometry>

#include "common/formats/mjcf/defaults.h"
#include "common/model/mesh.h"

namespace rigcast::formats::mjcf {

// How a mesh of even density spreads its mass, by MuJoCo's rules.
struct MassProperties {
  double measure = 0;  // Its volume, or the area of a shell. If 0, the rest is meaningless.
  // At its centre of mass and along its principal axes, from the shortest extent to the longest.
  Eigen::Isometry3d geom_from_principal = Eigen::Isometry3d::Identity();
  Eigen::Vector3d inertia_box = Eigen::Vector3d::Zero();  // Half-sizes of a box of equal inertia.
  Eigen::AlignedBox3d principal_bounds;
};

MassProperties mass_properties(const Mesh& mesh, const Eigen::Affine3d& geom_from_mesh,
                               MeshInertia inertia);

// The volume of a sphere, capsule, ellipsoid, cylinder or box, or the area of its shell.
double primitive_measure(GeomType type, const Eigen::Vector3d& size, bool is_shell);

}  // namespace rigcast::formats::mjcf
