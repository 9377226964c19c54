#pragma once

#include <Eigen/Geometry>
#include <span>
#include <string>

#include "common/humanoid/body/body.h"
#include "rigcast/v1/grab_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"

// What a pointer that takes hold of a rig asks of the solver. The desktop viewer calls this
// directly, and the browser through the server's PlanGrab.
namespace rigcast::grab {

// A rig at one moment. It owns none of it.
struct PosedRig {
  const Skeleton& skeleton;
  std::span<const double> pose;
  std::span<const Eigen::Affine3d> world_from_node;
  const v1::PinList& pins;
  const humanoid::Body* body = nullptr;  // Null unless it is a humanoid.
};

// PlanGrabRequest explains the fields.
struct Grab {
  int node = 0;           // Some joint must move it.
  Eigen::Vector3d point;  // In the world.
  v1::GrabMotion motion = v1::GRAB_MOTION_PULL;
  std::string pin;  // One on `node`, or empty.
  bool natural = false;
  bool on_floor = false;
  v1::StyleChoice style;  // Without a name, it is plain IK.
};

struct GrabPlan {
  v1::DragRequest step;  // It changes nothing.
  int leading_goal = 0;  // The one that follows the pointer, unless the step has a pin, which does.
};

GrabPlan plan(const PosedRig& rig, const Grab& grab);

}  // namespace rigcast::grab
