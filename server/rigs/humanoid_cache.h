#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "common/humanoid/body/recognise.h"
#include "common/ik/problem.h"

namespace rigcast::state {

// What is known of one skeleton as a human body, worked out when it is first needed. Nothing of it
// is stored, so every rig is recognised, however old. Thread-safe.
class HumanoidCache {
 public:
  // The skeleton must outlive it.
  explicit HumanoidCache(const Skeleton& skeleton) : skeleton_(skeleton) {}

  const humanoid::Recognition& recognition();
  // These two throw kFailedPrecondition, with the reason, unless it is a humanoid.
  const humanoid::Body& body() { return humanoid::require_body(recognition()); }
  std::shared_ptr<const ik::Anatomy> anatomy();

 private:
  const Skeleton& skeleton_;
  std::mutex mutex_;
  std::optional<humanoid::Recognition> recognition_;
  std::shared_ptr<const ik::Anatomy> anatomy_;
};

// Throws if the rig has corrections to its bone map, and is no humanoid with them.
void require_sound_corrections(const Skeleton& skeleton);

}  // namespace rigcast::state
