#pragma once

#include <span>

#include "common/model/joint.h"
#include "common/model/rotation.h"

namespace rigcast::formats {

// The joint of a glTF or BVH node, whose values are the node's whole local transform.
inline Joint character_joint(const Trs& rest, std::span<const double> morph_weights = {}) {
  const auto& [t, q, s] = rest;
  Joint joint{.kind = JointKind::kCharacter,
              .rest = {t.x(), t.y(), t.z(), q.x(), q.y(), q.z(), q.w(), s.x(), s.y(), s.z()}};
  for (const double weight : morph_weights) joint.rest.push_back(weight);
  return joint;
}

}  // namespace rigcast::formats
