#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <span>
#include <string>

#include "rigcast/v1/pose_service.pb.h"
#include "viewer/posing/draggable.h"
#include "viewer/posing/handle.h"

namespace rigcast::viewer {

// The frame in which a node's joint moves.
Eigen::Affine3d world_from_joint(const PosedScene& scene, int node);

// Moves a draggable's joint as its handle has moved, ignoring limits.
void drive_joint(const SkeletonJoint& joint, const Draggable& draggable,
                 const Eigen::Matrix3d& world_from_joint, double amount, std::span<double> pose);

// The value of a joint that is being dragged, as text for the user.
struct JointReadout {
  std::string text;
  bool at_limit = false;
};

// Turns the path of a pointer that holds a draggable into the steps of a drag. The constructor
// builds the whole request, and follow() changes one target or joint in it.
class Gesture {
 public:
  // A `style` without a name is plain IK.
  Gesture(const PosingContext& context, Draggable draggable, const ViewportCamera& camera,
          const Eigen::Vector2d& pointer, const v1::StyleChoice& style = {});

  const v1::DragRequest& follow(const Eigen::Vector2d& pointer);

  [[nodiscard]] const Draggable& draggable() const { return draggable_; }
  [[nodiscard]] const JointReadout& readout() const {
    return readout_;
  }  // Empty if there is a goal.

  // What the last step asked for. Null if it drives a joint or a mesh.
  [[nodiscard]] const v1::Goal* goal() const;

  // Why the server's answer falls short of that, for the user. Empty if it does not.
  [[nodiscard]] std::string shortfall(const v1::DragResponse& reply) const;

 private:
  void plan_grab(const PosingContext& context, const v1::StyleChoice& style);
  void move_joint(const HandleMotion& motion);
  void move_goal(const v1::Goal& start, const HandleMotion& motion, v1::Goal& goal) const;

  std::shared_ptr<const Skeleton> skeleton_;
  Draggable draggable_;
  HandleTracker tracker_;
  Pose start_pose_;
  // Of the joint that is driven, or of the pin's reference, when the drag began.
  Eigen::Matrix3d world_from_frame_ = Eigen::Matrix3d::Identity();
  v1::DragRequest start_;  // The step that changes nothing.
  v1::DragRequest step_;
  int leading_goal_ = 0;  // The one that follows the pointer, unless a pin does.
  JointReadout readout_;
};

}  // namespace rigcast::viewer
