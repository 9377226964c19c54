#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <string>
#include <vector>

#include "server/api/method.h"

namespace rigcast::rpc {

class StreamLoop;

// One service of the API, put together from its rows in the table of methods as generated code
// would do it. Bidirectional streams run on a StreamLoop, and other calls on gRPC's own threads.
class Service final : public grpc::Service {
 public:
  Service(const api::Backend& backend, const google::protobuf::ServiceDescriptor& descriptor);

  // In full, as health checks give it.
  [[nodiscard]] const std::string& name() const { return descriptor_.full_name(); }

  // Awaits its bidirectional streams. The server must have started, and the loop not yet.
  void listen(StreamLoop& loop);

 private:
  void add(const api::Method& method);

  const api::Backend& backend_;
  const google::protobuf::ServiceDescriptor& descriptor_;
  std::vector<const api::Method*> rows_;  // In the order in which gRPC numbers them.
};

// A service for each that the table of methods names.
std::vector<std::unique_ptr<Service>> all_services(const api::Backend& backend);

}  // namespace rigcast::rpc
