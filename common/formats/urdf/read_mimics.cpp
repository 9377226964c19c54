#include "common/formats/urdf/read_mimics.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "common/formats/reading/text.h"
#include "common/model/name_index.h"

namespace rigcast::formats {
namespace {

// Which joint each mimics, kept free of cycles.
class UrdfLeaders {
 public:
  explicit UrdfLeaders(std::span<const Joint> joints)
      : joints_(joints), leaders_(joints.size(), -1), toward_top_(joints.size()) {
    for (int i = 0; i < std::ssize(joints); ++i) index_.add(joints[i].name, i);
    std::iota(toward_top_.begin(), toward_top_.end(), 0);
  }

  // Returns why it cannot, or nothing.
  std::optional<std::string> follow(int follower, const std::string& name) {
    if (const JointKind kind = joints_[follower].kind; !is_scalar(kind)) {
      return fmt::format("a {} joint cannot mimic another", to_string(kind));
    }
    if (name.empty()) return "it names no joint";
    const int leader = index_.find(name);
    if (leader < 0) return fmt::format("there is no joint {}", excerpt(name));
    if (const JointKind kind = joints_[leader].kind; !is_scalar(kind)) {
      return fmt::format("its leader {} is a {} joint", excerpt(name), to_string(kind));
    }
    if (top_of(leader) == follower) {
      return fmt::format("following {} would make a cycle", excerpt(name));
    }
    leaders_[follower] = toward_top_[follower] = leader;
    return std::nullopt;
  }

  // -1 for a joint that mimics none.
  [[nodiscard]] const std::vector<int>& leaders() const { return leaders_; }

 private:
  int top_of(int joint) {
    while (toward_top_[joint] != joint) {
      toward_top_[joint] = toward_top_[toward_top_[joint]];
      joint = toward_top_[joint];
    }
    return joint;
  }

  std::span<const Joint> joints_;
  NameIndex index_{"joint"};
  std::vector<int> leaders_;
  std::vector<int> toward_top_;  // A disjoint-set forest, so that long chains cost little.
};

Range mimicked_range(const Range& leader, const Mimic& mimic) {
  if (mimic.multiplier == 0) return {mimic.offset, mimic.offset};
  const double a = mimic.multiplier * leader.lower + mimic.offset;
  const double b = mimic.multiplier * leader.upper + mimic.offset;
  return {std::min(a, b), std::max(a, b)};
}

// The values that each joint can come to have.
std::vector<Range> ranges_under_mimics(std::span<const Joint> joints,
                                       const std::vector<int>& leaders) {
  std::vector<Range> ranges(joints.size());
  std::vector<bool> known(joints.size());
  std::vector<int> chain;
  for (int start = 0; start < std::ssize(joints); ++start) {
    for (int j = start; j >= 0 && !known[j]; j = leaders[j]) chain.push_back(j);
    for (; !chain.empty(); chain.pop_back()) {
      const int j = chain.back();
      ranges[j] = leaders[j] < 0 ? joints[j].limits[0]
                                 : mimicked_range(ranges[leaders[j]], *joints[j].mimic);
      known[j] = true;
    }
  }
  return ranges;
}

void warn_if_led_beyond_limits(const UrdfElement& element, const Joint& joint, const Range& reach,
                               const UrdfWarnings& warnings) {
  constexpr double kRounding = 1e-4;
  const auto limit = element.child("limit");
  if (!limit || (!limit->has("lower") && !limit->has("upper"))) return;
  const Range& own = joint.limits[0];
  if (reach.lower >= own.lower - kRounding && reach.upper <= own.upper + kRounding) return;
  warnings.add(
      *limit,
      fmt::format("its limits, {:g} to {:g}, are not applied: as a mimic of {} the joint "
                  "moves from {:g} to {:g}",
                  own.lower, own.upper, excerpt(joint.mimic->leader), reach.lower, reach.upper));
}

}  // namespace

void read_urdf_mimics(std::span<const UrdfElement> elements, std::span<Joint> joints,
                      const UrdfWarnings& warnings) {
  UrdfLeaders links(joints);
  for (int i = 0; i < std::ssize(joints); ++i) {
    const auto mimic = elements[i].child("mimic");
    if (!mimic || joints[i].kind == JointKind::kFixed) continue;
    const std::string leader = mimic->text("joint", "");
    if (const auto fault = links.follow(i, leader)) {
      warnings.add(*mimic, *fault + ", so the mimic is left out and the joint moves by itself");
      continue;
    }
    joints[i].mimic = Mimic{.leader = leader,
                            .multiplier = mimic->number("multiplier", 1),
                            .offset = mimic->number("offset", 0)};
  }
  const std::vector<Range> reaches = ranges_under_mimics(joints, links.leaders());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (joints[i].mimic) warn_if_led_beyond_limits(elements[i], joints[i], reaches[i], warnings);
  }
}

}  // namespace rigcast::formats
