#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>

#include "common/base/controls.h"
#include "server/access/exposure.h"
#include "server/access/gate.h"
#include "server/grpc/library_logs.h"
#include "server/grpc/server.h"
#include "server/grpc/tls.h"
#include "server/importer/importer.h"
#include "server/logs/logs.h"
#include "server/main/flags.h"
#include "server/main/preload.h"
#include "server/main/readings.h"
#include "server/main/stop_signals.h"
#include "server/main/token_command.h"
#include "server/store/sqlite/store.h"
#include "server/web/server.h"

namespace rigcast::server {
namespace {

constexpr std::size_t kDefaultMaxStreams = 4'096;

// Each client takes a descriptor, and the usual soft limit is 1,024.
void raise_open_file_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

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
  return flags;
}

std::filesystem::path data_folder(const Flags& flags) {
  return flags.data.empty() ? default_data_folder() : flags.data;
}

int verify(const Flags& flags) {
  const journal::Verdict verdict = store::verify_folder(data_folder(flags));
  for (const journal::Damage& damage : verdict.damage)
    fmt::print("{}\n", escape_controls(describe(damage)));
  fmt::print("{} (rigs: {}, revisions: {}, assets: {})\n",
             verdict.damage.empty() ? "sound" : "damaged", verdict.rigs, verdict.revisions,
             verdict.assets);
  return verdict.damage.empty() ? 0 : 1;
}

web::Options web_options(const Flags& flags) {
  return {.address = flags.web,
          .url = flags.web_url,
          .hosts = flags.web_hosts,
          .embedders = flags.web_embedders,
          .tls_certificate = flags.tls_certificate,
          .tls_key = flags.tls_key,
          .max_connections = flags.max_web_connections,
          .peer_timeout = std::chrono::seconds(flags.peer_timeout_s)};
}

void serve(const Flags& flags) {
  StopSignals stop_signals;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, as a full disk does.
  raise_open_file_limit();
  logs::set_level(flags.log_level);
  rpc::capture_library_logs();

  const bool tls = !flags.tls_certificate.empty();
  access::check_exposure({.listen = flags.listen,
                          .metrics = flags.metrics,
                          .tls = tls,
                          .tokens = !flags.tokens.empty(),
                          .insecure = flags.insecure,
                          .web = flags.web});
  const auto credentials =
      tls ? rpc::tls_credentials(flags.tls_certificate, flags.tls_key) : nullptr;
  const std::filesystem::path data = data_folder(flags);
  access::Gate gate(flags.tokens, data / "shares");

  const std::unique_ptr<store::Store> store = store::open(
      data, {.max_bytes = flags.max_storage_bytes, .max_history_bytes = flags.max_history_bytes});
  state::Registry registry(
      *store, *store, {.max_rigs = flags.max_rigs, .max_memory_bytes = flags.max_memory_bytes});
  preload(registry, flags.files, {.memory_bytes = flags.import_memory_bytes});
  stop_signals.begin_serving();

  std::optional<metrics::Metrics> metrics;
  if (!flags.metrics.empty()) metrics.emplace(flags.metrics, readings(registry, *store));
  api::Quota streams(flags.max_streams);
  api::Backend backend{
      registry, gate, *store, streams, metrics ? &*metrics : nullptr, flags.import_memory_bytes};
  std::optional<web::Server> web;
  if (!flags.web.empty()) {
    backend.page = web.emplace(backend, web_options(flags)).page_address();
    web->start();
  }
  const rpc::Server server(backend, {.address = flags.listen,
                                     .credentials = credentials,
                                     .health_address = flags.health,
                                     .peer_timeout = std::chrono::seconds(flags.peer_timeout_s)});
  logs::info("serving", {{"address", server.address()},
                         {"health", server.health_address()},
                         {"web", web ? web->address() : ""},
                         {"data", data.string()},
                         {"tls", tls},
                         {"tokens", gate.uses_tokens()},
                         {"rigs", registry.count()}});
  fmt::print("listening on {}\n", server.address());
  std::fflush(stdout);

  logs::info("stopping", {{"signal", stop_signals.wait()}});
}

}  // namespace
}  // namespace rigcast::server

int main(int argc, char** argv) {
  if (const auto status = rigcast::importer::run_if_child(argc, argv)) return *status;
  try {
    rigcast::server::Flags flags = rigcast::server::default_flags();
    if (const auto status = rigcast::server::parse_flags(argc, argv, flags)) return *status;
    if (flags.verify) return rigcast::server::verify(flags);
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
