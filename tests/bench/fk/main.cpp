// FK of all links, for one pose and in a batch, against Pinocchio's framesForwardKinematics.

#include <fmt/format.h>

#include <array>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "common/base/error.h"
#include "common/kinematics/batch/batch_fk.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/joint_motion.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/robots.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/peers/pinocchio_peer.h"
#include "tests/support/random_rig.h"

namespace rigcast::bench {
namespace {

constexpr std::size_t kPoses = 10'000;
constexpr std::size_t kBlock = 500;

std::vector<int> first_indices(std::size_t count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// Random poses, as our rows and as Pinocchio's, where mimic followers have numbers of their own.
class FkTrial {
 public:
  explicit FkTrial(const Skeleton& skeleton)
      : skeleton_(skeleton),
        nodes_(first_indices(skeleton.nodes.size())),
        batch_(skeleton, skeleton.rest_pose, first_indices(skeleton.joints.size()), nodes_),
        peer_(pinocchio_peer(skeleton, nodes_)),
        frames_(kBlock * batch_.frames_width()) {
    test::Random random(1);
    for (std::size_t i = 0; i < kPoses; ++i) {
      const Pose pose = test::random_pose(random, skeleton);
      poses_.insert(poses_.end(), pose.begin(), pose.end());
      for (const SkeletonJoint& joint : skeleton.joints) {
        if (joint.leader >= 0) peer_poses_.push_back(scalar_value(joint, pose));
        for (int k = 0; k < joint.width; ++k) peer_poses_.push_back(pose[joint.offset + k]);
      }
    }
  }

  void report(const std::string& name, Table& table) {
    std::vector<Contender> contenders = {
        {.many = [this](std::size_t first, std::size_t count) { one_by_one(first, count); }},
        {.many = [this](std::size_t first, std::size_t count) { in_lanes(first, count); }}};
    const simd::InstructionSet* avx2 = avx2_if_not_best();
    if (avx2 != nullptr)
      contenders.push_back({.many = contenders[1].many, .instruction_set = avx2});
    if (peer_) {
      contenders.push_back({.many = [this](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
          peer_last_ = peer_->place_frames(rows(peer_poses_, i, 1));
        }
      }});
    }
    const auto timings = race(contenders, {.items = kPoses, .block = kBlock, .passes = 7});
    require_agreement();

    const double peer_us = timings.back().mean_us;
    for (int i = 0; i < 2; ++i) {
      table.add({fmt::format("{}, FK {}", name, i == 0 ? "of one pose" : "in a batch"),
                 std::to_string(nodes_.size()), figure(timings[i].mean_us),
                 peer_ ? figure(peer_us) : "",
                 peer_ ? at_least(peer_us / timings[i].mean_us, i == 0 ? 1 : 4) : "",
                 i == 1 && avx2 ? figure(timings[2].mean_us) : "",
                 i == 1 && avx2 && peer_ ? at_least(peer_us / timings[2].mean_us) : ""});
    }
  }

 private:
  static std::span<const double> rows(std::span<const double> all, std::size_t first,
                                      std::size_t count) {
    const std::size_t width = all.size() / kPoses;
    return all.subspan(first * width, count * width);
  }

  void one_by_one(std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      forward_kinematics(skeleton_, rows(poses_, i, 1), world_from_node_);
    }
  }

  void in_lanes(std::size_t first, std::size_t count) {
    batch_.run(rows(poses_, first, count), frames_);
  }

  // On the last node in the last pose.
  void require_agreement() const {
    const Eigen::Vector3d plain = world_from_node_.back().translation();
    const Eigen::Vector3d lanes(&frames_[frames_.size() - batch_fk::kFrameWidth]);
    const Eigen::Vector3d peer = peer_ ? Eigen::Vector3d(peer_last_.data()) : plain;
    if (!((lanes - plain).norm() + (peer - plain).norm() < 1e-9)) {
      fail(ErrorCode::kInternal, "the contenders disagree");
    }
  }

  const Skeleton& skeleton_;
  std::vector<int> nodes_;
  BatchFk batch_;
  std::unique_ptr<PinocchioLoop> peer_;
  std::vector<double> poses_;
  std::vector<double> peer_poses_;
  std::vector<Eigen::Affine3d> world_from_node_;
  std::vector<double> frames_;
  std::array<double, 3> peer_last_ = {};
};

void report_fk() {
  Table table({"Work", "Links", "Mean us", "Pinocchio us", "Faster (target)", "AVX2 mean us",
               "AVX2 faster"});
  for (const std::vector<Robot>& robots : {standard_arms(), standard_bodies()}) {
    for (const Robot& robot : robots) {
      const Skeleton skeleton = load(robot);
      FkTrial(skeleton).report(robot.name, table);
    }
  }
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() { rigcast::bench::report_fk(); }
