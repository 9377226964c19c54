#pragma once

#include <vector>

#include "metrics/metrics.h"
#include "state/registry.h"
#include "store/store.h"

namespace rigcast::server {

// The metrics that are not about calls. They refer to the arguments.
std::vector<metrics::Reading> readings(const state::Registry& registry, const store::Store& store);

}  // namespace rigcast::server
