#include "rpc/server.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>

#include <charconv>
#include <cstdint>
#include <string_view>

#include "model/error.h"
#include "rpc/stream_loop.h"

namespace rigcast::rpc {
namespace {

constexpr int kMaxRequestBytes = 64 << 20;
constexpr int kMaxCallThreads = 512;
constexpr int kIdleCallThreads = 8;  // Fewer would start and end a thread for most calls.
constexpr int kLeastPingIntervalMs = 5'000;
constexpr std::chrono::milliseconds kShutdownGrace{500};

std::vector<Service> all_services(const Backend& backend) {
  std::vector<Service> services;
  for (const auto make : {
           admin_service,
           asset_service,
           authoring_service,
           clip_service,
           export_service,
           history_service,
           ik_service,
           kinematics_service,
           mesh_service,
           playback_service,
           pose_service,
           rig_service,
           style_service,
           watch_service,
       }) {
    services.push_back(make(backend));
  }
  return services;
}

// gRPC would take a missing port as 443, and wrap one that is too large.
std::string host_of(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  if (colon != std::string::npos && colon > 0) {
    std::uint16_t port = 0;
    const char* end = address.data() + address.size();
    const auto parsed = std::from_chars(address.data() + colon + 1, end, port);
    if (parsed.ec == std::errc() && parsed.ptr == end) return address.substr(0, colon);
  }
  refuse("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:7410", address);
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

Server::Server(const Backend& backend, const ServerOptions& options)
    : services_(all_services(backend)) {
  const std::string host = host_of(options.address);
  // Debian's Abseil checks the order of every lock that gRPC takes: 5% of the time of fan-out.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  grpc::ServerBuilder builder;
  tune(builder, options);
  if (backend.gate.uses_tokens()) builder.SetOption(std::make_unique<WithoutReflection>());
  int port = 0;
  builder.AddListeningPort(
      options.address,
      options.credentials ? options.credentials : grpc::InsecureServerCredentials(), &port);
  for (const Service& service : services_) builder.RegisterService(service.handlers.get());
  // Were this queue to be declared "frequently polled", the threads of unary calls would stop
  // polling, and each of those calls would wait for the loop to hand it over.
  loop_ = std::make_unique<StreamLoop>(builder.AddCompletionQueue(/*is_frequently_polled=*/false),
                                       options.max_streams);
  server_ = builder.BuildAndStart();
  if (!server_) {
    fail(ErrorCode::kUnavailable,
         "cannot listen on {}: the port is in use, perhaps by another rigcast-server, or the "
         "address is not this machine's; choose another with --listen",
         options.address);
  }
  address_ = fmt::format("{}:{}", host, port);

  for (const Service& service : services_) {
    if (service.listen) service.listen(*loop_);
    server_->GetHealthCheckService()->SetServingStatus(service.name, true);
  }
  loop_->start();
}

Server::~Server() {
  server_->GetHealthCheckService()->Shutdown();
  loop_->end_streams();
  server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

}  // namespace rigcast::rpc
