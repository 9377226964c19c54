#include "common/formats/mjcf/constraints/mimics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "common/formats/mjcf/constraints/entries.h"

namespace rigcast::formats::mjcf {
namespace {

// Whether the leader's range takes the follower beyond its own by more than a file's rounding.
bool overruns_range(const Joint& follower, const Joint& leader) {
  constexpr double kSlack = 1e-3;
  const Mimic& mimic = *follower.mimic;
  const Range& own = follower.limits[0];
  return mimic.multiplier != 0 &&
         std::ranges::any_of(std::array{leader.limits[0].lower, leader.limits[0].upper},
                             [&](double bound) {
                               const double value = mimic.multiplier * bound + mimic.offset;
                               return value < own.lower - kSlack || value > own.upper + kSlack;
                             });
}

class MimicMaker {
 public:
  MimicMaker(Model& model, Reading& reading)
      : joints_(model.joints), reading_(reading), heads_(joints_.size()), held_(joints_.size()) {
    std::iota(heads_.begin(), heads_.end(), 0);
  }

  // first - its reference = a0 + a1 x + ... + a4 x^4, where x = second - its reference.
  void add(Entry& entry) {
    const Element& element = entry.element;
    const int first = entry.joint("joint1");
    const int second = element.has("joint2") ? entry.joint("joint2") : first;
    if (!entry.applies()) return;
    if (!is_scalar(joint(first).kind) || !is_scalar(joint(second).kind)) {
      element.reject("only hinge and slide joints can be coupled");
    }
    std::array<double, 5> a{0, 1, 0, 0, 0};
    element.read("polycoef", a, 1);
    const double at_reference = joint(first).rest[0] + a[0];
    const double offset = at_reference - a[1] * joint(second).rest[0];
    if (!element.has("joint2") && is_free(first)) return hold(first, at_reference);
    if (a[2] != 0 || a[3] != 0 || a[4] != 0) {
      return reading_.warn(element, "joint equalities that are not linear are left out");
    }
    if (head_of(first) != head_of(second)) {
      if (is_free(first)) return follow(element, first, second, a[1], offset);
      // Files often name one driver first in each of several equalities.
      if (is_free(second) && std::abs(a[1]) > 1e-9) {
        return follow(element, second, first, 1 / a[1], -offset / a[1]);
      }
    }
    reading_.warn(element, "equalities of joints that are coupled already are left out");
  }

  std::vector<int> heads() && {
    for (int i = 0; i < std::ssize(heads_); ++i) heads_[i] = head_of(i);
    return std::move(heads_);
  }

 private:
  Joint& joint(int index) { return joints_[index].joint; }
  bool is_free(int index) { return !joint(index).mimic && !held_[index]; }

  int head_of(int index) {
    while (heads_[index] != index) index = heads_[index] = heads_[heads_[index]];
    return index;
  }

  void hold(int index, double value) {
    held_[index] = true;
    if (joint(index).kind == JointKind::kContinuous) joint(index).kind = JointKind::kRevolute;
    joint(index).limits[0] = {value, value};
  }

  void follow(const Element& element, int follower, int leader, double multiplier, double offset) {
    joint(follower).mimic = Mimic{joint(leader).name, multiplier, offset};
    heads_[follower] = leader;
    if (overruns_range(joint(follower), joint(leader))) {
      reading_.warn(element, "a joint that follows another is not stopped by its own range");
    }
  }

  std::vector<BodyJoint>& joints_;
  Reading& reading_;
  std::vector<int> heads_;  // For each joint, one further along its chain of leaders, or itself.
  std::vector<bool> held_;
};

}  // namespace

std::vector<int> add_mimics(Model& model, Reading& reading) {
  MimicMaker maker(model, reading);
  for_each_entry(model, "equality", reading, [&](Entry& entry) {
    if (entry.element.tag() == "joint" && is_active(entry)) maker.add(entry);
  });
  return std::move(maker).heads();
}

}  // namespace rigcast::formats::mjcf
