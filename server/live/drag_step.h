#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/ik/solve.h"
#include "rigcast/v1/pose_service.pb.h"
#include "server/rigs/pins.h"

namespace rigcast::state {

// What kept the joints that a drag holds from the values that it gave them.
struct HoldResult {
  std::vector<int> lagging_joints;            // Their speed limits did.
  std::vector<int> open_loops;                // These would not close, so nothing moved.
  std::optional<collision::Contact> contact;  // They stopped short of this.
};

// What one step of a drag asks of the skeleton. Its names are resolved against one structure and
// its styles, so it must be made again when the rig's structure or items change.
class DragStep {
 public:
  // The request's pins must have been accepted. Throws for an unknown name or a bad number.
  DragStep(const Contents& stored, const v1::DragRequest& request);

  // Sets the joints that it holds, as far from `step_seed` as its time step allows, and closes the
  // loops on them.
  HoldResult hold_joints(const Skeleton& skeleton, std::span<const double> step_seed,
                         Pose& pose) const;

  // Its problem from that pose, in which the held joints are locked.
  [[nodiscard]] ik::Problem problem_from(const Pose& pose) const;

  [[nodiscard]] const ik::Options& options() const { return problem_.options; }
  [[nodiscard]] const std::vector<int>& held_joints() const { return held_joints_; }

  // Those that it holds with their loops', its styles', and the chains of its goals and pins.
  // Throws if the skeleton cannot serve it.
  std::vector<int> moving_joints(const Skeleton& skeleton, ik::Workspace& workspace) const;

  [[nodiscard]] const Pins& pins() const { return pins_; }

 private:
  void carry_loops(const Skeleton& skeleton, std::span<const double> step_seed, const Pose& wanted,
                   Pose& pose, HoldResult& result) const;

  // Some numbers of a pose, each with its place. A request may give just part of a joint, such as
  // its rotation, and the rest then follows the pose beneath.
  using PartialPose = std::vector<std::pair<int, double>>;

  ik::Problem problem_;  // Its posture has no pose; see `posture_`.
  std::vector<int> held_joints_;
  PartialPose held_;
  PartialPose posture_;
  Pins pins_;
};

void lock_joint(int joint, ik::Options& options);

// Whether there is anything for a drag to solve.
bool asks_anything(const ik::Problem& problem);

}  // namespace rigcast::state
