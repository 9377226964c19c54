#include "client/servers/unary.h"

#include <google/protobuf/empty.pb.h>
#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

namespace rigcast::client {

grpc::Status send_once(const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context,
                       const std::string& path, const google::protobuf::Message& request,
                       google::protobuf::Message& response) {
  grpc::TemplatedGenericStub<google::protobuf::Message, google::protobuf::Message> stub(channel);
  grpc::CompletionQueue queue;
  grpc::Status status;
  const auto call = stub.PrepareUnaryCall(&context, path, request, &queue);
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return status;
}

Health check_health(const std::shared_ptr<grpc::Channel>& channel,
                    std::chrono::milliseconds patience, const std::stop_token& stop) {
  constexpr int kServingStatus = 1;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + patience);
  const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
  // These have the bytes of the health service's messages, which a program may link for itself.
  const google::protobuf::Empty whole_server;
  google::protobuf::Int32Value reply;
  const grpc::Status status =
      send_once(channel, context, "/grpc.health.v1.Health/Check", whole_server, reply);
  switch (status.error_code()) {
    case grpc::DEADLINE_EXCEEDED:
      return Health::kSilent;
    case grpc::UNAVAILABLE:
    case grpc::CANCELLED:
      return Health::kUnconnected;
    default:
      return reply.value() == kServingStatus ? Health::kServing : Health::kNotServing;
  }
}

}  // namespace rigcast::client
