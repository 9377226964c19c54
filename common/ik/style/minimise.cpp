#include "common/ik/style/minimise.h"

#include <algorithm>
#include <deque>
#include <vector>

namespace rigcast::style {
namespace {

constexpr std::size_t kRememberedSteps = 10;
constexpr int kMaxHalvings = 30;
constexpr double kSufficientDecrease = 1e-4;

struct PastStep {
  Eigen::VectorXd move;
  Eigen::VectorXd gradient_change;
  double product = 0;
};

// The two-loop recursion.
Eigen::VectorXd downhill(const std::deque<PastStep>& past, const Eigen::VectorXd& gradient) {
  if (past.empty()) return -gradient.normalized();
  Eigen::VectorXd direction = -gradient;
  std::vector<double> shares(past.size());
  for (std::size_t i = past.size(); i-- > 0;) {
    shares[i] = past[i].move.dot(direction) / past[i].product;
    direction -= shares[i] * past[i].gradient_change;
  }
  direction *= past.back().product / past.back().gradient_change.squaredNorm();
  for (std::size_t i = 0; i < past.size(); ++i) {
    direction +=
        (shares[i] - past[i].gradient_change.dot(direction) / past[i].product) * past[i].move;
  }
  return direction;
}

}  // namespace

void minimise(const Differentiable& function, int iterations,
              const std::function<void(int)>& before_step, Eigen::VectorXd& point) {
  std::deque<PastStep> past;
  Eigen::VectorXd gradient;
  Eigen::VectorXd next_gradient;
  double value = function(point, gradient);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    before_step(iteration);
    Eigen::VectorXd move = downhill(past, gradient);
    move /= std::max(move.cwiseAbs().maxCoeff(), 1.0);
    double next_value = function(point + move, next_gradient);
    for (int halvings = 0; !(next_value < value + kSufficientDecrease * gradient.dot(move));) {
      if (++halvings > kMaxHalvings) return;
      move /= 2;
      next_value = function(point + move, next_gradient);
    }
    point += move;
    value = next_value;
    const double product = move.dot(next_gradient - gradient);
    if (product > 1e-10 * move.squaredNorm()) {
      past.push_back({move, next_gradient - gradient, product});
      if (past.size() > kRememberedSteps) past.pop_front();
    }
    gradient.swap(next_gradient);
  }
}

}  // namespace rigcast::style
