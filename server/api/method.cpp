#include "server/api/method.h"

#include <fmt/format.h>

#include <stdexcept>

#include "server/api/guards.h"

namespace rigcast::api {

Method::Method(std::string_view name, access::Role least_role, const Message& request,
               const Message& response, Handler handler)
    : Method(fmt::format("rigcast.v1.{}", name), access::Rule{.least_role = least_role}, request,
             response, guarded(std::move(handler))) {}

Method Method::for_peers(std::string_view name, const Message& request, const Message& response,
                         Handler handler) {
  return {fmt::format("rigcast.internal.{}", name), access::Rule{.for_peers = true}, request,
          response, std::move(handler)};
}

Method Method::with_handler(Handler handler) const {
  return {descriptor_->full_name(), rule_, *request_prototype_, *response_prototype_,
          std::move(handler)};
}

Method::Method(const std::string& full_name, access::Rule rule, const Message& request,
               const Message& response, Handler handler)
    : descriptor_(google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(full_name)),
      rule_(rule),
      request_prototype_(&request),
      response_prototype_(&response),
      handler_(std::move(handler)) {
  if (descriptor_ == nullptr) throw std::logic_error("the API has no method " + full_name);
  const bool duplex = std::holds_alternative<SessionFactory>(handler_);
  const bool reads = duplex || std::holds_alternative<ClientStreamingHandler>(handler_);
  const bool writes = duplex || std::holds_alternative<ServerStreamingHandler>(handler_);
  if (descriptor_->input_type() != request.GetDescriptor() ||
      descriptor_->output_type() != response.GetDescriptor() ||
      descriptor_->client_streaming() != reads || descriptor_->server_streaming() != writes) {
    throw std::logic_error(
        fmt::format("the handler of {} does not match its .proto file", full_name));
  }
  rule_.method = descriptor_->name();
  path_ = fmt::format("/{}/{}", descriptor_->service()->full_name(), descriptor_->name());
}

std::unique_ptr<Message> Method::new_request() const {
  return std::unique_ptr<Message>(request_prototype_->New());
}

std::unique_ptr<Message> Method::new_response() const {
  return std::unique_ptr<Message>(response_prototype_->New());
}

}  // namespace rigcast::api
