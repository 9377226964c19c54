#pragma once

#include <vector>

#include "server/api/method.h"
#include "server/cluster/routing/open_calls.h"
#include "server/cluster/routing/routes.h"

namespace rigcast::cluster {

// The API's methods, each made to work whichever server owns its rig, and then those that the
// servers call on each other. `routes` and `calls` must outlive them.
std::vector<api::Method> routed_methods(Routes& routes, OpenCalls& calls);

}  // namespace rigcast::cluster
