#pragma once

#include <cstddef>

#include "server/access/gate.h"
#include "server/live/registry.h"
#include "server/metrics/metrics.h"
#include "server/store/backup_source.h"

namespace rigcast::api {

// What handlers work on. It outlives the server.
struct Backend {
  state::Registry& registry;
  access::Gate& gate;
  journal::BackupSource& backups;
  metrics::Metrics* metrics = nullptr;  // Null if they are off.
  std::size_t import_memory_bytes = 0;  // For each importer. 0 leaves its default.
};

}  // namespace rigcast::api
