#pragma once

#include <span>
#include <vector>

#include "common/animation/keys.h"

namespace rigcast {

// Times and values in one take: about 20 minutes of a 30-bone character that never holds still.
inline constexpr std::size_t kMaxTakeNumbers = 12'000'000;

// Turns poses that follow one another into linear tracks. A channel gets keys only while it moves.
class Take {
 public:
  // With no joints named, it keeps those that move or are away from rest.
  Take(const Skeleton& skeleton, JointNames joints);

  // Goes on with another structure. Joints that it lacks are dropped.
  void follow(const Skeleton& skeleton);

  // Times never fall; a repeated one replaces the pose before. Does nothing once it is full.
  void add(double time_s, std::span<const double> pose);

  [[nodiscard]] bool full() const { return numbers_ >= kMaxTakeNumbers; }

  // It runs from the first time to the last.
  [[nodiscard]] Motion motion() const;

 private:
  struct Strand {
    Track track;
    Slice slice;
    std::vector<double> rest;
  };

  JointNames joints_;
  std::vector<Strand> strands_;
  double last_time_s_ = 0;
  double time_before_last_s_ = 0;
  std::size_t numbers_ = 0;
};

}  // namespace rigcast
