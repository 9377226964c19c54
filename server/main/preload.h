#pragma once

#include <filesystem>
#include <span>

#include "server/cluster/cluster.h"
#include "server/importer/importer.h"
#include "server/live/registry.h"

namespace rigcast::server {

// Loads each file under its stem, unless a rig of that name is stored. That one is kept, with all
// the work done on it, and a warning is logged if the file is no longer what was loaded.
void preload(state::Registry& registry, std::span<const std::filesystem::path> files,
             const importer::Options& options, const cluster::Cluster::Tenure* tenure);

}  // namespace rigcast::server
