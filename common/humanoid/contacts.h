#pragma once

#include <span>
#include <vector>

#include "common/humanoid/body_pose.h"

namespace rigcast::humanoid {

// A run of frames in which the ball of a foot bears on something.
struct Contact {
  Side side = Side::kLeft;
  std::size_t first = 0;
  std::size_t last = 0;
  bool is_on_floor = true;  // And not on a step.
};

struct Footfalls {
  std::vector<Contact> contacts;  // The left foot's in order, then the right's.
  double floor = 0;  // Found from the contacts. With none, the lowest that a sole gets.
};

// There must be a stance for each time, and at least one.
Footfalls find_footfalls(const Body& body, std::span<const double> times_s,
                         std::span<const Stance> stances);

// The value that this share of them lie below. There must be at least one.
double quantile(std::vector<double> values, double share);

}  // namespace rigcast::humanoid
