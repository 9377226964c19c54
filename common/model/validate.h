#pragma once

#include <span>
#include <string_view>

#include "common/model/rig.h"

namespace rigcast {

// Throws unless each node, joint, shape, skin and material is sound when taken alone. What depends
// on instancing (parents, leaders, tracks, sizes) is left to compile().
void validate(const Rig& rig);

// Throws unless a shape's transform and sizes are finite, and no size is negative.
void validate_geometry(const Shape& shape);

// Throws unless every number is finite and within kMaxMagnitude. `what` names them to the user.
void require_finite(std::span<const double> numbers, std::string_view what);

// Throws unless `name` is not empty, within kMaxNameBytes, and UTF-8 without control characters.
void require_name(std::string_view name, std::string_view kind);

// Throws unless the text is UTF-8, without which it could be stored but not read back.
void require_utf8(std::string_view text, std::string_view what);

}  // namespace rigcast
