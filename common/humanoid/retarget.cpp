// A clip takes two passes. The first makes the target's bones point as the source's do, and notes
// where that puts its feet. The second moves the feet onto the source's contacts, and sets the
// joints.

#include "common/humanoid/retarget.h"

#include <algorithm>
#include <cmath>

#include "common/animation/take.h"
#include "common/base/error.h"
#include "common/humanoid/contacts.h"
#include "common/humanoid/planting.h"
#include "common/humanoid/poser.h"
#include "common/humanoid/source_motion.h"
#include "common/humanoid/transfer.h"
#include "common/kinematics/pose.h"

namespace rigcast::humanoid {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

// A planted foot keeps this share of the source's slide, so that a pivot or a glide survives.
constexpr double kKeptSlideShare = 0.75;
// A planted heel rises, and never sinks, so the foot is flat near the low end of its pitch.
constexpr double kFlatQuantile = 0.2;
constexpr double kLargestFootTiltRad = 0.5;

void warn_if_fixed(const Body& target, std::vector<std::string>& warnings) {
  if (target.root_joint >= 0) return;
  warnings.emplace_back(
      "the rig's base is fixed, so its hips stay where they are; load it with --floating to have "
      "it walk");
}

class ClipRetargeter {
 public:
  ClipRetargeter(const Body& source, const SkeletonClip& clip, const Body& target,
                 const ik::Cancelled& cancelled)
      : source_(source),
        target_(target),
        cancelled_(cancelled),
        transfer_(source, target),
        poser_(target),
        width_(ik::packed_width(*target.skeleton, poser_.joints())),
        motion_(source, clip, kMaxTakeNumbers / (width_ + 3 * poser_.joints().size() + 1)),
        times_s_(motion_.times_s()) {}

  RetargetedClip retarget() {
    RetargetedClip result{.frames = times_s_.size()};
    if (motion_.starts_with_calibration()) {
      result.warnings.emplace_back(
          "the first frame is a calibration pose, so it was replaced by the second");
    }
    warn_if_fixed(target_, result.warnings);
    for_each_frame([&](std::size_t frame) { source_stances_.push_back(motion_.at(frame).stance); });
    footfalls_ = find_footfalls(source_, times_s_, source_stances_);
    if (footfalls_.contacts.empty() && times_s_.size() > 1) {
      result.warnings.emplace_back(
          "no foot ever stands still, so the floor is taken to be where a sole is lowest");
    }
    pose_frames(plant_feet());
    limit_speeds(result.warnings);
    result.motion = keys();
    return result;
  }

 private:
  template <class Visit>
  void for_each_frame(Visit visit) const {
    for (std::size_t frame = 0; frame < times_s_.size(); ++frame) {
      if (cancelled_ && cancelled_()) fail(ErrorCode::kCancelled, "the retargeting was cancelled");
      visit(frame);
    }
  }

  [[nodiscard]] BodyPose carried(std::size_t frame) const {
    BodyPose pose = transfer_.carry(motion_.at(frame), footfalls_.floor);
    for (const Side side : kSides)
      turn_foot(target_, side, pose.stance[side].stage_from_foot * flat_from_foot_[side], pose);
    pose.lift(lift_);
    return pose;
  }

  std::optional<Planting> plant_feet() {
    if (transfer_.is_same_build() || target_.root_joint < 0) return std::nullopt;
    for (const Side side : kSides) flat_from_foot_[side] = find_foot_tilt(side);
    std::vector<Stance> stances;
    for_each_frame([&](std::size_t frame) { stances.push_back(carried(frame).stance); });
    lift_onto_floor(stances);
    std::vector<Hold> holds;
    holds.reserve(footfalls_.contacts.size());
    for (const Contact& contact : footfalls_.contacts) holds.push_back(hold_for(contact, stances));
    return Planting(target_, times_s_, stances, holds);
  }

  // A captured foot is seldom level when it stands flat: that depends on where its markers were
  // stuck.
  [[nodiscard]] Quaterniond find_foot_tilt(Side side) const {
    std::vector<double> pitches;
    std::vector<double> rolls;
    for (const Contact& contact : footfalls_.contacts) {
      for (std::size_t frame = contact.first; contact.side == side && frame <= contact.last;
           ++frame) {
        const Vector3d up =
            source_stances_[frame][side].stage_from_foot.conjugate() * Vector3d::UnitZ();
        pitches.push_back(std::atan2(-up.x(), up.z()));
        rolls.push_back(std::atan2(up.y(), up.z()));
      }
    }
    if (pitches.empty()) return Quaterniond::Identity();
    const Eigen::Vector2d tilt_rad(-quantile(pitches, kFlatQuantile), quantile(rolls, 0.5));
    if (tilt_rad.norm() > kLargestFootTiltRad) return Quaterniond::Identity();
    return Quaterniond::FromTwoVectors(Vector3d::UnitZ(),
                                       Vector3d(std::tan(tilt_rad.x()), std::tan(tilt_rad.y()), 1));
  }

  // Moving the whole body spares the knees from making up for feet of another build.
  void lift_onto_floor(std::vector<Stance>& stances) {
    std::vector<double> heights;
    for (const Contact& contact : footfalls_.contacts) {
      const Foot& foot = target_.feet[contact.side];
      for (std::size_t frame = contact.first; contact.is_on_floor && frame <= contact.last;
           ++frame) {
        heights.push_back(stances[frame][contact.side].at(foot.ball).z() - foot.ball_height());
      }
    }
    if (heights.empty()) return;
    lift_ = -quantile(std::move(heights), 0.5);
    for (Stance& stance : stances) {
      BodyPose pose{.stance = stance};
      pose.lift(lift_);
      stance = pose.stance;
    }
  }

  [[nodiscard]] Hold hold_for(const Contact& contact, std::span<const Stance> stances) const {
    const Side side = contact.side;
    const std::size_t count = contact.last - contact.first + 1;
    const auto theirs = std::span(source_stances_).subspan(contact.first, count);
    const Vector3d their_mean = mean_ball(source_, side, theirs);
    const Vector3d our_mean = mean_ball(target_, side, stances.subspan(contact.first, count));
    Hold hold{side, contact.first};
    for (const Stance& stance : theirs) {
      Vector3d& ball = hold.balls.emplace_back(
          our_mean + kKeptSlideShare * transfer_.scale() *
                         (stance[side].at(source_.feet[side].ball) - their_mean));
      if (contact.is_on_floor) ball.z() = target_.feet[side].ball_height();
    }
    return hold;
  }

  std::span<double> row(std::size_t frame) {
    return std::span(rows_).subspan(frame * width_, width_);
  }

  void pose_frames(const std::optional<Planting>& planting) {
    rows_.resize(times_s_.size() * width_);
    Pose pose = target_.reference_pose;
    for_each_frame([&](std::size_t frame) {
      BodyPose wanted = carried(frame);
      if (planting) planting->apply(frame, /*has_floor=*/true, wanted);
      poser_.apply(std::move(wanted), frame > 0, pose);
      ik::pack(*target_.skeleton, poser_.joints(), pose, row(frame));
    });
  }

  void limit_speeds(std::vector<std::string>& warnings) {
    const SkeletonJoint* fastest = nullptr;
    double worst_ratio = 1;
    std::size_t column = 0;
    for (const int index : poser_.joints()) {
      const SkeletonJoint& joint = target_.skeleton->joints[index];
      if (joint.kind == JointKind::kRevolute || joint.kind == JointKind::kContinuous) {
        const double ratio = limit_speed(column) / joint.allowed_speed.turn_rad_per_s;
        if (ratio > worst_ratio) std::tie(fastest, worst_ratio) = std::pair(&joint, ratio);
      }
      column += joint.width;
    }
    if (fastest == nullptr) return;
    warnings.push_back(
        fmt::format("joint '{}' moves at {:.3g} times its speed limit; for a real robot, bake the "
                    "clip with --retime",
                    fastest->name, worst_ratio));
  }

  // The mean of a forward and a backward pass spreads a jump over both sides of it. Gives the peak
  // speed.
  double limit_speed(std::size_t column) {
    const std::size_t count = times_s_.size();
    const auto chase = [&](double last, std::size_t frame, double interval_s) {
      const double most_rad = kFastestRetargetedRadPerS * interval_s;
      return std::clamp(row(frame)[column], last - most_rad, last + most_rad);
    };
    std::vector<double> forward(count, row(0)[column]);
    for (std::size_t frame = 1; frame < count; ++frame)
      forward[frame] = chase(forward[frame - 1], frame, times_s_[frame] - times_s_[frame - 1]);
    double backward = row(count - 1)[column];
    double peak_rad_per_s = 0;
    for (std::size_t frame = count; frame-- > 0;) {
      const bool has_next = frame + 1 < count;
      const double interval_s = has_next ? times_s_[frame + 1] - times_s_[frame] : 0;
      backward = chase(backward, frame, interval_s);
      row(frame)[column] = (forward[frame] + backward) / 2;
      if (has_next)
        peak_rad_per_s = std::max(
            peak_rad_per_s, std::abs(row(frame + 1)[column] - row(frame)[column]) / interval_s);
    }
    return peak_rad_per_s;
  }

  Motion keys() {
    const Skeleton& skeleton = *target_.skeleton;
    JointNames names;
    for (const int joint : poser_.joints()) names.insert(skeleton.joints[joint].name);
    if (names.empty()) fail(ErrorCode::kFailedPrecondition, "the body has no joint to move");
    Take take(skeleton, std::move(names));
    Pose pose = target_.reference_pose;
    for_each_frame([&](std::size_t frame) {
      ik::unpack(skeleton, poser_.joints(), row(frame), pose);
      take.add(times_s_[frame], pose);
    });
    return take.motion();
  }

  const Body& source_;
  const Body& target_;
  const ik::Cancelled& cancelled_;
  Transfer transfer_;
  Poser poser_;
  std::size_t width_;
  SourceMotion motion_;
  std::span<const double> times_s_;
  std::vector<Stance> source_stances_;
  Footfalls footfalls_;
  Paired<Quaterniond> flat_from_foot_{Quaterniond::Identity(), Quaterniond::Identity()};
  double lift_ = 0;
  std::vector<double> rows_;  // The body's joints, packed, frame after frame.
};

}  // namespace

RetargetedClip retarget_clip(const Body& source, const SkeletonClip& clip, const Body& target,
                             const ik::Cancelled& cancelled) {
  return ClipRetargeter(source, clip, target, cancelled).retarget();
}

RetargetedPose retarget_pose(const Body& source, std::span<const double> source_pose,
                             const Body& target, const PoseRetargeting& options,
                             Pose& target_pose) {
  const double time_step_s = options.time_step_s.value_or(kUnbounded);
  if (!(time_step_s > 0))
    refuse("time_step is {}; it must be a positive number of seconds", time_step_s);
  const BodyPose theirs = read_body_pose(source, source_pose);
  const double sole = lowest_sole(source, theirs.stance);
  Poser poser(target);
  RetargetedPose result{poser.joints(), std::min(options.source_floor.value_or(kUnbounded), sole)};
  warn_if_fixed(target, result.warnings);

  const Transfer transfer(source, target);
  BodyPose wanted = transfer.carry(theirs, result.source_floor);
  wanted.lift(transfer.scale() * (sole - result.source_floor) - lowest_sole(target, wanted.stance));
  const Pose before = target_pose;
  poser.apply(std::move(wanted), /*is_near=*/false, target_pose);
  for (const int index : result.joints) {
    const SkeletonJoint& joint = target.skeleton->joints[index];
    if (joint.kind != JointKind::kRevolute && joint.kind != JointKind::kContinuous) continue;
    const double most_rad =
        time_step_s * std::min(kFastestRetargetedRadPerS, joint.allowed_speed.turn_rad_per_s);
    target_pose[joint.offset] =
        std::clamp(target_pose[joint.offset], before[joint.offset] - most_rad,
                   before[joint.offset] + most_rad);
  }
  for (const int index : result.joints)
    clamp_to_limits(target.skeleton->joints[index], target_pose);
  return result;
}

}  // namespace rigcast::humanoid
