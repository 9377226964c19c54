#include "common/humanoid/anatomy.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/humanoid/joint_turns.h"
#include "common/humanoid/norms.h"
#include "common/humanoid/poser.h"
#include "common/kinematics/fk.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

constexpr double kRadPerDeg = std::numbers::pi / 180;
constexpr int kTwist = ik::JointRange::kTwist;

// No one joint of a spine takes more than this share of its range.
constexpr double kLargestSpineShare = 0.45;
// How much neighbours in a spine or neck differ. A head nods by itself, though.
constexpr double kEvenSpreadDeg = 2.5;
constexpr double kNodSpreadDeg = 14;
// The head undoes this share of the trunk's bend forward, bend sideways and turn, to within so many
// degrees.
constexpr std::array<std::pair<double, double>, 3> kLevelHead = {{{0.6, 16}, {0.9, 5}, {0.4, 40}}};
// The toes reach this share further than the ball does from the ankle.
constexpr double kToeTipShare = 0.35;

bool is_hinge(Part part) { return part == kArm.middle || part == kLeg.middle; }
bool is_limb(Part part) { return is_paired(part) && part != Part::kHand && !is_finger(part); }
bool relaxes_unasked(Part part) {
  return (part >= Part::kHead && part <= Part::kHand) || part == Part::kNeck;
}

class AnatomyMaker {
 public:
  explicit AnatomyMaker(const Body& body)
      : body_(body), skeleton_(*body.skeleton), range_of_(body.bones.size(), -1) {}

  ik::Anatomy make() {
    anatomy_ = {
        .still_joints = body_.helper_joints, .up = body_.up(), .rest_floor = body_.rest_floor};
    const std::vector<int> spine = column(Part::kSpine, Part::kChest);
    const std::vector<int> neck = column(Part::kNeck, Part::kHead);
    add_ranges(spine.size(), neck.size());
    const std::vector<int> spine_ranges = add_column(spine, Part::kSpine);
    add_level_head(spine_ranges, add_column(neck, Part::kNeck));
    for (std::size_t index = 1; index < body_.bones.size(); ++index) {
      if (is_paired(body_.bones[index].part) && range_of_[index] >= 0)
        add_tendencies(body_.bones[index], range_of_[index]);
    }
    for (const Side side : kSides) add_sole(side);
    add_root();
    return std::move(anatomy_);
  }

 private:
  [[nodiscard]] std::vector<int> column(Part part, Part top) const {
    std::vector<int> bones = body_.segments(part);
    if (body_.find(top) > 0) bones.push_back(body_.find(top));
    return bones;
  }

  // A bone's range, as if its joint's axes were the bone's canonical ones.
  [[nodiscard]] ik::JointRange canonical_range(const Bone& bone, double share) const {
    const Norm& norm = norm_of(bone.part);
    const Vector3d flip = bone.side == Side::kLeft ? Vector3d(1, 1, 1) : Vector3d(-1, 1, -1);
    ik::JointRange range{
        .neutral = rotation_from_vector(kRadPerDeg * flip.cwiseProduct(norm.neutral_deg)),
        .twists_first = bone.part == Part::kHand,
        .bending_sign = is_hinge(bone.part) ? 1.0 : 0.0,
        .relaxes_unasked = relaxes_unasked(bone.part)};
    for (int i = 0; i < 3; ++i) {
      const AngleNorm& angle = norm.angles.at(i);
      range.axes.col(i) = flip.cwiseProduct(angle.axis);
      range.lower_rad[i] = share * kRadPerDeg * angle.lower_deg;
      range.upper_rad[i] = share * kRadPerDeg * angle.upper_deg;
      range.likely_rad[i] = share * kRadPerDeg * angle.likely_deg;
    }
    // Fingers count from how they were modelled, and a hinge keeps the slant that it was built
    // with.
    if (is_finger(bone.part)) range.neutral = reference_turn(body_, bone);
    if (is_hinge(bone.part)) {
      range.neutral = rotation_from_vector(
          split_swing_twist(reference_turn(body_, bone), range.axes.col(kTwist)).swing_rad);
    }
    return range;
  }

  void add_ranges(std::size_t spine_bones, std::size_t neck_bones) {
    BodyPose likely{{body_.bones.front().stage_from_bone}};
    for (std::size_t index = 1; index < body_.bones.size(); ++index) {
      const Bone& bone = body_.bones[index];
      double share = 1;
      if (bone.part == Part::kSpine || bone.part == Part::kChest)
        share = std::min(1.0 / static_cast<double>(spine_bones), kLargestSpineShare);
      if (bone.part == Part::kNeck || bone.part == Part::kHead)
        share = 1.0 / static_cast<double>(neck_bones);
      const ik::JointRange range = canonical_range(bone, share);
      likely.stage_from_bone.push_back(likely.stage_from_bone[bone.parent] *
                                       range.rotation_at(range.likely_rad));
      if (bone.joints.size() != 1 || !has_rotation(skeleton_.joints[bone.joints.front()])) continue;
      range_of_[index] = static_cast<int>(anatomy_.ranges.size());
      anatomy_.ranges.push_back(in_joint_terms(bone, range));
    }
    hang_legs(body_, Vector3d::Zero(), likely);
    Pose likely_pose = body_.reference_pose;
    Poser(body_).apply(std::move(likely), /*is_near=*/false, likely_pose);
    for (const Bone& bone : body_.bones) {
      for (const int joint : bone.joints) add_motor(bone, joint, likely_pose);
    }
  }

  [[nodiscard]] ik::JointRange in_joint_terms(const Bone& bone, ik::JointRange range) const {
    range.joint = bone.joints.front();
    const SkeletonJoint& joint = skeleton_.joints[range.joint];
    const Eigen::Matrix3d joint_from_bone = joint_from_frame(body_, joint, bone.stage_from_bone);
    range.neutral =
        rotation_of(joint, body_.reference_pose) *
        with_axis_mapped(joint_from_bone, reference_turn(body_, bone).conjugate() * range.neutral);
    range.axes = joint_from_bone * range.axes;
    return range;
  }

  void add_motor(const Bone& bone, int index, const Pose& likely_pose) {
    const SkeletonJoint& joint = skeleton_.joints[index];
    if (joint.kind != JointKind::kRevolute && joint.kind != JointKind::kContinuous) return;
    ik::JointRange range{.joint = index, .relaxes_unasked = relaxes_unasked(bone.part)};
    range.lower_rad[kTwist] = -kUnbounded;
    range.upper_rad[kTwist] = kUnbounded;
    range.likely_rad[kTwist] = likely_pose[joint.offset];
    if (is_hinge(bone.part)) keep_from_bending_back(bone, joint, range);
    anatomy_.tendencies.push_back({{{static_cast<int>(anatomy_.ranges.size()), kTwist}},
                                   range.likely_rad[kTwist],
                                   kRadPerDeg * norm_of(bone.part).motor_spread_deg,
                                   is_limb(bone.part)});
    anatomy_.ranges.push_back(range);
  }

  void keep_from_bending_back(const Bone& bone, const SkeletonJoint& joint,
                              ik::JointRange& range) const {
    const Vector3d hinge = bending_axis(bone.part, bone.side);
    const double cosine =
        joint.axis.dot(joint_from_frame(body_, joint, bone.stage_from_bone) * hinge);
    if (std::abs(cosine) < 0.7) return;
    range.bending_sign = std::copysign(1.0, cosine);
    const double bend_rad = split_swing_twist(reference_turn(body_, bone), hinge).twist_rad;
    range.straight_rad = body_.reference_pose[joint.offset] - range.bending_sign * bend_rad;
    if (joint.kind == JointKind::kRevolute)
      range.straight_rad =
          std::clamp(range.straight_rad, joint.limits[0].lower, joint.limits[0].upper);
    (cosine > 0 ? range.lower_rad : range.upper_rad)[kTwist] = range.straight_rad;
  }

  // Gives the column's ranges, from the top down. A goal that moves any of them moves the top one.
  std::vector<int> add_column(std::span<const int> bones, Part part) {
    std::vector<int> ranges;
    for (const int bone : bones) {
      if (range_of_[bone] >= 0) ranges.insert(ranges.begin(), range_of_[bone]);
    }
    for (int angle = 0; angle < 3 && !ranges.empty(); ++angle) {
      const AngleNorm& norm = norm_of(part).angles.at(angle);
      ik::Tendency total{{}, kRadPerDeg * norm.likely_deg, kRadPerDeg * norm.spread_deg};
      for (std::size_t at = 0; at < ranges.size(); ++at) {
        total.terms.push_back({ranges[at], angle});
        if (at == 0) continue;
        const bool nods = part == Part::kNeck && at == 1 && angle != kTwist;
        anatomy_.tendencies.push_back({{{ranges[at], angle}, {ranges[at - 1], angle, -1}},
                                       0,
                                       kRadPerDeg * (nods ? kNodSpreadDeg : kEvenSpreadDeg)});
      }
      anatomy_.tendencies.push_back(std::move(total));
    }
    return ranges;
  }

  void add_level_head(std::span<const int> spine, std::span<const int> neck) {
    for (int angle = 0; angle < 3 && !neck.empty(); ++angle) {
      const auto [share, spread_deg] = kLevelHead.at(angle);
      ik::Tendency level{.spread_rad = kRadPerDeg * spread_deg};
      for (const int range : neck) level.terms.push_back({range, angle});
      for (const int range : spine) level.terms.push_back({range, angle, share});
      anatomy_.tendencies.push_back(std::move(level));
    }
  }

  void add_tendencies(const Bone& bone, int range) {
    for (int angle = 0; angle < 3; ++angle) {
      const AngleNorm& norm = norm_of(bone.part).angles.at(angle);
      const bool is_fixed = norm.lower_deg == norm.upper_deg;
      ik::Tendency tendency{{{range, angle}},
                            kRadPerDeg * norm.likely_deg,
                            kRadPerDeg * norm.spread_deg,
                            is_limb(bone.part) && !is_fixed};
      for (const Influence& influence : norm.influences) {
        const int other = body_.find(influence.part, bone.side);
        if (other < 0 || range_of_[other] < 0) continue;
        tendency.terms.push_back(
            {range_of_[other], influence.angle, -influence.gain, kRadPerDeg * influence.from_deg});
        const double likely_deg = norm_of(influence.part).angles.at(influence.angle).likely_deg;
        if (std::isinf(influence.from_deg))
          tendency.mean_rad -= kRadPerDeg * influence.gain * likely_deg;
      }
      anatomy_.tendencies.push_back(std::move(tendency));
    }
  }

  void add_sole(Side side) {
    const Bone& bone = body_.bone(Part::kFoot, side);
    const Foot& foot = body_.feet[side];
    const int toe = body_.find(Part::kToe, side);
    ik::Sole& sole = anatomy_.soles.emplace_back();
    const auto add = [&](int node, const Vector3d& in_foot, double radius = 0) {
      const Vector3d in_world =
          body_.world_from_stage * (bone.place + bone.stage_from_bone * in_foot);
      sole.points.push_back(
          {node, world_from_node(skeleton_, body_.reference_pose, node).inverse() * in_world,
           radius});
    };
    // The ankle and the ball are spheres, or a foot would roll over to get them nearer the floor.
    add(bone.carrier, Vector3d::Zero(),
        std::min(foot.sole_depth, bone.place.z() - body_.rest_floor));
    add(bone.carrier, foot.under_heel());
    add(bone.carrier, foot.ball, foot.ball_height());
    add(toe < 0 ? bone.carrier : body_.bones[toe].carrier,
        foot.under_ball() + kToeTipShare * foot.ball.x() * Vector3d::UnitX());
    for (const Bone& other : body_.bones) {
      if (other.side != side || other.part < Part::kThigh || other.part > Part::kToe) continue;
      sole.leg_joints.insert(sole.leg_joints.end(), other.joints.begin(), other.joints.end());
    }
  }

  void add_root() {
    if (body_.sliding_root < 0) return;
    anatomy_.root_joint = body_.sliding_root;
    anatomy_.root_rise =
        world_from_joint(skeleton_, skeleton_.joints[body_.sliding_root], body_.reference_pose)
            .linear()
            .inverse() *
        body_.up();
  }

  const Body& body_;
  const Skeleton& skeleton_;
  std::vector<int> range_of_;  // For each bone that one joint turns every way; else -1.
  ik::Anatomy anatomy_;
};

}  // namespace

ik::Anatomy make_anatomy(const Body& body) { return AnatomyMaker(body).make(); }

}  // namespace rigcast::humanoid
