#include "viewer/session/planned_move.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "client/drag.h"
#include "common/base/error.h"
#include "common/kinematics/travel.h"
#include "common/wire/pose.h"
#include "rigcast/v1/collision_service.pb.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::microseconds kMoveStepTime{16'667};

// The plan's joints at a time, which may be past its end.
v1::DragRequest step_at(const Skeleton& skeleton, const v1::PlanMotionResponse& plan,
                        double time_s) {
  const int last = plan.times_size() - 1;
  const int next = std::clamp(
      static_cast<int>(std::ranges::upper_bound(plan.times(), time_s) - plan.times().begin()), 1,
      last);
  const double share =
      std::min((time_s - plan.times(next - 1)) / (plan.times(next) - plan.times(next - 1)), 1.0);
  const int width = plan.values_size() / plan.times_size();
  Pose from = skeleton.rest_pose;
  Pose to = from;
  Pose between = from;
  v1::DragRequest step;
  for (const v1::JointLayout& layout : plan.layout()) {
    const SkeletonJoint& joint = skeleton.joints[skeleton.joint_index.at(layout.joint())];
    if (std::cmp_not_equal(joint.width, layout.width()))
      fail(ErrorCode::kAborted, "the rig was edited meanwhile");
    const auto row =
        plan.values().begin() + static_cast<std::ptrdiff_t>(next) * width + layout.offset();
    std::copy_n(row - width, joint.width, from.begin() + joint.offset);
    std::copy_n(row, joint.width, to.begin() + joint.offset);
    blend_joint(joint, from, to, share, between);
    wire::write_joint(joint, between, *step.mutable_joints());
  }
  return step;
}

}  // namespace

std::string move_to_named_pose(const client::Client& client, const std::string& rig,
                               const Skeleton& skeleton, const std::string& pose,
                               const client::CallOptions& options, const std::stop_token& halt) {
  v1::PlanMotionRequest request;
  request.set_rig(rig);
  request.set_goal_pose(pose);
  const auto plan = client.call<v1::PlanMotionResponse>(request, options);
  if (!plan.found()) fail(ErrorCode::kFailedPrecondition, "No way to {}: {}", pose, plan.reason());
  if (plan.times_size() < 2) return fmt::format("It is at {} already", pose);

  client::Drag drag(client, rig);
  const auto began = std::chrono::steady_clock::now();
  for (double time_s = 0; time_s < *plan.times().rbegin() && !drag.done();) {
    if (halt.stop_requested() || options.stop.stop_requested()) break;
    std::this_thread::sleep_for(kMoveStepTime);
    time_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    drag.move(step_at(skeleton, plan, time_s));
  }
  drag.finish();
  if (halt.stop_requested()) return fmt::format("Stopped on the way to {}", pose);
  return fmt::format("Moved to {}{}", pose,
                     plan.incomplete() ? ", but not every shape could be checked" : "");
}

}  // namespace rigcast::viewer
