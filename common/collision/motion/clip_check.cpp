#include "common/collision/motion/clip_check.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "common/animation/sampling.h"
#include "common/collision/motion/prover.h"

namespace rigcast::collision {
namespace {

constexpr ProofOptions kWholeProof{.first = true, .max_poses = std::numeric_limits<int>::max()};
// Passive joints are taken to move steadily while the keyed ones change by no more than this.
constexpr double kLoopStep = 0.005;
constexpr double kMaxLoopSteps = 4096;

// The curve between two keys, as the four control points of a Bezier curve, one in each column.
Eigen::Matrix<double, Eigen::Dynamic, 4> control_points(const Track& track, std::size_t key,
                                                        int width) {
  const auto at = [&](const std::vector<double>& numbers, std::size_t index) {
    return Eigen::VectorXd::Map(&numbers[index * width], width);
  };
  const double third_s = (track.times_s[key + 1] - track.times_s[key]) / 3;
  Eigen::Matrix<double, Eigen::Dynamic, 4> points(width, 4);
  points << at(track.values, key), at(track.values, key) + third_s * at(track.out_tangents, key),
      at(track.values, key + 1) - third_s * at(track.in_tangents, key + 1),
      at(track.values, key + 1);
  return points;
}

// A Bezier curve and its derivative lie within the hulls of their control points.
void bound_cubic(const Track& track, std::size_t key, std::span<double> change) {
  const int width = static_cast<int>(change.size());
  const auto points = control_points(track, key, width);
  const Eigen::MatrixXd slopes = 3 * (points.rightCols<3>() - points.leftCols<3>());
  if (track.channel != Channel::kRotation) {
    Eigen::VectorXd::Map(change.data(), width) = slopes.cwiseAbs().rowwise().maxCoeff();
    return;
  }
  // The quaternion is normalised, and so turns the faster the shorter it is. No point of the curve
  // is shorter than the samples by more than it moves between two of them.
  constexpr int kSamples = 256;
  const double speed = slopes.colwise().norm().maxCoeff();
  double shortest = (points.transpose() * points.rowwise().sum().normalized()).minCoeff();
  if (shortest < 0.5) {
    double sampled = kUnbounded;
    for (int sample = 0; sample <= kSamples; ++sample) {
      const double t = static_cast<double>(sample) / kSamples;
      const double s = 1 - t;
      sampled = std::min(
          sampled,
          (points * Eigen::Vector4d(s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t)).norm());
    }
    shortest = std::max(shortest, sampled - speed / (2 * kSamples));
  }
  change.front() = shortest > 0 ? 2 * speed / shortest : kBoundless;
}

// Bounds a track's rates, in the form of Course::rates, from one time to a later with no key
// between.
void bound_rates(const Track& track, double from_s, double to_s, std::span<double> rates) {
  std::ranges::fill(rates, 0.0);
  const std::size_t next = std::ranges::upper_bound(track.times_s, from_s) - track.times_s.begin();
  if (next == 0 || next == track.times_s.size() || track.interpolation == Interpolation::kStep)
    return;
  const double* before = &track.values[(next - 1) * rates.size()];
  const double* after = before + rates.size();
  if (track.interpolation == Interpolation::kCubic) {
    bound_cubic(track, next - 1, rates);
  } else if (track.channel == Channel::kRotation) {
    rates.front() = Eigen::Quaterniond(before).normalized().angularDistance(
        Eigen::Quaterniond(after).normalized());
  } else {
    for (std::size_t at = 0; at < rates.size(); ++at) rates[at] = std::abs(after[at] - before[at]);
  }
  for (double& rate : rates)
    rate *= (to_s - from_s) / (track.times_s[next] - track.times_s[next - 1]);
}

std::vector<double> all_key_times_s(std::span<const Track> tracks) {
  std::vector<double> times_s;
  for (const Track& track : tracks)
    times_s.insert(times_s.end(), track.times_s.begin(), track.times_s.end());
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  if (times_s.empty()) times_s.push_back(0);
  return times_s;
}

class ClipProof {
 public:
  ClipProof(Checker& checker, const SkeletonClip& clip, std::span<const double> base,
            const CloseLoops& close_loops)
      : checker_(checker),
        prover_(checker),
        clip_(clip),
        close_loops_(close_loops),
        base_(base),
        pose_(base.begin(), base.end()) {
    for (const Track& track : clip.source->motion.data->tracks)
      tracks_.push_back(with_explicit_tangents(track));
    course_.rates.resize(base.size());
  }

  std::optional<ClipBlockage> run() {
    const std::vector<double> times_s = all_key_times_s(tracks_);
    for (std::size_t key = 0; key < times_s.size(); ++key) {
      go_to(times_s[key]);
      checker_.place(pose_);
      if (const std::optional<Pair> pair = checker_.find_collision())
        return ClipBlockage{times_s[key], *pair};
      if (key + 1 == times_s.size()) break;
      if (const auto blockage = check_between(times_s[key], times_s[key + 1])) {
        go_to(blockage->time_s);
        checker_.place(pose_);
        return blockage;
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool has_loops() const { return !checker_.scene().skeleton().loops.empty(); }

  void go_to(double time_s) {
    if (has_loops()) pose_.assign(base_.begin(), base_.end());
    sample_clip(clip_, time_s, pose_);
    if (has_loops()) close_loops_(base_, pose_);
  }

  std::optional<ClipBlockage> check_between(double from_s, double to_s) {
    for (std::size_t index = 0; index < tracks_.size(); ++index) {
      const Slice target = clip_.targets[index];
      bound_rates(tracks_[index], from_s, to_s,
                  std::span(course_.rates).subspan(target.offset, target.width));
    }
    // A stepped track jumps at its next key, which is no part of this stretch.
    const double end_s = std::nextafter(to_s, from_s);
    if (has_loops()) return check_in_steps(from_s, end_s);
    course_.pose_at = [&](double share, std::span<double> pose) {
      sample_clip(clip_, std::lerp(from_s, end_s, share), pose);
    };
    return timed(prover_.check(course_, pose_, kWholeProof), from_s, end_s);
  }

  std::optional<ClipBlockage> check_in_steps(double from_s, double to_s) {
    const int steps = static_cast<int>(
        std::clamp(std::ceil(std::ranges::max(course_.rates) / kLoopStep), 1.0, kMaxLoopSteps));
    const auto time_s = [&](double step) { return std::lerp(from_s, to_s, step / steps); };
    for (int step = 1; step <= steps; ++step) {
      const Pose before = pose_;
      go_to(time_s(step));
      const auto blockage =
          timed(prover_.check(before, pose_, kWholeProof), time_s(step - 1), time_s(step));
      if (blockage) return blockage;
    }
    return std::nullopt;
  }

  static std::optional<ClipBlockage> timed(const std::optional<Blockage>& blockage, double from_s,
                                           double to_s) {
    if (!blockage) return std::nullopt;
    return ClipBlockage{std::lerp(from_s, to_s, blockage->share), blockage->pair};
  }

  Checker& checker_;
  Prover prover_;
  const SkeletonClip& clip_;
  const CloseLoops& close_loops_;
  std::span<const double> base_;
  std::vector<Track> tracks_;  // With the tangents of smooth ones spelled out.
  Pose pose_;
  Course course_;
};

}  // namespace

std::optional<ClipBlockage> check_clip(Checker& checker, const SkeletonClip& clip,
                                       std::span<const double> base,
                                       const CloseLoops& close_loops) {
  return ClipProof(checker, clip, base, close_loops).run();
}

}  // namespace rigcast::collision
