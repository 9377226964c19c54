// How the time of an iteration grows with the joints of a rope that has one pose goal.

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "common/ik/solve.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/joint_motion.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"

namespace rigcast::bench {
namespace {

constexpr std::size_t kTargets = 200;

// One unit long and straight at rest. Hinges take turns about y and z.
Skeleton make_rope(int joints, JointKind kind) {
  Rig rig;
  for (int i = 0; i < joints; ++i) {
    Joint joint{.kind = kind, .axis = Eigen::Vector3d::Unit(1 + i % 2)};
    if (kind == JointKind::kRevolute) joint.limits[0] = {-1, 1};
    rig.graph.nodes.push_back(
        {.name = std::to_string(i),
         .parent = i == 0 ? "" : std::to_string(i - 1),
         .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(1.0 / joints, 0, 0)),
         .joint = joint});
  }
  return compile(std::move(rig));
}

class RopeTrial {
 public:
  RopeTrial(int joints, JointKind kind) : skeleton_(make_rope(joints, kind)) {
    // However many joints it has, the rope that makes a target bends about as much in all.
    std::mt19937_64 random(1);
    std::normal_distribution<double> bend(0, 1.5 / std::sqrt(joints));
    std::vector<double> step(skeleton_.dofs);
    for (std::size_t i = 0; i < kTargets; ++i) {
      Pose pose = skeleton_.rest_pose;
      for (double& entry : step) entry = bend(random);
      for (const SkeletonJoint& joint : skeleton_.joints) apply_step(joint, step, pose);
      const Eigen::Affine3d tip = world_from_node(skeleton_, pose, joints - 1);
      const ik::PoseGoal goal{.position = tip.translation(),
                              .rotation = Eigen::Quaterniond(tip.linear())};
      problems_.push_back({.goals = {{.node = joints - 1, .kind = goal}}});
    }
  }

  Contender contender() {
    return {.one = [this](std::size_t i) {
      ik::solve(skeleton_, problems_[i], skeleton_.rest_pose, workspace_, answer_);
      iterations_ += answer_.iterations;
      reached_ += answer_.outcome == ik::Outcome::kReached ? 1 : 0;
      ++solves_;
    }};
  }

  [[nodiscard]] std::vector<std::string> cells(const Timing& timing) const {
    const double iteration_us = timing.mean_us * solves_ / iterations_;
    const std::size_t joints = skeleton_.joints.size();
    return {fmt::format("{} {}", joints, to_string(skeleton_.joints[0].kind)),
            fmt::format("{:.1f}%", 100 * reached_ / solves_),
            figure(timing.mean_us),
            figure(iterations_ / solves_),
            figure(iteration_us),
            figure(1e3 * iteration_us / static_cast<double>(joints))};
  }

 private:
  Skeleton skeleton_;
  std::vector<ik::Problem> problems_;
  ik::Workspace workspace_;
  ik::Answer answer_;
  double iterations_ = 0;
  double reached_ = 0;
  double solves_ = 0;
};

void report_ropes() {
  std::deque<RopeTrial> trials;
  std::vector<Contender> contenders;
  for (const JointKind kind : {JointKind::kRevolute, JointKind::kBall}) {
    for (const int joints : {25, 50, 100, 200, 400}) {
      contenders.push_back(trials.emplace_back(joints, kind).contender());
    }
  }
  const std::vector<Timing> timings = race(contenders, {.items = kTargets, .block = 50});
  Table table({"Joints", "Reached", "Solve us", "Iterations", "Iteration us", "ns a joint"});
  for (std::size_t i = 0; i < trials.size(); ++i) table.add(trials[i].cells(timings[i]));
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() { rigcast::bench::report_ropes(); }
