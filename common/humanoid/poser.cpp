#include "common/humanoid/poser.h"

#include <algorithm>
#include <utility>

#include "common/humanoid/joint_turns.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {
namespace {

// Against the weight of 1 that a limb's direction has. Twists and hands take what freedom is left.
constexpr double kTwistWeight = 0.01;
constexpr double kHandWeight = 0.02;
constexpr double kFootWeight = 0.3;
constexpr double kBallWeight = 300;

constexpr int kIterationsPerRound = 10;
constexpr int kRoundsFromAfar = 4;
// The goals of a chain are never all met, so it is the tolerance that says when progress is too
// slow.
constexpr double kPosingToleranceRad = 1e-3;
// A limb that misses by more, as a weighted sum of squared radians, may be caught on a limit.
constexpr double kSuspectMisfit = 0.1;
constexpr double kClearlyBetterShare = 0.5;

std::vector<int> existing(std::vector<int> bones) {
  std::erase_if(bones, [](int bone) { return bone <= 0; });
  return bones;
}

std::vector<int> column(const Body& body, Part part, Part top) {
  std::vector<int> bones = body.segments(part);
  bones.push_back(body.find(top));
  return existing(std::move(bones));
}

}  // namespace

Poser::Poser(const Body& body) : body_(&body), joints_(body.helper_joints) {
  add_chain(column(body, Part::kSpine, Part::kChest), true);
  add_chain(column(body, Part::kNeck, Part::kHead), true);
  for (const Side side : kSides) {
    const auto find = [&](Part part) { return body.find(part, side); };
    add_chain(
        existing({find(Part::kClavicle), find(kArm.upper), find(kArm.middle), find(kArm.end)}),
        true);
    for (const Part finger : kFingers) add_chain(body.segments(finger, side), false);
    add_chain({find(kLeg.upper), find(kLeg.middle), find(kLeg.end)}, true);
    add_chain(existing({find(Part::kToe)}), false);
  }
  if (body.root_joint >= 0) joints_.push_back(body.root_joint);
  std::ranges::sort(joints_);
  joints_.erase(std::unique(joints_.begin(), joints_.end()), joints_.end());
}

void Poser::add_chain(std::vector<int> bones, bool may_solve) {
  if (bones.empty()) return;
  const Body& body = *body_;
  Chain& chain = chains_.emplace_back();
  chain.bones = std::move(bones);
  bool needs_solver = false;
  for (const int index : chain.bones) {
    const Bone& bone = body.bones[index];
    joints_.insert(joints_.end(), bone.joints.begin(), bone.joints.end());
    needs_solver = needs_solver || (!bone.joints.empty() && body.free_joint(bone) == nullptr);
  }
  if (!may_solve || !needs_solver) return;

  for (const int index : chain.bones) add_goals(index, index == chain.bones.back(), chain);
  const int base = body.bones[body.bones[chain.bones.front()].parent].carrier;
  for (ik::Goal& goal : chain.problem.goals) goal.stop_node = base;
  chain.problem.options = {.search = ik::Search::kLocal,
                           .rotation_tolerance_rad = kPosingToleranceRad,
                           .max_iterations = kIterationsPerRound,
                           .root_motion = false,
                           .explains_misses = false};
  for (const int joint : ik::moving_joints(*body.skeleton, chain.problem, chain.workspace)) {
    if (std::ranges::binary_search(body.helper_joints, joint))
      chain.problem.options.joints.push_back({joint, true});
  }
  chain.joints = ik::moving_joints(*body.skeleton, chain.problem, chain.workspace);
  joints_.insert(joints_.end(), chain.joints.begin(), chain.joints.end());
  chain.pose = body.reference_pose;
  chain.world_from_base = world_from_node(*body.skeleton, body.reference_pose, base);
}

void Poser::add_goals(int index, bool is_last, Chain& chain) const {
  const Body& body = *body_;
  const Bone& bone = body.bones[index];
  const auto add = [&](ik::GoalKind kind, double weight) {
    chain.problem.goals.push_back(
        {.node = bone.carrier, .kind = std::move(kind), .weight = weight});
    chain.goal_bones.push_back(index);
  };
  const ik::PoseGoal rotation{.rotation = Eigen::Quaterniond::Identity()};
  if (bone.part == kArm.upper || bone.part == kLeg.upper || bone.part == kArm.middle ||
      bone.part == kLeg.middle) {
    add(ik::AlignGoal{.axis_in_node = bone.carrier_from_bone * along_limb(bone.part, bone.side)},
        1);
    if (bone.part == kArm.upper || bone.part == kLeg.upper) add(rotation, kTwistWeight);
  } else if (bone.part == Part::kFoot) {
    const Eigen::Vector3d ball =
        body.world_from_stage * (bone.place + bone.stage_from_bone * body.feet[bone.side].ball);
    add(rotation, kFootWeight);
    add(
        ik::PoseGoal{
            .position = ball,
            .point_in_node =
                world_from_node(*body.skeleton, body.reference_pose, bone.carrier).inverse() *
                ball},
        kBallWeight);
  } else if (is_last || !bone.joints.empty()) {
    add(rotation, bone.part == Part::kHand ? kHandWeight : 1);
  }
}

void Poser::apply(BodyPose wanted, bool is_near, Pose& pose) {
  const Body& body = *body_;
  if (body.root_joint >= 0) {
    turn_bone(body, body.skeleton->joints[body.root_joint], body.bones.front(),
              wanted.stage_from_bone.front(), pose);
    clamp_to_limits(body.skeleton->joints[body.root_joint], pose);
    move_pelvis(body, pelvis_of(wanted.stance), pose);
  } else {
    const BodyPose now = read_body_pose(body, body.reference_pose);
    wanted.move(Eigen::Translation3d(pelvis_of(now.stance)) * now.stage_from_bone.front() *
                wanted.stage_from_bone.front().conjugate() *
                Eigen::Translation3d(-pelvis_of(wanted.stance)));
  }
  for (Chain& chain : chains_) set_chain(chain, wanted, is_near, pose);
}

void Poser::apply_legs(const BodyPose& wanted, Pose& pose) {
  for (Chain& chain : chains_) {
    if (body_->bones[chain.bones.front()].part == kLeg.upper) set_chain(chain, wanted, true, pose);
  }
}

void Poser::set_chain(Chain& chain, const BodyPose& wanted, bool is_near, Pose& pose) {
  const Skeleton& skeleton = *body_->skeleton;
  if (chain.problem.goals.empty()) {
    for (const int index : chain.bones) {
      const Bone& bone = body_->bones[index];
      if (bone.joints.empty() || !has_rotation(skeleton.joints[bone.joints.back()])) continue;
      turn_bone(*body_, skeleton.joints[bone.joints.back()], bone, wanted.stage_from_bone[index],
                pose);
      clamp_to_limits(skeleton.joints[bone.joints.back()], pose);
    }
    return;
  }
  aim_goals(chain, wanted, pose);
  for (const int joint : chain.joints) copy_numbers(skeleton.joints[joint], pose, chain.pose);
  const double misfit = descend(chain, is_near ? 1 : kRoundsFromAfar, chain.pose);
  if (misfit > kSuspectMisfit && chain.joints.size() > 3) {
    other_ = body_->reference_pose;
    if (descend(chain, 2, other_) < kClearlyBetterShare * misfit) chain.pose.swap(other_);
  }
  for (const int joint : chain.joints) copy_numbers(skeleton.joints[joint], chain.pose, pose);
}

// The targets are moved to where they would be if the chain's base were still in the reference
// pose.
void Poser::aim_goals(Chain& chain, const BodyPose& wanted, const Pose& pose) const {
  const Body& body = *body_;
  const Eigen::Affine3d reference_from_world =
      chain.world_from_base *
      world_from_node(*body.skeleton, pose, chain.problem.goals.front().stop_node).inverse();
  const Eigen::Matrix3d reference_from_stage =
      orthogonal_part(reference_from_world.linear()) * body.world_from_stage;
  for (std::size_t index = 0; index < chain.goal_bones.size(); ++index) {
    const Bone& bone = body.bones[chain.goal_bones[index]];
    const Eigen::Matrix3d frame =
        reference_from_stage * wanted.stage_from_bone[chain.goal_bones[index]];
    ik::GoalKind& kind = chain.problem.goals[index].kind;
    if (auto* align = std::get_if<ik::AlignGoal>(&kind)) {
      align->direction = frame * along_limb(bone.part, bone.side);
    } else if (auto& goal = std::get<ik::PoseGoal>(kind); goal.position) {
      goal.position =
          reference_from_world *
          (body.world_from_stage * wanted.stance[bone.side].at(body.feet[bone.side].ball));
    } else {
      goal.rotation =
          Eigen::Quaterniond(nearest_rotation(frame * bone.carrier_from_bone.transpose()))
              .normalized();
    }
  }
}

// Gives the misfit.
double Poser::descend(Chain& chain, int rounds, Pose& pose) {
  for (int round = 0; round < rounds; ++round) {
    ik::solve(*body_->skeleton, chain.problem, pose, chain.workspace, answer_);
    pose.swap(answer_.pose);
  }
  double misfit = 0;
  for (std::size_t index = 0; index < answer_.goals.size(); ++index) {
    const double error = answer_.goals[index].rotation_error_rad +
                         answer_.goals[index].position_error / body_->leg_length;
    misfit += chain.problem.goals[index].weight * error * error;
  }
  return misfit;
}

}  // namespace rigcast::humanoid
