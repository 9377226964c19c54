#pragma once

#include <Eigen/Core>
#include <functional>
#include <vector>

#include "common/ik/style/style.h"

namespace rigcast::style {

inline constexpr int kMaxExamples = 600;

// What is learned from: different poses, spread evenly over the sequences.
struct Examples {
  std::vector<StyleJoint> joints;
  Eigen::MatrixXd features;  // A column for each pose, continuous along each sequence.
};

// Calls `poll` often, which may throw. Throws for too few poses, and past a limit.
Examples gather_examples(const Skeleton& skeleton, const std::vector<Sequence>& sequences,
                         const std::function<void()>& poll);

}  // namespace rigcast::style
