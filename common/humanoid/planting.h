#pragma once

#include <span>
#include <vector>

#include "common/humanoid/body_pose.h"

namespace rigcast::humanoid {

// Where the ball of a foot is to be, for a run of frames.
struct Hold {
  Side side = Side::kLeft;
  std::size_t first = 0;
  std::vector<Eigen::Vector3d> balls;
};

// Brings the feet of a motion to their holds. Each foot is eased off its own path before a hold and
// back after it. Where a leg would have to snap straight for that, the pelvis sinks a little
// instead.
class Planting {
 public:
  // A foot's holds are in order. The pelvis of a body with no root joint stays where it is.
  Planting(const Body& body, std::span<const double> times_s, std::span<const Stance> stances,
           std::span<const Hold> holds);

  // For the pose that had this frame's stance. With `has_floor`, no sole ends up below height 0.
  // Returns how far the pelvis has sunk.
  double apply(std::size_t frame, bool has_floor, BodyPose& pose) const;

 private:
  void ease(std::span<const double> times_s, const Hold& hold, std::ptrdiff_t way,
            std::ptrdiff_t limit);
  void find_drops(std::span<const double> times_s, std::span<const Stance> stances);

  const Body* body_;
  Paired<std::vector<Eigen::Vector3d>> offsets_;  // Of each ball from its own path.
  std::vector<double> drops_;
};

Eigen::Vector3d mean_ball(const Body& body, Side side, std::span<const Stance> stances);

}  // namespace rigcast::humanoid
