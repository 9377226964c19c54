#include <fmt/core.h>

#include <cstdio>
#include <exception>

#include "common/base/controls.h"
#include "server/cluster/options.h"
#include "server/grpc/server.h"
#include "server/importer/importer.h"
#include "server/main/flags.h"
#include "server/main/serve.h"
#include "server/main/storage.h"
#include "server/main/token_command.h"
#include "server/web/options.h"

namespace rigcast::server {
namespace {

constexpr std::size_t kDefaultMaxStreams = 4'096;

Flags default_flags() {
  const rpc::ServerOptions options;
  Flags flags;
  flags.listen = options.address;
  flags.max_rigs = state::kMaxRigs;
  flags.max_streams = kDefaultMaxStreams;
  flags.max_web_connections = web::Options().max_connections;
  flags.peer_timeout_s = static_cast<int>(options.peer_timeout.count());
  flags.max_storage_bytes = store::Options().max_bytes;
  flags.max_memory_bytes = state::kMaxRigMemoryBytes;
  flags.import_memory_bytes = importer::Options().memory_bytes;
  flags.cluster.lease_s = static_cast<int>(cluster::Options().lease / std::chrono::seconds(1));
  return flags;
}

}  // namespace
}  // namespace rigcast::server

int main(int argc, char** argv) {
  if (const auto status = rigcast::importer::run_if_child(argc, argv)) return *status;
  try {
    rigcast::server::Flags flags = rigcast::server::default_flags();
    if (const auto status = rigcast::server::parse_flags(argc, argv, flags)) return *status;
    if (flags.verify) return rigcast::server::run_verify_command(flags);
    if (flags.import) return rigcast::server::run_import_command(flags);
    if (flags.token_command.action.empty()) {
      rigcast::server::serve(flags);
    } else {
      rigcast::server::run_token_command(flags.token_command, flags.tokens);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "rigcast-server: {}\n", rigcast::escape_controls(error.what()));
    return 1;
  }
}
