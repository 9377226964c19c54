#pragma once

#include "common/model/rig.h"
#include "common/wire/start_pose.h"

namespace rigcast::formats {

// What a model's file holds.
struct ModelFile {
  Rig rig;  // The files that it names are yet to be read, and have resolved names.
  wire::StartPose start_pose;
};

}  // namespace rigcast::formats
