#include "common/formats/fbx/motion/evaluator.h"

#include <algorithm>
#include <cmath>

namespace rigcast::formats::fbx {
namespace {

Eigen::Vector3d driven_value(const Driver* driver, double time_s, const Eigen::Vector3d& saved) {
  return driver != nullptr ? driver->at(time_s, saved) : saved;
}

}  // namespace

Evaluator::Evaluator(const std::vector<Frame>& frames, const Take& take, Job& job)
    : frames_(frames), job_(job) {
  job.spend(3 * frames.size());
  drivers_.reserve(frames.size());
  for (const Frame& frame : frames) {
    drivers_.push_back({take.find(frame.model, kTranslation), take.find(frame.model, kRotation),
                        take.find(frame.model, kScaling)});
  }
}

Eigen::Vector3d Evaluator::own_scale(int frame, double time_s) const {
  // Animators hide things by a scale of 0, which a child that compensates could not undo.
  constexpr double kLeastScale = 1e-6;
  Eigen::Vector3d factors = driven_value(drivers_[frame].scaling, time_s, frames_[frame].scaling);
  for (double& factor : factors) {
    if (std::abs(factor) < kLeastScale) factor = kLeastScale;
  }
  return factors;
}

Eigen::Vector3d Evaluator::total_scale(int frame, double time_s) const {
  Eigen::Vector3d total = Eigen::Vector3d::Ones();
  for (; frame >= 0; frame = frames_[frame].scale_source) {
    job_.spend(3);
    total = total.cwiseProduct(own_scale(frame, time_s));
  }
  return total;
}

Eigen::Vector3d Evaluator::scale(int frame, double time_s) const {
  const int parent = frames_[frame].parent;
  switch (frames_[frame].kind) {
    case Frame::Kind::kPlain:
      break;
    case Frame::Kind::kCompensating:
      return own_scale(frame, time_s).cwiseQuotient(own_scale(parent, time_s));
    case Frame::Kind::kUnscaled:
      return total_scale(parent, time_s).cwiseInverse();
    case Frame::Kind::kBelowUnscaled:
      return total_scale(frame, time_s);
  }
  return own_scale(frame, time_s);
}

Eigen::Quaterniond Evaluator::rotation(int frame, double time_s) const {
  return frames_[frame].placement.rotation(
      driven_value(drivers_[frame].rotation, time_s, frames_[frame].rotation_deg));
}

Eigen::Vector3d Evaluator::translation(int frame, double time_s) const {
  const Frame& own = frames_[frame];
  Eigen::Vector3d in_parent =
      driven_value(drivers_[frame].translation, time_s, own.translation) +
      own.placement.pivot_shift(rotation(frame, time_s), own_scale(frame, time_s));
  if (own.kind != Frame::Kind::kBelowUnscaled) return in_parent;
  return in_parent.cwiseProduct(total_scale(frames_[own.parent].parent, time_s));
}

Eigen::VectorXd Evaluator::values(int frame, Channel channel, double time_s) const {
  if (channel == Channel::kRotation) return rotation(frame, time_s).coeffs();
  return channel == Channel::kScale ? scale(frame, time_s) : translation(frame, time_s);
}

Trs Evaluator::transform(int frame, double time_s) const {
  return {translation(frame, time_s), rotation(frame, time_s), scale(frame, time_s)};
}

std::vector<const Driver*> Evaluator::drivers(int frame, Channel channel) const {
  const Frame& own = frames_[frame];
  std::vector<const Driver*> found;
  const auto add_total_scale = [&](int from) {
    for (; from >= 0; from = frames_[from].scale_source) found.push_back(drivers_[from].scaling);
  };
  if (channel == Channel::kRotation) {
    found.push_back(drivers_[frame].rotation);
  } else if (channel == Channel::kTranslation) {
    found.push_back(drivers_[frame].translation);
    if (own.placement.has_pivots()) {
      found.insert(found.end(), {drivers_[frame].rotation, drivers_[frame].scaling});
    }
    if (own.kind == Frame::Kind::kBelowUnscaled) add_total_scale(frames_[own.parent].parent);
  } else {
    found.push_back(drivers_[frame].scaling);
    if (own.kind == Frame::Kind::kCompensating) found.push_back(drivers_[own.parent].scaling);
    if (own.kind == Frame::Kind::kUnscaled) add_total_scale(own.parent);
    if (own.kind == Frame::Kind::kBelowUnscaled) add_total_scale(own.scale_source);
  }
  job_.spend(found.size());
  std::erase(found, nullptr);
  return found;
}

}  // namespace rigcast::formats::fbx
