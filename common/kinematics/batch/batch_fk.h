#pragma once

#include <cstddef>
#include <span>

#include "common/kinematics/batch/program.h"

namespace rigcast {

struct Skeleton;

// FK for many poses of any rig, one pose in each SIMD lane. It holds its own scratch memory, so
// give each thread a copy.
class BatchFk {
 public:
  // Each row gives the numbers of `joints` in turn, and all others are as in `pose`. Only `nodes`
  // and their ancestors are worked out.
  BatchFk(const Skeleton& skeleton, std::span<const double> pose, std::span<const int> joints,
          std::span<const int> nodes);

  // How many numbers a row has, going in and coming out.
  [[nodiscard]] std::size_t values_width() const { return program_.row_width; }
  [[nodiscard]] std::size_t frames_width() const {
    return program_.outputs.size() * batch_fk::kFrameWidth;
  }

  // Fills `frames` with x y z qx qy qz qw for each of `nodes`, row after row: the world position
  // and nearest_rotation(), with qw >= 0. Quaternions in `values` have unit length. A row's answer
  // depends on no other row. Does not allocate.
  void run(std::span<const double> values, std::span<double> frames);

 private:
  batch_fk::Program program_;
  batch_fk::Scratch scratch_;
};

}  // namespace rigcast
