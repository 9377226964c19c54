#pragma once

#include <span>
#include <vector>

#include "common/humanoid/body_pose.h"

namespace rigcast::humanoid {

// A clip as frames of a body, upright on the stage. It keeps pointers to its arguments.
class SourceMotion {
 public:
  // Throws if there would be more than `max_frames`.
  SourceMotion(const Body& body, const SkeletonClip& clip, std::size_t max_frames);

  // The clip's keys, thinned where they crowd and filled in where they are sparse.
  [[nodiscard]] std::span<const double> times_s() const { return times_s_; }
  // Whether the first key is a T-pose that is no part of the motion. That frame then repeats the
  // next.
  [[nodiscard]] bool starts_with_calibration() const { return first_frame_ > 0; }

  [[nodiscard]] BodyPose at(std::size_t frame) const;

 private:
  [[nodiscard]] bool is_first_key_calibration() const;
  void stand_upright();

  const Body* body_;
  const SkeletonClip* clip_;
  std::vector<double> times_s_;
  std::size_t first_frame_ = 0;
  Eigen::Isometry3d upright_from_stage_ = Eigen::Isometry3d::Identity();
};

}  // namespace rigcast::humanoid
