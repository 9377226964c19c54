#pragma once

#include <Eigen/Geometry>
#include <array>

#include "common/formats/fbx/scene.h"

namespace rigcast::formats::fbx {

// How a model's three animated properties place it in its parent. The whole transform is
//
//   T * Roff * Rpivot * Rpre * R * Rpost^-1 * Rpivot^-1 * Soff * Spivot * S * Spivot^-1
//
// which is always one translation, one rotation and one scale.
class Placement {
 public:
  Placement() = default;
  explicit Placement(const Properties& model);

  [[nodiscard]] Eigen::Quaterniond rotation(const Eigen::Vector3d& euler_deg) const;

  // What the pivots add to the translation, given the result of rotation() and the scale.
  [[nodiscard]] Eigen::Vector3d pivot_shift(const Eigen::Quaterniond& turn,
                                            const Eigen::Vector3d& scale) const;
  // Whether that depends on them.
  [[nodiscard]] bool has_pivots() const;

 private:
  std::array<int, 3> axes_{0, 1, 2};  // In the order in which their turns are applied.
  Eigen::Quaterniond pre_rotation_ = Eigen::Quaterniond::Identity();
  Eigen::Quaterniond post_rotation_ = Eigen::Quaterniond::Identity();
  Eigen::Vector3d rotation_offset_ = Eigen::Vector3d::Zero();
  Eigen::Vector3d rotation_pivot_ = Eigen::Vector3d::Zero();
  Eigen::Vector3d scaling_offset_ = Eigen::Vector3d::Zero();
  Eigen::Vector3d scaling_pivot_ = Eigen::Vector3d::Zero();
};

// The "geometric" transform, which places a model's mesh and not its children.
Eigen::Affine3d node_from_geometry(const Properties& model);

}  // namespace rigcast::formats::fbx
