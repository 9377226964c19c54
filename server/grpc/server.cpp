#include "server/grpc/server.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>

#include <cstdint>
#include <string_view>

#include "common/base/address.h"
#include "common/base/error.h"
#include "server/grpc/stream_loop.h"

namespace rigcast::rpc {
namespace {

constexpr int kMaxRequestBytes = 64 << 20;
constexpr int kMaxCallThreads = 512;
constexpr int kIdleCallThreads = 8;  // Fewer would start and end a thread for most calls.
constexpr int kLeastPingIntervalMs = 5'000;
constexpr std::chrono::milliseconds kShutdownGrace{500};

std::string host_of(const std::string& address) {
  if (const auto parsed = parse_address(address)) return parsed->host;
  refuse("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:7410", address);
}

[[noreturn]] void fail_to_listen(const std::string& address, std::string_view flag) {
  fail(ErrorCode::kUnavailable,
       "cannot listen on {}: the port is in use, perhaps by another rigcast-server, or the "
       "address is not this machine's; choose another with {}",
       address, flag);
}

// Reflection passes no gate, and each of its streams holds a thread, so that a stranger could use
// them all up. The library adds it to every server unless it is taken out.
struct WithoutReflection final : grpc::ServerBuilderOption {
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    std::erase_if(*plugins,
                  [](const auto& one) { return one->name() == "proto_server_reflection"; });
  }
};

void tune(grpc::ServerBuilder& builder, const ServerOptions& options) {
  // Otherwise a second server would share the port in silence, and get some of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleCallThreads);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxCallThreads));

  const int half_timeout_ms =
      static_cast<int>(std::chrono::milliseconds(options.peer_timeout).count() / 2);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, half_timeout_ms);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, half_timeout_ms);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kLeastPingIntervalMs);
}

}  // namespace

// Probes such as the kubelet's speak no TLS. Anyone may reach this port, so it has no other
// service.
class Server::HealthPort {
 public:
  // It starts as NOT_SERVING.
  explicit HealthPort(const std::string& address) {
    constexpr int kMaxCheckBytes = 1024;
    const std::string host = host_of(address);
    grpc::ServerBuilder builder;
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetMaxReceiveMessageSize(kMaxCheckBytes);
    builder.SetOption(std::make_unique<WithoutReflection>());
    builder.RegisterCallbackGenericService(&unimplemented_);
    int port = 0;
    builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
    server_ = builder.BuildAndStart();
    if (!server_) fail_to_listen(address, "--health");
    health().SetServingStatus(false);
    address_ = fmt::format("{}:{}", host, port);
  }
  ~HealthPort() { server_->Shutdown(std::chrono::system_clock::now()); }
  HealthPort(const HealthPort&) = delete;
  HealthPort& operator=(const HealthPort&) = delete;

  [[nodiscard]] grpc::HealthCheckServiceInterface& health() const {
    return *server_->GetHealthCheckService();
  }
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  grpc::CallbackGenericService unimplemented_;  // gRPC starts no server that has no service.
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

Server::Server(const api::Backend& backend, const ServerOptions& options)
    : services_(all_services(backend)) {
  const std::string host = host_of(options.address);
  // Debian's Abseil checks the order of every lock that gRPC takes: 5% of the time of fan-out.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  if (!options.health_address.empty()) {
    health_port_ = std::make_unique<HealthPort>(options.health_address);
  }

  grpc::ServerBuilder builder;
  tune(builder, options);
  if (backend.gate.uses_tokens()) builder.SetOption(std::make_unique<WithoutReflection>());
  int port = 0;
  builder.AddListeningPort(
      options.address,
      options.credentials ? options.credentials : grpc::InsecureServerCredentials(), &port);
  for (const auto& service : services_) builder.RegisterService(service.get());
  // Were this queue to be declared "frequently polled", the threads of unary calls would stop
  // polling, and each of those calls would wait for the loop to hand it over.
  loop_ = std::make_unique<StreamLoop>(builder.AddCompletionQueue(/*is_frequently_polled=*/false));
  server_ = builder.BuildAndStart();
  if (!server_) fail_to_listen(options.address, "--listen");
  address_ = fmt::format("{}:{}", host, port);

  for (const auto& service : services_) {
    service->listen(*loop_);
    server_->GetHealthCheckService()->SetServingStatus(service->name(), options.starts_healthy);
  }
  loop_->start();
  set_healthy(options.starts_healthy);
}

std::string Server::health_address() const { return health_port_ ? health_port_->address() : ""; }

void Server::set_healthy(bool healthy) const {
  server_->GetHealthCheckService()->SetServingStatus(healthy);
  if (health_port_) health_port_->health().SetServingStatus(healthy);
}

Server::~Server() {
  if (health_port_) health_port_->health().Shutdown();
  server_->GetHealthCheckService()->Shutdown();
  loop_->end_streams();
  server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

}  // namespace rigcast::rpc
