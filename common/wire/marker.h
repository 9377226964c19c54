#pragma once

#include "common/model/marker.h"
#include "rigcast/v1/marker_service.pb.h"

namespace rigcast::wire {

// Fills in the default colour, and the default sizes from `rig_size`. Lines and frames both become
// segments. The server has checked the numbers, and a kind that is unknown here has no vertices.
Marker read_marker(const v1::Marker& given, double rig_size);

}  // namespace rigcast::wire
