#pragma once

#include <Eigen/Core>
#include <functional>

namespace rigcast::style {

// Returns its value at a point, and fills in its gradient there.
using Differentiable =
    std::function<double(const Eigen::VectorXd& point, Eigen::VectorXd& gradient)>;

// Limited-memory BFGS. Calls `before_step` with the number of each iteration; it may throw.
void minimise(const Differentiable& function, int iterations,
              const std::function<void(int)>& before_step, Eigen::VectorXd& point);

}  // namespace rigcast::style
