#include "tests/unit/common/ik/any_goal.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/error.h"
#include "common/ik/core/objective.h"
#include "common/ik/packing.h"

namespace rigcast::test {
namespace {

template <std::size_t... kIndex>
ik::GoalKind default_kind(std::size_t kind, std::index_sequence<kIndex...> /*all*/) {
  const std::array<ik::GoalKind, sizeof...(kIndex)> kinds = {
      ik::GoalKind(std::in_place_index<kIndex>)...};
  // A pose has no target until it is given one.
  if (std::holds_alternative<ik::PoseGoal>(kinds.at(kind))) {
    return ik::PoseGoal{Eigen::Vector3d::Zero(), Eigen::Quaterniond::Identity()};
  }
  return kinds.at(kind);
}

// One goal on a pose in which every joint is locked.
class FrozenGoal {
 public:
  FrozenGoal(const Skeleton& skeleton, const Pose& pose, const ik::Goal& goal) : problem_{{goal}} {
    for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
      problem_.options.joints.push_back({.joint = joint, .locked = true});
    }
    selection_.choose(skeleton, problem_);
    objective_.build(skeleton, problem_, selection_, pose);
  }

  std::span<const ik::Block> blocks() {
    objective_.start_over();
    objective_.evaluate({}, static_cast<int>(objective_.blocks().size()));
    return objective_.blocks();
  }

  // Moves the targets onto the pose, by a pattern search, which needs no derivatives.
  bool fit_targets(std::vector<double> row, double length) {
    double best = cost_for(row);
    double step = length;
    for (int round = 0; round < 2000 && best > kFitted; ++round) {
      const double before = best;
      for (double& number : row) {
        for (const double change : {step, -step}) {
          const double old = std::exchange(number, number + change);
          const double cost = cost_for(row);
          if (cost >= best) number = old;
          best = std::min(best, cost);
        }
      }
      step = best < before ? std::min(1.2 * step, length) : step / 2;
    }
    return cost_for(row) <= kFitted;
  }

  [[nodiscard]] const ik::Goal& goal() const { return problem_.goals.front(); }

 private:
  static constexpr double kFitted = 1e-18;

  double cost_for(const std::vector<double>& row) {
    ik::read_targets(row, problem_);
    double sum = 0;
    for (const ik::Block& block : blocks()) sum += block.residual.squaredNorm();
    return sum;
  }

  ik::Problem problem_;
  ik::Selection selection_;
  ik::Objective objective_;
};

}  // namespace

std::optional<ik::Goal> goal_of_kind_at(std::size_t kind, Random& random, const Skeleton& skeleton,
                                        const Pose& pose, int node, int reference) {
  constexpr auto kEveryKind = std::make_index_sequence<std::variant_size_v<ik::GoalKind>>();
  const ik::Goal goal{node, default_kind(kind, kEveryKind), reference};
  try {
    ik::check_goal(skeleton, goal);
  } catch (const Error&) {
    return std::nullopt;
  }
  std::vector<double> row(ik::target_width(goal));
  for (double& number : row) number = uniform(random, -skeleton.size, skeleton.size);
  FrozenGoal frozen(skeleton, pose, goal);
  if (!frozen.fit_targets(row, skeleton.size)) return std::nullopt;
  return frozen.goal();
}

void add_random_slack(Random& random, double length, ik::Goal& goal) {
  const auto draw = [&](std::span<double> widths, double most) {
    for (double& width : widths) {
      const std::uint64_t choice = random() % 8;
      width = choice == 0 ? kUnbounded : choice == 1 ? 0 : uniform(random, 0, most);
    }
  };
  const ik::GoalSlack slack = ik::slack_of(goal);
  draw(slack.distance, 0.2 * length);
  draw(slack.angle_rad, 0.7);
}

void free_every_axis(ik::Goal& goal) {
  const ik::GoalSlack slack = ik::slack_of(goal);
  std::ranges::fill(slack.distance, kUnbounded);
  std::ranges::fill(slack.angle_rad, kUnbounded);
}

ik::GoalResult errors_on_frozen_pose(const Skeleton& skeleton, const Pose& pose,
                                     const ik::Goal& goal) {
  FrozenGoal frozen(skeleton, pose, goal);
  ik::GoalResult left;
  for (const ik::Block& block : frozen.blocks()) {
    (block.is_angle ? left.rotation_error_rad : left.position_error) = block.error;
  }
  return left;
}

}  // namespace rigcast::test
