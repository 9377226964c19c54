#include "common/humanoid/source_motion.h"

#include <algorithm>
#include <cmath>

#include "common/animation/keys.h"
#include "common/animation/sampling.h"
#include "common/base/error.h"

namespace rigcast::humanoid {
namespace {

constexpr double kShortestFrameS = 1.0 / 250;
constexpr double kLongestFrameS = 1.0 / 29.9;

// A first key is for calibration if its arms are held out, and the body leaps from it to the next.
constexpr double kArmsOutCosine = 0.9;
constexpr double kLeapRad = 0.35;
constexpr double kLeapRatio = 4;

constexpr std::size_t kUprightSamples = 32;

std::vector<double> frame_times_s(const Motion& motion, std::size_t max_frames) {
  const std::vector<double> keys_s = key_times_s(motion, {});
  if (keys_s.empty()) refuse("the clip has no keys");
  std::vector<double> times_s{keys_s.front()};
  for (const double key_s : std::span(keys_s).subspan(1)) {
    const double from_s = times_s.back();
    if (key_s - from_s < kShortestFrameS && key_s != keys_s.back()) continue;
    const double steps = std::ceil((key_s - from_s) / kLongestFrameS);
    if (static_cast<double>(times_s.size()) + steps > static_cast<double>(max_frames)) {
      fail(ErrorCode::kResourceExhausted,
           "the clip takes more than {} frames, which is the limit for this rig; trim it",
           max_frames);
    }
    for (int step = 1; step <= steps; ++step)
      times_s.push_back(std::lerp(from_s, key_s, step / steps));
  }
  return times_s;
}

// The furthest that any bone turns, with the pelvis's travel in legs counted as a turn.
double change_rad(const Body& body, const BodyPose& from, const BodyPose& to) {
  double largest = (pelvis_of(to.stance) - pelvis_of(from.stance)).norm() / body.leg_length;
  for (std::size_t index = 0; index < body.bones.size(); ++index) {
    if (is_finger(body.bones[index].part)) continue;
    largest =
        std::max(largest, from.stage_from_bone[index].angularDistance(to.stage_from_bone[index]));
  }
  return largest;
}

Eigen::Vector3d declared_up(const Body& body) {
  const UpAxis axis = body.skeleton->rig->up_axis;
  return body.world_from_stage.row(axis == UpAxis::kZ ? 2 : axis == UpAxis::kY ? 1 : 0);
}

}  // namespace

SourceMotion::SourceMotion(const Body& body, const SkeletonClip& clip, std::size_t max_frames)
    : body_(&body), clip_(&clip), times_s_(frame_times_s(*clip.source->motion.data, max_frames)) {
  if (is_first_key_calibration()) first_frame_ = 1;
  stand_upright();
}

BodyPose SourceMotion::at(std::size_t frame) const {
  Pose pose = body_->skeleton->rest_pose;
  sample_clip(*clip_, times_s_[std::max(frame, first_frame_)], pose);
  BodyPose read = read_body_pose(*body_, pose);
  read.move(upright_from_stage_);
  return read;
}

bool SourceMotion::is_first_key_calibration() const {
  if (times_s_.size() < 3) return false;
  const BodyPose first = at(0);
  const BodyPose second = at(1);
  const auto is_held_out = [&](Side side) {
    const Eigen::Vector3d along = along_limb(kArm.upper, side);
    return (first.stage_from_bone.front() * along)
               .dot(first.stage_from_bone[body_->find(kArm.upper, side)] * along) > kArmsOutCosine;
  };
  return std::ranges::all_of(kSides, is_held_out) &&
         change_rad(*body_, first, second) >
             std::max(kLeapRad, kLeapRatio * change_rad(*body_, second, at(2)));
}

// Some files lay the body along one axis at rest, and stand it along the declared one only in a
// clip.
void SourceMotion::stand_upright() {
  const Eigen::Vector3d up = declared_up(*body_);
  if (up.z() > 0.5) return;
  Eigen::Vector3d trunk = Eigen::Vector3d::Zero();
  for (std::size_t sample = 0; sample < kUprightSamples; ++sample) {
    trunk += at(sample * times_s_.size() / kUprightSamples).stage_from_bone.front() *
             Eigen::Vector3d::UnitZ();
  }
  if (trunk.dot(up) > std::abs(trunk.z())) {
    upright_from_stage_ = Eigen::Quaterniond::FromTwoVectors(up, Eigen::Vector3d::UnitZ());
  }
}

}  // namespace rigcast::humanoid
