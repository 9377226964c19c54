#pragma once

#include <array>
#include <string>
#include <string_view>

namespace rigcast::humanoid {

enum class Side { kLeft, kRight };
inline constexpr std::array kSides = {Side::kLeft, Side::kRight};

inline Side opposite(Side side) { return side == Side::kLeft ? Side::kRight : Side::kLeft; }

// Something that a body has one of on each side.
template <class Value>
struct Paired {
  Value left{};
  Value right{};

  Value& operator[](Side side) { return side == Side::kLeft ? left : right; }
  const Value& operator[](Side side) const { return side == Side::kLeft ? left : right; }
};

// The kinds of bone. Those from the clavicle to the toe come in pairs.
enum class Part {
  kHips,
  kChest,
  kHead,
  kClavicle,
  kUpperArm,
  kForearm,
  kHand,
  kThumb,
  kIndex,
  kMiddle,
  kRing,
  kLittle,
  kThigh,
  kShin,
  kFoot,
  kToe,
  // No role names these two. They are whatever lies between the hips, the chest and the head.
  kSpine,
  kNeck,
};

inline constexpr std::array kFingers = {Part::kThumb, Part::kIndex, Part::kMiddle, Part::kRing,
                                        Part::kLittle};

inline bool is_paired(Part part) { return part >= Part::kClavicle && part <= Part::kToe; }
inline bool is_finger(Part part) { return part >= Part::kThumb && part <= Part::kLittle; }

// The three bones that every arm or leg has.
struct LimbParts {
  Part upper;
  Part middle;
  Part end;
};
inline constexpr LimbParts kArm = {Part::kUpperArm, Part::kForearm, Part::kHand};
inline constexpr LimbParts kLeg = {Part::kThigh, Part::kShin, Part::kFoot};

// A place in the bone map. A part that is not paired counts as on the left.
struct Role {
  Part part = Part::kHips;
  Side side = Side::kLeft;

  // Such as "hips" or "left_upper_arm".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_required() const;
  [[nodiscard]] int index() const;  // In all_roles().
};

inline constexpr int kRoleCount = 29;
const std::array<Role, kRoleCount>& all_roles();

// Throws, suggesting a near name, if there is no such role.
Role role_named(const std::string& name);

// The node that has each role, or -1.
class BoneMap {
 public:
  BoneMap() { nodes_.fill(-1); }

  int& operator[](Role role) { return nodes_.at(role.index()); }
  int operator[](Role role) const { return nodes_.at(role.index()); }

 private:
  std::array<int, kRoleCount> nodes_{};
};

}  // namespace rigcast::humanoid
