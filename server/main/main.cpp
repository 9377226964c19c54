#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <memory>

#include "access/gate.h"
#include "importer/importer.h"
#include "logs/logs.h"
#include "main/flags.h"
#include "main/preload.h"
#include "rpc/server.h"
#include "store/store.h"

namespace rigcast::server {
namespace {

// Threads inherit the mask, so this must come before any starts.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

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
  flags.max_streams = options.max_streams;
  flags.peer_timeout_s = static_cast<int>(options.peer_timeout.count());
  return flags;
}

void serve(const Flags& flags) {
  const sigset_t stop_signals = block_stop_signals();
  std::signal(SIGPIPE, SIG_IGN);
  raise_open_file_limit();

  const std::filesystem::path data = flags.data.empty() ? default_data_folder() : flags.data;
  const std::unique_ptr<store::Store> store = store::open(data);
  access::Gate gate;

  // While rigs load there is no call to end gracefully, so a signal ends the process at once.
  pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr);
  state::Registry registry(*store, *store, {.max_rigs = flags.max_rigs});
  preload(registry, flags.files);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  const rpc::Backend backend{registry, gate};
  const rpc::Server server(backend, {.address = flags.listen,
                                     .max_streams = flags.max_streams,
                                     .peer_timeout = std::chrono::seconds(flags.peer_timeout_s)});
  logs::info(
      "serving",
      {{"address", server.address()}, {"data", data.string()}, {"rigs", registry.list().size()}});
  fmt::print("listening on {}\n", server.address());
  std::fflush(stdout);

  int signal = 0;
  sigwait(&stop_signals, &signal);
  logs::info("stopping", {{"signal", signal}});
}

}  // namespace
}  // namespace rigcast::server

int main(int argc, char** argv) {
  if (const auto status = rigcast::importer::run_if_child(argc, argv)) return *status;
  try {
    rigcast::server::Flags flags = rigcast::server::default_flags();
    if (const auto status = rigcast::server::parse_flags(argc, argv, flags)) return *status;
    rigcast::server::serve(flags);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "rigcast-server: {}\n", error.what());
    return 1;
  }
}
