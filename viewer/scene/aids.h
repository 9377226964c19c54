#pragma once

#include <Eigen/Geometry>
#include <span>

#include "common/kinematics/skeleton.h"
#include "viewer/scene/display.h"
#include "viewer/scene/draw_list.h"
#include "viewer/scene/ground.h"

// Aids that are drawn on top of the rig.
namespace rigcast::viewer {

// Takes z = 0..1 to the segment from `start` to `start + span`, and x and y to `radius` across it.
// The result rolls about the segment as `roll_frame` does.
Eigen::Affine3d world_from_segment(const Eigen::Vector3d& start, const Eigen::Vector3d& span,
                                   double radius,
                                   const Eigen::Matrix3d& roll_frame = Eigen::Matrix3d::Identity());

// A unit sphere.
const SurfacePtr& unit_ball();

void add_arrow(const Eigen::Vector3d& start, const Eigen::Vector3d& span, const Tint& tint,
               DrawList& list);

// Adds the frames and joint axes that `display` asks for, and the frame of the selected node.
void add_aids(const Skeleton& skeleton, std::span<const Eigen::Affine3d> world_from_node,
              const Display& display, DrawList& list);

// A ball, with a plumb line to a spot on the ground. A rig without masses gets none.
void add_center_of_mass(const Skeleton& skeleton, std::span<const Eigen::Affine3d> world_from_node,
                        const Ground& ground, DrawList& list);

}  // namespace rigcast::viewer
