#pragma once

#include <vector>

#include "common/formats/mjcf/model.h"
#include "common/formats/named_state.h"

namespace rigcast::formats::mjcf {

// The joint values of each <key>, within their limits and without the followers of mimics.
std::vector<NamedState> read_keyframes(const Model& model, Reading& reading);

}  // namespace rigcast::formats::mjcf
