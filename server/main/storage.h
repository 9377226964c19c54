#pragma once

#include <memory>
#include <string>

#include "server/access/gate.h"
#include "server/main/flags.h"
#include "server/store/directory.h"
#include "server/store/store.h"

namespace rigcast::server {

// A data folder or a database, and the gate whose shares it keeps.
struct Storage {
  std::string description;  // For the log.
  std::unique_ptr<store::Store> store{};
  journal::Directory* directory = nullptr;  // Null for a data folder.
  std::unique_ptr<access::Gate> gate{};
};

Storage open_storage(const Flags& flags);

// The commands `verify` and `import`. Each returns its exit status.
int run_verify_command(const Flags& flags);
int run_import_command(const Flags& flags);

}  // namespace rigcast::server
