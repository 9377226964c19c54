#include "server/grpc/service.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/method_handler.h>

#include <set>
#include <utility>
#include <variant>

#include "server/api/methods.h"
#include "server/grpc/context.h"
#include "server/grpc/stream.h"

namespace rigcast::rpc {

// gRPC makes a call's response itself, so it needs one type that can hold that of any method.
struct AnyResponse {
  std::unique_ptr<api::Message> message;
};

}  // namespace rigcast::rpc

template <>
class grpc::SerializationTraits<rigcast::rpc::AnyResponse> {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): gRPC calls it by this name.
  static Status Serialize(const rigcast::rpc::AnyResponse& response, ByteBuffer* bytes,
                          bool* own_buffer) {
    return SerializationTraits<rigcast::api::Message>::Serialize(*response.message, bytes,
                                                                 own_buffer);
  }
};

namespace rigcast::rpc {
namespace {

using api::Message;
using api::Method;
using grpc::internal::MethodHandler;
using grpc::internal::RpcMethod;

// Runs `work(const api::Call&)` as a whole call.
template <class Work>
grpc::Status serve(const api::Backend& backend, const Method& method, grpc::ServerContext& context,
                   Work work) {
  GrpcContext call_context(context);
  api::Call call(backend, call_context, method.rule());
  return to_grpc(call.serve([&] { work(std::as_const(call)); }));
}

// Runs `work(const api::Call&, const Message&)` as a whole call, if the request can be parsed.
template <class Work>
grpc::Status serve_request(const api::Backend& backend, const Method& method,
                           grpc::ServerContext& context, const grpc::ByteBuffer& bytes, Work work) {
  const std::unique_ptr<Message> request = method.new_request();
  // Parsing frees the bytes, which are this call's own, so a large request is not held twice.
  grpc::Status parsed = grpc::SerializationTraits<Message>::Deserialize(
      const_cast<grpc::ByteBuffer*>(&bytes), request.get());
  if (!parsed.ok()) return parsed;
  return serve(backend, method, context, [&](const api::Call& call) { work(call, *request); });
}

// Makes what gRPC needs to serve a method, for each kind of handler.
struct Adapter {
  using Adapted = std::pair<RpcMethod::RpcType, std::unique_ptr<MethodHandler>>;

  Adapted operator()(const Method::UnaryHandler& handler) const {
    const auto run = [*this, &handler](Service*, grpc::ServerContext* context,
                                       const grpc::ByteBuffer* bytes, AnyResponse* response) {
      response->message = method.new_response();
      return serve_request(backend, method, *context, *bytes,
                           [&](const api::Call& call, const Message& request) {
                             handler(call, request, *response->message);
                           });
    };
    using Handler = grpc::internal::RpcMethodHandler<Service, grpc::ByteBuffer, AnyResponse>;
    return {RpcMethod::NORMAL_RPC, std::make_unique<Handler>(run, service)};
  }

  Adapted operator()(const Method::ServerStreamingHandler& handler) const {
    const auto run = [*this, &handler](Service*, grpc::ServerContext* context,
                                       const grpc::ByteBuffer* bytes,
                                       grpc::ServerWriter<Message>* writer) {
      const auto write = [writer](const Message& response) { return writer->Write(response); };
      return serve_request(
          backend, method, *context, *bytes,
          [&](const api::Call& call, const Message& request) { handler(call, request, write); });
    };
    using Handler = grpc::internal::ServerStreamingHandler<Service, grpc::ByteBuffer, Message>;
    return {RpcMethod::SERVER_STREAMING, std::make_unique<Handler>(run, service)};
  }

  Adapted operator()(const Method::ClientStreamingHandler& handler) const {
    const auto run = [*this, &handler](Service*, grpc::ServerContext* context,
                                       grpc::ServerReader<Message>* reader, AnyResponse* response) {
      response->message = method.new_response();
      const auto read = [reader](Message& request) { return reader->Read(&request); };
      return serve(backend, method, *context,
                   [&](const api::Call& call) { handler(call, read, *response->message); });
    };
    using Handler = grpc::internal::ClientStreamingHandler<Service, Message, AnyResponse>;
    return {RpcMethod::CLIENT_STREAMING, std::make_unique<Handler>(run, service)};
  }

  Adapted operator()(const Method::SessionFactory& /*open*/) const {
    return {RpcMethod::BIDI_STREAMING, nullptr};
  }

  const api::Backend& backend;
  const Method& method;
  Service* service;
};

}  // namespace

Service::Service(const api::Backend& backend, const google::protobuf::ServiceDescriptor& descriptor)
    : backend_(backend), descriptor_(descriptor) {
  for (const Method& method : api::methods_of(backend)) {
    if (method.descriptor().service() == &descriptor) add(method);
  }
}

void Service::add(const Method& method) {
  auto [type, handler] = std::visit(Adapter{backend_, method, this}, method.handler());
  AddMethod(new grpc::internal::RpcServiceMethod(method.path().c_str(), type, handler.release()));
  if (type == RpcMethod::BIDI_STREAMING) MarkMethodAsync(static_cast<int>(rows_.size()));
  rows_.push_back(&method);
}

void Service::listen(StreamLoop& loop) {
  for (int index = 0; index < std::ssize(rows_); ++index) {
    if (!std::holds_alternative<Method::SessionFactory>(rows_[index]->handler())) continue;
    const auto request_call = [this, index, queue = loop.queue()](grpc::ServerContext& context,
                                                                  Stream::ReaderWriter& stream,
                                                                  void* tag) {
      RequestAsyncBidiStreaming(index, &context, &stream, queue, queue, tag);
    };
    loop.add(std::make_unique<Stream>(loop, backend_, *rows_[index], request_call));
  }
}

std::vector<std::unique_ptr<Service>> all_services(const api::Backend& backend) {
  std::vector<std::unique_ptr<Service>> services;
  std::set<const google::protobuf::ServiceDescriptor*> seen;
  for (const Method& method : api::methods_of(backend)) {
    const google::protobuf::ServiceDescriptor* service = method.descriptor().service();
    if (seen.insert(service).second)
      services.push_back(std::make_unique<Service>(backend, *service));
  }
  return services;
}

}  // namespace rigcast::rpc
