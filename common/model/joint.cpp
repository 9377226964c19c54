#include "common/model/joint.h"

#include <algorithm>

namespace rigcast {
namespace {

struct KindFacts {
  std::string_view name;
  int values;
  int limits;
};

// In the order of JointKind.
constexpr std::array<KindFacts, 9> kKinds{{{"fixed", 0, 0},
                                           {"revolute", 1, 1},
                                           {"continuous", 1, 0},
                                           {"prismatic", 1, 1},
                                           {"universal", 2, 2},
                                           {"ball", 4, 0},
                                           {"planar", 3, 3},
                                           {"free", 7, 0},
                                           {"character", 10, 0}}};

const KindFacts& facts(JointKind kind) { return kKinds.at(static_cast<std::size_t>(kind)); }

}  // namespace

int value_count(const Joint& joint) {
  const int fixed_part = facts(joint.kind).values;
  if (joint.kind != JointKind::kCharacter) return fixed_part;
  return std::max(fixed_part, static_cast<int>(joint.rest.size()));
}

Slice channel_slice(const Joint& joint, Channel channel) {
  const bool character = joint.kind == JointKind::kCharacter;
  const bool translates = character || joint.kind == JointKind::kFree;
  const bool has_quaternion = translates || joint.kind == JointKind::kBall;
  switch (channel) {
    case Channel::kValues:
      return {0, has_quaternion ? 0 : value_count(joint)};
    case Channel::kTranslation:
      return {0, translates ? 3 : 0};
    case Channel::kRotation:
      return {translates ? 3 : 0, has_quaternion ? 4 : 0};
    case Channel::kScale:
      return character ? Slice{7, 3} : Slice{};
    case Channel::kWeights:
      return character ? Slice{10, value_count(joint) - 10} : Slice{};
  }
  return {};
}

std::vector<double> neutral_values(JointKind kind) {
  switch (kind) {
    case JointKind::kBall:
      return {0, 0, 0, 1};
    case JointKind::kFree:
      return {0, 0, 0, 0, 0, 0, 1};
    case JointKind::kCharacter:
      return {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    default:
      return std::vector<double>(facts(kind).values);
  }
}

int limit_count(JointKind kind) { return facts(kind).limits; }

bool is_scalar(JointKind kind) { return facts(kind).values == 1; }

std::string_view to_string(JointKind kind) { return facts(kind).name; }

std::string_view to_string(Channel channel) {
  constexpr std::array<std::string_view, 5> kNames{"values", "translation", "rotation", "scale",
                                                   "weights"};
  return kNames.at(static_cast<std::size_t>(channel));
}

}  // namespace rigcast
