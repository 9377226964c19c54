// The cost of one step of teleoperation at 100 Hz, held to the robot's speed limits. The hands'
// targets circle, in and out of reach and at times faster than the joints can follow. A body's feet
// stay planted, at a higher priority.

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <numbers>
#include <string>
#include <vector>

#include "common/ik/solve.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/joint_motion.h"
#include "common/kinematics/pose.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/robots.h"
#include "tests/bench/bench/table.h"

namespace rigcast::bench {
namespace {

constexpr std::size_t kSteps = 2000;
constexpr double kTimeStepS = 0.01;
constexpr double kBodyTargetUs = 500;

// Straight limbs, as most robots have at rest, are no pose to start from.
Pose bent_pose(const Skeleton& skeleton) {
  Pose pose = skeleton.rest_pose;
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (joint.width != 1) continue;
    const Range& range = joint.limits[0];
    const double middle =
        std::isfinite(range.upper - range.lower) ? (range.lower + range.upper) / 2 : 0;
    pose[joint.offset] = std::abs(middle) > 0.2 ? middle : 0.6;
  }
  clamp_to_limits(skeleton, pose);
  return pose;
}

class TeleoperationTrial {
 public:
  TeleoperationTrial(const Robot& robot, bool as_drag)
      : robot_(robot), as_drag_(as_drag), skeleton_(load(robot)) {
    const Pose start = bent_pose(skeleton_);
    answer_.pose = start;
    for (std::size_t i = 0; i < kSteps; ++i) {
      steps_.push_back(
          {problem_at(start, static_cast<double>(i) * kTimeStepS), answer_.pose, continuity_});
      solve(i);
      reached_ += answer_.outcome == ik::Outcome::kReached ? 1 : 0;
    }
  }

  Contender contender() {
    return {.one = [this](std::size_t i) { solve(i); }};
  }

  [[nodiscard]] std::vector<std::string> cells(const Timing& timing) const {
    std::string p99 = figure(timing.p99_us);
    if (robot_.floating)
      p99 += fmt::format(" ({}{})", timing.p99_us < kBodyTargetUs ? "" : "MISSES ", kBodyTargetUs);
    return {robot_.name,
            fmt::to_string(answer_.joints.size()),
            as_drag_ ? "drag step" : "SolveIk",
            fmt::format("{:.0f}%", 100 * reached_ / kSteps),
            figure(timing.mean_us),
            p99};
  }

 private:
  struct Step {
    ik::Problem problem;
    Pose seed;
    ik::Continuity continuity;
  };

  [[nodiscard]] ik::Problem problem_at(const Pose& start, double time_s) const {
    // Over the whole run, the circles grow and quicken.
    const double angle_rad = 0.15 * time_s * time_s;
    const double radius = 0.008 * time_s * skeleton_.size;
    const Eigen::Vector3d shift(1 - std::cos(angle_rad), std::sin(angle_rad),
                                0.5 * std::sin(2 * angle_rad));
    ik::Problem problem{.options = {.time_step_s = kTimeStepS}};
    const std::vector<int> tips = tip_nodes(robot_, skeleton_);
    for (const int node : tips) {
      const Eigen::Affine3d tip = world_from_node(skeleton_, start, node);
      const bool planted = robot_.floating && tip.translation().z() < -0.2 * skeleton_.size;
      const ik::PoseGoal goal{.position = tip.translation() + (planted ? 0 : radius) * shift,
                              .rotation = Eigen::Quaterniond(tip.linear())};
      problem.goals.push_back({.node = node, .kind = goal});
      problem.goals.back().priority = planted ? 0 : 1;
    }
    return problem;
  }

  void solve(std::size_t i) {
    const Step& step = steps_[i];
    if (!as_drag_) return ik::solve(skeleton_, step.problem, step.seed, workspace_, answer_);
    continuity_ = step.continuity;
    ik::solve_step(skeleton_, step.problem, step.seed, continuity_, workspace_, answer_);
  }

  Robot robot_;
  bool as_drag_;
  Skeleton skeleton_;
  std::vector<Step> steps_;
  ik::Continuity continuity_;
  ik::Workspace workspace_;
  ik::Answer answer_;
  double reached_ = 0;
};

void report_teleoperation() {
  std::deque<TeleoperationTrial> trials;
  std::vector<Contender> contenders;
  for (const std::vector<Robot>& robots : {standard_arms(), standard_bodies()}) {
    for (const Robot& robot : robots) {
      for (const bool as_drag : {true, false}) {
        contenders.push_back(trials.emplace_back(robot, as_drag).contender());
      }
    }
  }
  const std::vector<Timing> timings = race(contenders, {.items = kSteps});
  Table table({"Robot", "Joints moved", "Call", "Steps reached", "Mean us", "p99 us"});
  for (std::size_t i = 0; i < trials.size(); ++i) table.add(trials[i].cells(timings[i]));
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() { rigcast::bench::report_teleoperation(); }
