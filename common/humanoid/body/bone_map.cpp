#include "common/humanoid/body/bone_map.h"

#include <algorithm>

#include "common/model/name_index.h"

namespace rigcast::humanoid {
namespace {

constexpr std::array<std::string_view, 18> kPartNames = {
    "hips",   "chest", "head",   "clavicle", "upper_arm", "forearm", "hand", "thumb", "index",
    "middle", "ring",  "little", "thigh",    "shin",      "foot",    "toe",  "spine", "neck"};

constexpr int kPairedParts = static_cast<int>(Part::kToe) - static_cast<int>(Part::kClavicle) + 1;

}  // namespace

std::string Role::name() const {
  const std::string_view prefix = !is_paired(part) ? "" : side == Side::kLeft ? "left_" : "right_";
  return std::string(prefix).append(kPartNames.at(static_cast<int>(part)));
}

bool Role::is_required() const {
  return std::ranges::count(std::array{Part::kHips, Part::kChest, kArm.upper, kArm.middle, kArm.end,
                                       kLeg.upper, kLeg.middle, kLeg.end},
                            part) > 0;
}

int Role::index() const {
  return static_cast<int>(part) + (is_paired(part) && side == Side::kRight ? kPairedParts : 0);
}

const std::array<Role, kRoleCount>& all_roles() {
  static const auto roles = [] {
    std::array<Role, kRoleCount> all;
    for (int part = 0; part <= static_cast<int>(Part::kToe); ++part) {
      for (const Side side : {Side::kRight, Side::kLeft}) {
        const Role role{static_cast<Part>(part), side};
        all.at(role.index()) = role;
      }
    }
    return all;
  }();
  return roles;
}

Role role_named(const std::string& name) {
  static const NameIndex index = [] {
    NameIndex names("bone role");
    for (const Role role : all_roles()) names.add(role.name(), role.index());
    return names;
  }();
  return all_roles().at(index.at(name));
}

}  // namespace rigcast::humanoid
