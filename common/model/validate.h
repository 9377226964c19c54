#pragma once

#include <span>
#include <string_view>

#include "model/rig.h"

namespace rigcast {

// Throws unless each node, joint, shape, skin and material is sound when taken alone. What depends
// on instancing (parents, leaders, tracks, sizes) is left to compile().
void validate(const Rig& rig);

// Throws unless every number is finite and within kMaxMagnitude. `what` names them to the user.
void require_finite(std::span<const double> numbers, std::string_view what);

// Throws unless `name` is not empty, within kMaxNameBytes, and UTF-8 without control characters.
void require_name(std::string_view name, std::string_view kind);

}  // namespace rigcast
