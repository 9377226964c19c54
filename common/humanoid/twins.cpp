#include "common/humanoid/twins.h"

#include <cmath>

#include "common/kinematics/fk.h"

namespace rigcast::humanoid {
namespace {

// In legs. An offset from a parent may differ by this much from its twin's, mirrored.
constexpr double kTwinGap = 0.03;
// Siblings are compared with each other, so only this many are looked at.
constexpr int kMaxTwinCandidates = 256;

class TwinFinder {
 public:
  explicit TwinFinder(const Body& body)
      : body_(body), nodes_(body.skeleton->nodes), twins_(nodes_.size()) {
    forward_kinematics(*body.skeleton, body.reference_pose, frames_);
  }

  std::vector<Twin> find() {
    for (const Bone& bone : body_.bones) {
      const int twin =
          is_paired(bone.part) ? body_.find(bone.part, opposite(bone.side), bone.segment) : -1;
      if (!is_paired(bone.part)) pair(bone.node, bone.node);
      if (twin >= 0 && bone.side == Side::kLeft) pair(bone.node, body_.bones[twin].node);
    }
    for (const Bone& bone : std::span(body_.bones).subspan(1)) {
      if (twins_[bone.node].node >= 0 && bone.side == Side::kLeft)
        pair_ancestors(bone.node, twins_[bone.node].node);
    }
    const int hips = body_.bones.front().node;
    for (int node = hips + 1; node < nodes_[hips].subtree_end; ++node) {
      if (twins_[node].node < 0 && twins_[nodes_[node].parent].node >= 0) pair_by_place(node);
    }
    return std::move(twins_);
  }

 private:
  void pair(int left, int right) {
    twins_[right] = {left, Side::kRight};
    twins_[left] = {right, Side::kLeft};
  }

  void pair_ancestors(int left, int right) {
    for (left = nodes_[left].parent, right = nodes_[right].parent;
         twins_[left].node < 0 && twins_[right].node < 0;
         left = nodes_[left].parent, right = nodes_[right].parent) {
      pair(left, right);
    }
  }

  [[nodiscard]] Eigen::Vector3d offset(int node) const {
    return body_.world_from_stage.transpose() *
           (frames_[node].translation() - frames_[nodes_[node].parent].translation()) /
           body_.leg_length;
  }

  void pair_by_place(int node) {
    const int parent = nodes_[node].parent;
    const int other_parent = twins_[parent].node;
    const Eigen::Vector3d wanted = offset(node).cwiseProduct(Eigen::Vector3d(1, -1, 1));
    int best = -1;
    double least_gap = kTwinGap;
    for (int other = other_parent + 1, count = 0;
         other < nodes_[other_parent].subtree_end && count < kMaxTwinCandidates;
         other = nodes_[other].subtree_end, ++count) {
      const bool is_alike = nodes_[other].subtree_end - other == nodes_[node].subtree_end - node;
      const double gap = (offset(other) - wanted).norm() + (is_alike ? 0 : kTwinGap / 2);
      if (twins_[other].node < 0 && gap < least_gap)
        std::tie(best, least_gap) = std::pair(other, gap);
    }
    if (best < 0) return;
    const bool is_left =
        other_parent == parent ? offset(node).y() > 0 : twins_[parent].side == Side::kLeft;
    pair(is_left ? node : best, is_left ? best : node);
  }

  const Body& body_;
  const std::vector<SkeletonNode>& nodes_;
  std::vector<Eigen::Affine3d> frames_;
  std::vector<Twin> twins_;
};

}  // namespace

std::vector<Twin> find_twins(const Body& body) { return TwinFinder(body).find(); }

}  // namespace rigcast::humanoid
