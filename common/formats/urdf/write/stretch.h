#pragma once

#include <Eigen/Geometry>

#include "common/model/rotation.h"

namespace rigcast::formats::urdf_export {

// A transform as rigid * stretch. URDF's frames are rigid, so the stretch, which is any scale,
// shear or mirror, is handed down to what lies below: offsets, axes and shapes.
struct RigidAndStretch {
  explicit RigidAndStretch(const Eigen::Affine3d& transform) {
    rigid.linear() = nearest_rotation(transform.linear());
    rigid.translation() = transform.translation();
    stretch = rigid.linear().transpose() * transform.linear();
    // Rounding must not build up down a chain.
    if (stretch.isIdentity(1e-13)) stretch.setIdentity();
  }

  Eigen::Isometry3d rigid = Eigen::Isometry3d::Identity();
  Eigen::Matrix3d stretch;
};

// Scales that differ by less than this share count as even. Many come from files of floats.
inline constexpr double kEvenScaleShare = 1e-6;

}  // namespace rigcast::formats::urdf_export
