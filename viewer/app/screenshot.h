#pragma once

#include <memory>
#include <string>

#include "app/options.h"
#include "client/client.h"
#include "mirror/mirror.h"

namespace rigcast::viewer {

// The rig as it is now, with all its assets. An empty name takes the server's first. Throws at once
// if the server or the rig is not there.
std::shared_ptr<const client::MirrorState> fetch_rig(const client::Client& client,
                                                     const std::string& rig);

// Writes Options::screenshot, with no display.
void take_screenshot(const Options& options);

}  // namespace rigcast::viewer
