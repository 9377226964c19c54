#pragma once

#include <vector>

#include "common/humanoid/body_pose.h"

namespace rigcast::humanoid {

// Carries poses from one body to another, bone by bone. It keeps pointers to both.
class Transfer {
 public:
  Transfer(const Body& source, const Body& target);

  // The target's lengths for one of the source's.
  [[nodiscard]] double scale() const { return target_->leg_length / source_->leg_length; }
  // Whether the target is the source but for its size, names, axes and rest pose. It then moves
  // exactly alike, and its feet need no mending.
  [[nodiscard]] bool is_same_build() const { return is_same_build_; }

  // The bones point as the source's do, and the pelvis follows its path, with the floor at 0.
  [[nodiscard]] BodyPose carry(const BodyPose& pose, double source_floor) const;

 private:
  // A target bone's frame lies `share` of the way from one source bone's to another's.
  struct Origin {
    int from = -1;  // If there is none, the bone stays as it is against its parent.
    int to = -1;
    double share = 0;
    Eigen::Quaterniond source_from_target = Eigen::Quaterniond::Identity();
  };

  [[nodiscard]] int counterpart(const Bone& bone) const;
  void spread_column(Part column, Part base, Part top);
  [[nodiscard]] bool has_same_lengths() const;
  void match_offsets();

  const Body* source_;
  const Body* target_;
  std::vector<Origin> origins_;  // For each of the target's bones.
  bool is_same_build_ = false;
  bool leans_from_hips_ = false;
};

}  // namespace rigcast::humanoid
