#pragma once

#include <span>
#include <vector>

#include "common/humanoid/body_pose.h"
#include "common/ik/solve.h"

namespace rigcast::humanoid {

// Finds the joint values that give a rig a BodyPose. Free joints get their bones' frames exactly.
// Limbs with one-axis joints or limits come as near as they can by IK: they point the same way, and
// the ball of each foot is in the same place. It keeps a pointer to the body.
class Poser {
 public:
  explicit Poser(const Body& body);

  // Every joint of the body, in the skeleton's order.
  [[nodiscard]] const std::vector<int>& joints() const { return joints_; }

  // `pose` holds where the IK starts from. `is_near` says that it was a like pose, such as the last
  // frame's. A body that has no root joint keeps its hips where they are, and does the rest from
  // there.
  void apply(BodyPose wanted, bool is_near, Pose& pose);
  // The same for the legs alone, as they hang from the hips where `pose` has those.
  void apply_legs(const BodyPose& wanted, Pose& pose);

 private:
  // A trunk, neck or limb. Toes and fingers count too, but never have goals.
  struct Chain {
    std::vector<int> bones;
    ik::Problem problem;          // It has no goals if the joints can be set directly.
    std::vector<int> goal_bones;  // For each goal.
    std::vector<int> joints;
    ik::Workspace workspace;
    Pose pose;  // The reference pose but for `joints`, so that the solver is prepared only once.
    Eigen::Affine3d world_from_base = Eigen::Affine3d::Identity();  // In the reference pose.
  };

  void add_chain(std::vector<int> bones, bool may_solve);
  void add_goals(int index, bool is_last, Chain& chain) const;
  void set_chain(Chain& chain, const BodyPose& wanted, bool is_near, Pose& pose);
  void aim_goals(Chain& chain, const BodyPose& wanted, const Pose& pose) const;
  double descend(Chain& chain, int rounds, Pose& pose);

  const Body* body_;
  std::vector<Chain> chains_;  // Parents first.
  std::vector<int> joints_;
  ik::Answer answer_;
  Pose other_;
};

}  // namespace rigcast::humanoid
