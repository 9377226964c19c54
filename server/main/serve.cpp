#include "server/main/serve.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <limits>
#include <optional>

#include "server/access/exposure.h"
#include "server/cluster/cluster.h"
#include "server/grpc/library_logs.h"
#include "server/grpc/server.h"
#include "server/grpc/tls.h"
#include "server/logs/logs.h"
#include "server/main/preload.h"
#include "server/main/readings.h"
#include "server/main/stop_signals.h"
#include "server/main/storage.h"
#include "server/web/server.h"

namespace rigcast::server {
namespace {

// Each client takes a descriptor, and the usual soft limit is 1,024.
void raise_open_file_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

void prepare_process(const Flags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, as a full disk does.
  raise_open_file_limit();
  logs::set_level(flags.log_level);
  rpc::capture_library_logs();
}

void check_exposure(const Flags& flags, bool has_tokens) {
  access::check_exposure({.listen = flags.listen,
                          .metrics = flags.metrics,
                          .tls = !flags.tls_certificate.empty(),
                          .tokens = has_tokens,
                          .insecure = flags.insecure,
                          .web = flags.web,
                          .advertise = flags.cluster.advertise});
  if (!flags.cluster.database.empty())
    access::check_advertised(flags.listen, flags.cluster.advertise);
}

state::RegistryOptions registry_options(const Flags& flags) {
  // A database counts the rigs of all its servers itself.
  return {.max_rigs = flags.cluster.database.empty() ? flags.max_rigs
                                                     : std::numeric_limits<std::size_t>::max(),
          .max_memory_bytes = flags.max_memory_bytes};
}

rpc::ServerOptions server_options(const Flags& flags) {
  const bool tls = !flags.tls_certificate.empty();
  return {.address = flags.listen,
          .credentials = tls ? rpc::tls_credentials(flags.tls_certificate, flags.tls_key) : nullptr,
          .health_address = flags.health,
          .peer_timeout = std::chrono::seconds(flags.peer_timeout_s),
          .starts_healthy = flags.cluster.database.empty()};
}

cluster::Options cluster_options(const Flags& flags) {
  const bool tls = !flags.tls_certificate.empty() && !flags.cluster.database.empty();
  return {.release = RIGCAST_VERSION,
          .lease = std::chrono::seconds(flags.cluster.lease_s),
          .credentials =
              tls ? rpc::peer_credentials(flags.tls_certificate, flags.cluster.peer_ca) : nullptr,
          .peer_name = flags.cluster.peer_name,
          .insecure = flags.insecure};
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

}  // namespace

void serve(const Flags& flags) {
  StopSignals stop_signals;
  prepare_process(flags);
  // A database may hold the tokens, which is known only once it is open.
  check_exposure(flags, !flags.tokens.empty() || !flags.cluster.database.empty());
  const rpc::ServerOptions grpc_options = server_options(flags);
  const cluster::Options peer_options = cluster_options(flags);
  const Storage storage = open_storage(flags);
  check_exposure(flags, storage.gate->uses_tokens());

  state::Registry registry(*storage.store, *storage.store, registry_options(flags));
  const importer::Options importing{.memory_bytes = flags.import_memory_bytes};
  api::Quota streams(flags.max_streams);
  api::Backend backend{registry, *storage.gate, *storage.store,
                       streams,  nullptr,       flags.import_memory_bytes};
  std::optional<cluster::Cluster> cluster;
  if (storage.directory != nullptr) {
    cluster.emplace(backend, *storage.directory, peer_options);
  } else {
    preload(registry, flags.files, importing, nullptr);
  }
  stop_signals.begin_serving();

  std::optional<metrics::Metrics> metrics;
  if (!flags.metrics.empty())
    backend.metrics = &metrics.emplace(
        flags.metrics, readings(registry, *storage.store, cluster ? &*cluster : nullptr));
  std::optional<web::Server> web;
  if (!flags.web.empty()) {
    backend.page = web.emplace(backend, web_options(flags)).page_address();
    web->start();
  }
  const rpc::Server server(backend, grpc_options);
  // Joining needs the port, and owning a rig needs that.
  std::optional<cluster::Cluster::Tenure> tenure;
  if (cluster) {
    tenure.emplace(*cluster,
                   flags.cluster.advertise.empty() ? server.address() : flags.cluster.advertise,
                   [&](bool healthy) { server.set_healthy(healthy); });
    preload(registry, flags.files, importing, &*tenure);
    tenure->set_ready(true);
  }
  logs::info("serving", {{"address", server.address()},
                         {"health", server.health_address()},
                         {"web", web ? web->address() : ""},
                         {cluster ? "database" : "data", storage.description},
                         {"tls", !flags.tls_certificate.empty()},
                         {"tokens", storage.gate->uses_tokens()},
                         {"rigs", registry.count()}});
  fmt::print("listening on {}\n", server.address());
  std::fflush(stdout);

  logs::info("stopping", {{"signal", stop_signals.wait()}});
}

}  // namespace rigcast::server
