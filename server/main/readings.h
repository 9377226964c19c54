#pragma once

#include <vector>

#include "server/cluster/cluster.h"
#include "server/live/registry.h"
#include "server/metrics/metrics.h"
#include "server/store/store.h"

namespace rigcast::server {

// The metrics that are not about calls. They refer to the arguments.
std::vector<metrics::Reading> readings(const state::Registry& registry, const store::Store& store,
                                       const cluster::Cluster* cluster);

}  // namespace rigcast::server
