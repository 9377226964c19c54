#pragma once

#include <vector>

#include "common/formats/named_state.h"
#include "common/model/rig.h"
#include "common/wire/start_pose.h"

namespace rigcast::formats {

// What a model's file holds.
struct ModelFile {
  Rig rig;  // The files that it names are yet to be read, and have resolved names.
  wire::StartPose start_pose;
  std::vector<NamedState> named_states;
};

}  // namespace rigcast::formats
