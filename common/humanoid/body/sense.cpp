#include "common/humanoid/body/sense.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace rigcast::humanoid {
namespace {

using Fault = std::optional<std::string>;

// These leave room for cartoons and robots. Lengths are in legs.
constexpr double kMostBoneRatio = 3;
constexpr double kMostSideRatio = 1.5;
constexpr Range kArmLength = {0.25, 2.5};
constexpr Range kTrunkLength = {0.15, 3};
// The trunk of an animal on four legs is square to them.
constexpr double kMostStoopRad = 0.9;

bool lies_in(double value, const Range& range) {
  return value >= range.lower && value <= range.upper;
}

std::string label(const Figure& figure, const BoneMap& map, Role role) {
  return fmt::format("{} ('{}')", role.name(), figure.name(map[role]));
}

Fault fault_of_descent(const Figure& figure, const BoneMap& map, Role above, Role below) {
  if (map[below] < 0 || (map[above] != map[below] && figure.holds(map[above], map[below]))) {
    return std::nullopt;
  }
  return fmt::format("{} is not below {}", label(figure, map, below), label(figure, map, above));
}

Fault fault_of_limb(const Figure& figure, const BoneMap& map, const LimbParts& parts, Side side) {
  for (const Part part : {parts.upper, parts.middle, parts.end}) {
    const Role role{part, side};
    if (map[role] < 0) return fmt::format("it has no {}", role.name());
    if (part != parts.end && !figure.turns(map[role])) {
      return fmt::format("{} has no joint that turns", label(figure, map, role));
    }
    if (!std::isnormal(figure.frame(map[role]).linear().determinant())) {
      return fmt::format("{} is scaled flat", label(figure, map, role));
    }
  }
  if (Fault fault = fault_of_descent(figure, map, {parts.upper, side}, {parts.middle, side}))
    return fault;
  if (Fault fault = fault_of_descent(figure, map, {parts.middle, side}, {parts.end, side}))
    return fault;
  const LimbNodes limb = limb_of(map, parts, side);
  const double ratio =
      figure.distance(limb.upper, limb.middle) / figure.distance(limb.middle, limb.end);
  if (lies_in(ratio, {1 / kMostBoneRatio, kMostBoneRatio})) return std::nullopt;
  return fmt::format(
      "{} is nowhere near halfway between {} and {}", label(figure, map, {parts.middle, side}),
      label(figure, map, {parts.upper, side}), label(figure, map, {parts.end, side}));
}

Fault fault_of_branching(const Figure& figure, const BoneMap& map) {
  constexpr std::array<Role, 4> kUppers = {
      Role{kArm.upper, Side::kLeft}, Role{kArm.upper, Side::kRight}, Role{kLeg.upper, Side::kLeft},
      Role{kLeg.upper, Side::kRight}};
  for (const Role one : kUppers) {
    for (const Role other : kUppers) {
      if (one.index() == other.index()) continue;
      const int fork = figure.common_ancestor(map[one], map[other]);
      if (fork >= 0 && fork != map[one]) continue;
      return fmt::format("{} and {} are not two limbs of one body", label(figure, map, one),
                         label(figure, map, other));
    }
  }
  return std::nullopt;
}

Fault fault_of_proportions(const Figure& figure, const BoneMap& map) {
  const auto length = [&](const LimbParts& parts, Side side) {
    return figure.length(limb_of(map, parts, side));
  };
  for (const LimbParts& parts : {kArm, kLeg}) {
    if (!lies_in(length(parts, Side::kLeft) / length(parts, Side::kRight),
                 {1 / kMostSideRatio, kMostSideRatio})) {
      return fmt::format("the limbs from {} and {} differ too much in length",
                         label(figure, map, {parts.upper, Side::kLeft}),
                         label(figure, map, {parts.upper, Side::kRight}));
    }
  }
  const double leg = length(kLeg, Side::kLeft);
  const Eigen::Vector3d hips = figure.centre(map, kLeg.upper);
  const Eigen::Vector3d trunk = figure.centre(map, kArm.upper) - hips;
  if (!lies_in(length(kArm, Side::kLeft) / leg, kArmLength) ||
      !lies_in(trunk.norm() / leg, kTrunkLength)) {
    return "its arms or its trunk are out of all proportion to its legs";
  }
  if (angle_between_rad(trunk, hips - figure.centre(map, kLeg.end)) > kMostStoopRad) {
    return "its trunk does not stand upright on its legs";
  }
  return std::nullopt;
}

Fault fault_of_sides(const Figure& figure, const BoneMap& map) {
  const Eigen::Vector3d up =
      (figure.centre(map, kArm.upper) - figure.centre(map, kLeg.end)).normalized();
  const auto leftward = [&](Part part) {
    return across(figure.offset(map[{part, Side::kRight}], map[{part, Side::kLeft}]), up)
        .normalized();
  };
  if (!(leftward(kArm.upper).dot(leftward(kLeg.upper)) > 0.5)) {
    return "its left arm and its left leg are not on the same side";
  }
  if (toe_lead(figure, map, leftward(kLeg.upper).cross(up)) < 0) {
    return "left and right are swapped, going by the way that its feet point";
  }
  return std::nullopt;
}

// The role that must lie above this one, if any does.
std::optional<Role> role_above(Role role) {
  if (is_finger(role.part)) return Role{Part::kHand, role.side};
  switch (role.part) {
    case Part::kHead:
    case Part::kClavicle:
    case Part::kUpperArm:
      return Role{Part::kChest};
    case Part::kThigh:
      return Role{Part::kHips};
    case Part::kToe:
      return Role{Part::kFoot, role.side};
    default:
      return std::nullopt;
  }
}

// A node has one role, and carries no limb but its own.
Fault fault_of_overlap(const Figure& figure, const BoneMap& map, Role role, Role other) {
  if (map[other] < 0 || other.index() == role.index() || !figure.holds(map[role], map[other])) {
    return std::nullopt;
  }
  const bool is_own_arm = role.part == Part::kClavicle && other.side == role.side &&
                          other.part > Part::kClavicle && other.part <= Part::kLittle;
  if (is_own_arm && map[role] != map[other]) return std::nullopt;
  return fmt::format("{} cannot carry {}", label(figure, map, role), label(figure, map, other));
}

Fault fault_of_role(const Figure& figure, const BoneMap& map, Role role) {
  if (!std::isnormal(figure.frame(map[role]).linear().determinant())) {
    return fmt::format("{} is scaled flat", label(figure, map, role));
  }
  if (const std::optional<Role> above = role_above(role)) {
    if (Fault fault = fault_of_descent(figure, map, *above, role)) return fault;
  }
  if (role.part == Part::kClavicle) {
    if (Fault fault = fault_of_descent(figure, map, role, {kArm.upper, role.side})) return fault;
  }
  if (role.is_required()) return std::nullopt;
  for (const Role other : all_roles()) {
    if (Fault fault = fault_of_overlap(figure, map, role, other)) return fault;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> fault_of_limbs(const Figure& figure, const BoneMap& map) {
  for (const LimbParts& parts : {kLeg, kArm}) {
    for (const Side side : kSides) {
      if (Fault fault = fault_of_limb(figure, map, parts, side)) return fault;
    }
  }
  if (Fault fault = fault_of_branching(figure, map)) return fault;
  if (Fault fault = fault_of_proportions(figure, map)) return fault;
  return fault_of_sides(figure, map);
}

std::optional<std::string> fault_of_other_bones(const Figure& figure, const BoneMap& map) {
  for (const Role role : {Role{Part::kHips}, Role{Part::kChest}}) {
    if (map[role] < 0) return fmt::format("it has no {}", role.name());
  }
  // A rigid trunk is both hips and chest.
  if (map[{Part::kChest}] != map[{Part::kHips}]) {
    if (Fault fault = fault_of_descent(figure, map, {Part::kHips}, {Part::kChest})) return fault;
  }
  for (const Role role : all_roles()) {
    if (map[role] < 0) continue;
    if (Fault fault = fault_of_role(figure, map, role)) return fault;
  }
  return std::nullopt;
}

double toe_lead(const Figure& figure, const BoneMap& map, const Eigen::Vector3d& direction) {
  constexpr double kTellingLead = 0.04;
  const LimbNodes leg = limb_of(map, kLeg, Side::kLeft);
  Range leads = {0, 0};
  for (int node = leg.end + 1; node < figure.subtree_end(leg.end); ++node) {
    const double lead = figure.offset(leg.end, node).dot(direction) / figure.length(leg);
    leads = {std::min(leads.lower, lead), std::max(leads.upper, lead)};
  }
  const double lead = leads.lower + leads.upper;
  return std::abs(lead) > kTellingLead ? lead : 0;
}

}  // namespace rigcast::humanoid
