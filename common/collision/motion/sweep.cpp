#include "common/collision/motion/sweep.h"

#include <algorithm>
#include <cmath>

namespace rigcast::collision {
namespace {

// Below this ratio of its stretches a transform keeps angles, for all purposes.
constexpr double kRigidRatio = 1 + 1e-9;
// Below this, the joints that two links share are left out, at the price of that share of the gap.
constexpr double kNearlyRigidRatio = 1.001;

double ratio_of(const Range& stretch) {
  return stretch.lower > 0 ? std::min(stretch.upper / stretch.lower, kBoundless) : kBoundless;
}

// In the joint's own frame. A change of scale moves points as a turn does, by their distance.
struct JointRates {
  double turn_rad = 0;
  double slide = 0;
  Range stretch = {1, 1};
};

JointRates rates_of(const SkeletonJoint& joint, std::span<const double> rates,
                    std::span<const double> middle) {
  const double* own = &rates[joint.offset];
  switch (joint.kind) {
    case JointKind::kRevolute:
    case JointKind::kContinuous:
      return {.turn_rad = std::abs(joint.leader_scale) * own[0]};
    case JointKind::kPrismatic:
      return {.slide = std::abs(joint.leader_scale) * own[0]};
    case JointKind::kUniversal:
      return {.turn_rad = own[0] + own[1]};
    case JointKind::kPlanar:
      return {own[2], std::hypot(own[0], own[1])};
    case JointKind::kBall:
      return {.turn_rad = own[0]};
    case JointKind::kFree:
    case JointKind::kCharacter:
    case JointKind::kFixed:
      break;
  }
  JointRates found{own[3], Eigen::Vector3d(own).norm()};
  if (joint.kind != JointKind::kCharacter) return found;
  const double scaling =
      Eigen::Vector3d(own + channel_slice(joint, Channel::kScale).offset).maxCoeff();
  const Range stretch = joint_stretch(joint, middle);
  found.stretch = {std::max(stretch.lower - scaling / 2, 0.0), stretch.upper + scaling / 2};
  if (scaling > 0) found.turn_rad += std::min(scaling / found.stretch.lower, kBoundless);
  return found;
}

}  // namespace

void Sweep::begin(const Model& model, std::span<const double> rates,
                  std::span<const double> middle) {
  model_ = &model;
  const std::span<const Link> links = model.links();
  links_.resize(links.size());
  axes_.assign(links.size(), {});
  stamp_ = 0;
  for (int index = 1; index < std::ssize(links); ++index) {
    const Link& link = links[index];
    const LinkRates& parent = links_[link.parent];
    const JointRates joint = rates_of(*link.joint, rates, middle);
    const double stretch_above = parent.stretch.upper * link.stretch.upper;
    LinkRates& own = links_[index];
    own.stretch = {parent.stretch.lower * link.stretch.lower * joint.stretch.lower,
                   stretch_above * joint.stretch.upper};
    const double ratio = ratio_of(own.stretch);
    own.turn_rad = ratio * joint.turn_rad;
    own.slide = stretch_above * joint.slide;
    own.has_axis = ratio < kRigidRatio &&
                   (is_scalar(link.joint->kind) || link.joint->kind == JointKind::kPlanar);
    own.moving_above = joint.turn_rad > 0 || joint.slide > 0 ? index : parent.moving_above;
  }
}

void Sweep::start_from(const Placement& placement) {
  placement_ = &placement;
  ++stamp_;
  world_speeds_.assign(links_.size(), -1);
}

double Sweep::speed_of(int link) {
  double& speed = world_speeds_[link];
  if (speed < 0) speed = speed_below(link, 0);
  return speed;
}

double Sweep::speed_below(int link, int top) {
  const std::span<const Link> links = model_->links();
  const Eigen::Vector3d centre = placement_->world_from_link(link) * links[link].centre;
  const double radius = placement_->stretch(link) * links[link].radius;
  double speed = 0;
  for (int at = links_[link].moving_above; at > top; at = links_[links[at].parent].moving_above) {
    const Eigen::Affine3d& frame = placement_->world_from_link(at);
    Eigen::Vector3d arm = centre - frame.translation();
    if (links_[at].has_axis) {
      PlacedAxis& axis = axes_[at];
      if (axis.stamp != stamp_)
        axis = {frame.linear() * links[at].joint->axis / placement_->stretch(at), stamp_};
      arm = arm.cross(axis.direction);
    }
    speed += links_[at].slide + links_[at].turn_rad * (arm.norm() + radius);
  }
  return speed * kRigidRatio;
}

Sweep::Approach Sweep::approach_of(Pair pair) {
  const Scene& scene = placement_->scene();
  const int link = scene.fixture(pair.solid).link;
  const int other_link = scene.fixture(pair.other).link;
  if (other_link == 0) return {speed_of(link)};
  // A link's parent has a lower number than it has.
  int shared = link;
  for (int other = other_link; shared != other;) {
    int& later = shared > other ? shared : other;
    later = model_->links()[later].parent;
  }
  const double ratio = ratio_of(links_[shared].stretch);
  if (links_[shared].moving_above == 0 || ratio > kNearlyRigidRatio) {
    return {speed_of(link) + speed_of(other_link)};
  }
  const double speed = speed_below(link, shared) + speed_below(other_link, shared);
  return {speed, speed == 0 && ratio < kRigidRatio ? 1 : 1 / ratio};
}

}  // namespace rigcast::collision
