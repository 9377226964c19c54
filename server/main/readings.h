#pragma once

#include <vector>

#include "server/live/registry.h"
#include "server/metrics/metrics.h"
#include "server/store/sqlite/store.h"

namespace rigcast::server {

// The metrics that are not about calls. They refer to the arguments.
std::vector<metrics::Reading> readings(const state::Registry& registry, const store::Store& store);

}  // namespace rigcast::server
