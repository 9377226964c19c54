#pragma once

#include "viewer/app/options.h"

namespace rigcast::viewer {

// Shows the rig in a window until the user closes it.
void run_window(const Options& options);

}  // namespace rigcast::viewer
