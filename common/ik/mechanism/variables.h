#pragma once

#include <span>
#include <vector>

#include "ik/ball.h"
#include "ik/problem.h"
#include "ik/random.h"
#include "ik/selection.h"

namespace rigcast::ik {

// The numbers of every variable, packed as Variable::value says.
using Values = std::vector<double>;

// Something that the solver moves: one number of a pose, or one quaternion.
struct Variable {
  enum class Kind { kAngle, kDistance, kRotation };

  Kind kind = Kind::kAngle;
  int joint = 0;
  int pose_offset = 0;
  int value = 0;   // Its first number in Values.
  int column = 0;  // Its first entry in a step, and column in a Jacobian.
  int ball = -1;   // For a rotation.
  Range limits;
  double max_move = kUnbounded;
  Range range;             // The limits, narrowed by the cap about the seed.
  double unit = 1;         // Its change for a step of 1. Steps of one length cost the same.
  bool periodic = false;   // A whole turn moves nothing that a goal looks at.
  bool preferred = false;  // The posture has a value for it.
  bool carries_body = false;

  [[nodiscard]] int columns() const { return kind == Kind::kRotation ? 3 : 1; }
  [[nodiscard]] int width() const { return kind == Kind::kRotation ? 4 : 1; }
};

// The space that a solve searches. Every Values that it hands out is within limits and caps.
class Variables {
 public:
  void build(const Skeleton& skeleton, const Options& options, const Selection& selection);

  [[nodiscard]] std::span<const Variable> all() const { return variables_; }
  [[nodiscard]] int columns() const { return columns_; }
  // A joint's variables follow each other, in the order of its numbers.
  [[nodiscard]] int first_of(int joint_slot) const { return first_of_joint_[joint_slot]; }
  Variable& operator[](int index) { return variables_[index]; }
  [[nodiscard]] const Ball& ball(const Variable& variable) const { return balls_[variable.ball]; }

  // `pose` must be within limits.
  void set_seed(std::span<const double> pose);
  [[nodiscard]] const Values& seed() const { return seed_; }
  void store(const Values& values, std::span<double> pose) const;
  // Reads any pose, as nearly as limits and caps allow.
  void load_nearest(std::span<const double> pose, Values& values) const;

  // Makes `values` the point that steps start from, and bounds each entry of a step.
  void centre_on(const Values& values, std::span<double> lower, std::span<double> upper);
  // `to` may be `from`, which must be the centre.
  void advance(const Values& from, std::span<const double> step, Values& to) const;
  // The longest stride in a step: a turn in radians, or a slide in units of `slide_per_rad`.
  [[nodiscard]] double longest_stride(std::span<const double> step, double slide_per_rad) const;

  void draw(const Variable& variable, Draws& draws, Values& values) const;
  void reset(const Variable& variable, Values& values) const;
  void turn_toward_seed(Values& values) const;

  [[nodiscard]] double squared_distance(const Values& a, const Values& b) const;
  // Whether two poses differ by more than whole turns and a solver's inexactness.
  [[nodiscard]] bool distinct(const Values& a, const Values& b) const;

  [[nodiscard]] double posture_cost(const Values& values) const;
  // The step from the centre, `values`, down the slope of that cost to its bottom.
  void posture_pull(const Values& values, std::span<double> pull) const;

 private:
  void add_joint(const SkeletonJoint& joint, int index, const Options& options);
  void apply_settings(const Skeleton& skeleton, const Options& options, const Selection& selection);
  std::span<Variable> of_joint(int joint_slot);
  void load(std::span<const double> pose, Values& values) const;

  std::vector<Variable> variables_;
  std::vector<int> first_of_joint_;
  std::vector<Ball> balls_;
  int columns_ = 0;
  int width_ = 0;
  Values seed_;
  Values posture_;
};

}  // namespace rigcast::ik
