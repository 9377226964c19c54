#pragma once

#include <cmath>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "common/collision/motion/prover.h"

namespace rigcast::planning {

// The numbers of the joints that a plan moves, packed one after another.
using State = std::vector<double>;

// The space in which a motion is searched for: some joints, within their limits, with the loops
// closed.
class Space {
 public:
  // `joints` are in order. The ends are whole poses, and `start` holds all the other joints.
  Space(collision::Checker& checker, std::span<const int> joints, const Pose& start,
        const Pose& goal);

  [[nodiscard]] std::size_t width() const { return numbers_.size(); }
  [[nodiscard]] State state_of(const Pose& pose) const;
  [[nodiscard]] Pose pose_of(std::span<const double> state) const;

  // In radians. A slide of the rig's size counts as two.
  [[nodiscard]] double squared_distance(std::span<const double> a,
                                        std::span<const double> b) const {
    return has_rotations_ ? squared_distance_with_rotations(a, b)
                          : squared_plain_distance(a.data(), b.data());
  }
  [[nodiscard]] double distance(std::span<const double> a, std::span<const double> b) const {
    return std::sqrt(squared_distance(a, b));
  }
  // Across the box in which states are drawn.
  [[nodiscard]] double extent() const { return extent_; }

  // Draws repeat from one space to the next.
  double draw_share() { return 0x1p-53 * static_cast<double>(engine_() >> 11); }
  void draw(State& state);
  void blend(std::span<const double> from, std::span<const double> to, double share,
             State& state) const;

  // Whether a blend may leave a swing limit or open a loop, so that a way is not a straight line.
  [[nodiscard]] bool is_curved() const { return is_curved_; }
  // Brings a state within such limits and closes the loops. False if it cannot.
  bool project(State& state);

  bool is_free(std::span<const double> state);
  // Tries poses between two states, from the middle outward. That shows most ways that are blocked,
  // at a small part of the cost of a proof.
  bool seems_free(std::span<const double> from, std::span<const double> to);
  // Proves the way that follow() takes.
  bool is_way_free(std::span<const double> from, std::span<const double> to);
  // Visits states along the way, `to` last, in steps short enough to be timed and played. Stops,
  // with false, if `visit` says so or there is no such way.
  bool follow(std::span<const double> from, std::span<const double> to,
              const std::function<bool(const State&)>& visit);

 private:
  struct Number {
    int pose_offset = 0;
    double per_rad = 0;  // Its weight in distances: 0 for a quaternion's, or a scale.
    Range range;         // For draws.
  };

  void add_joint(const SkeletonJoint& joint, const Pose& goal);
  [[nodiscard]] double squared_plain_distance(const double* a, const double* b) const {
    double sum = 0;
    for (std::size_t at = 0; at < weights_.size(); ++at)
      sum += weights_[at] * (a[at] - b[at]) * (a[at] - b[at]);
    return sum;
  }
  [[nodiscard]] double squared_distance_with_rotations(std::span<const double> a,
                                                       std::span<const double> b) const;
  void store(std::span<const double> state, Pose& pose) const;
  bool is_straight_way_free(std::span<const double> from, std::span<const double> to);

  collision::Checker& checker_;
  collision::Prover prover_;
  const Skeleton& skeleton_;
  std::vector<int> joints_;
  std::vector<Number> numbers_;
  std::vector<double> weights_;  // Their squares.
  std::vector<int> rotations_;   // Where each quaternion begins in a state.
  bool has_rotations_ = false;
  bool is_curved_ = false;
  double extent_ = 0;
  Pose from_;
  Pose to_;
  State sample_;
  std::mt19937_64 engine_;  // NOLINT(bugprone-random-generator-seed): plans must repeat.
};

}  // namespace rigcast::planning
