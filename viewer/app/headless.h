#pragma once

#include "viewer/app/options.h"

// Pictures made with no display. Both throw at once if the server or the rig is not there. Clips
// are sampled here, over the rest pose, so nobody who watches the rig is disturbed.
namespace rigcast::viewer {

void take_screenshot(const Options& options);
void record_clip(const Options& options);

}  // namespace rigcast::viewer
