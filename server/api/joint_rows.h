#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::api {

// A request's rows of joint values, made ready for batch FK: numbers are checked, quaternions
// normalised, mimic followers checked against their leaders, and loops closed.
class JointRows {
 public:
  // Each row of `values` gives `named_joints` in turn or, if that is empty, every joint that has
  // values of its own. All other joints are as in `pose`. It keeps views of its arguments.
  JointRows(const Skeleton& skeleton, const Pose& pose, std::vector<int> named_joints,
            std::span<const double> values);

  [[nodiscard]] std::size_t count() const { return values_.size() / given_width_; }
  // What the rows that read() makes hold.
  [[nodiscard]] const std::vector<int>& joints() const { return joints_; }

  // Refuses a bad row, naming it. Threads may read at once.
  void read(std::size_t first, std::size_t count, std::vector<double>& rows) const;

 private:
  void clean(std::span<double> given) const;
  void complete(std::span<const double> given, Pose& pose) const;

  const Skeleton& skeleton_;
  const Pose& pose_;
  std::span<const double> values_;
  std::vector<int> given_joints_;
  std::size_t given_width_ = 0;
  std::vector<std::size_t> quaternion_columns_;
  bool closes_loops_ = false;
  std::vector<int> joints_;
};

}  // namespace rigcast::api
