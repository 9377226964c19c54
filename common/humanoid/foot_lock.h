#pragma once

#include <functional>
#include <optional>
#include <span>

#include "common/humanoid/planting.h"
#include "common/humanoid/poser.h"

namespace rigcast::humanoid {

// Stops a motion's feet from sliding: the ball of each foot stays at its mean place for the whole
// of each contact, while the heel lifts as it did. It keeps a pointer to the body.
class FootLock {
 public:
  // `pose_at` gives the motion's whole pose at a time.
  FootLock(const Body& body, std::span<const double> times_s,
           const std::function<Pose(double)>& pose_at);

  [[nodiscard]] std::size_t contact_count() const { return contact_count_; }

  // `pose` is the motion's own at that frame. Only its legs and its height change.
  void apply(std::size_t frame, Pose& pose);

 private:
  const Body* body_;
  Poser poser_;
  std::optional<Planting> planting_;  // None without contacts.
  std::size_t contact_count_ = 0;
};

}  // namespace rigcast::humanoid
