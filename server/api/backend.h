#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "server/access/gate.h"
#include "server/api/quota.h"
#include "server/live/registry.h"
#include "server/metrics/metrics.h"
#include "server/store/backup_source.h"
#include "server/store/directory.h"

namespace rigcast::api {

class Method;

// Where browsers find the server's page, for links.
struct PageAddress {
  std::string url{};  // It ends in '/'. Empty if the server has no web port.
  // The host in `url`, if that is only the machine's name for itself. A caller may know better.
  std::string guessed_host{};
  bool loopback_only = false;
};

// What handlers work on. It outlives the server.
struct Backend {
  state::Registry& registry;
  access::Gate& gate;
  journal::BackupSource& backups;
  Quota& streams;                       // Open sessions, on all transports together.
  metrics::Metrics* metrics = nullptr;  // Null if they are off.
  std::size_t import_memory_bytes = 0;  // For each importer. 0 leaves its default.
  PageAddress page{};

  // These three are set only on one of several servers.
  const std::vector<Method>* routed_methods = nullptr;
  journal::Directory* directory = nullptr;
  std::function<journal::ServerId()> server_id{};
};

}  // namespace rigcast::api
