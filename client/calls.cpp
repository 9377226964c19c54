// Unary calls. Every RPC has its own request and response message, so the two name the method, and
// the fields that the API's rules fix (request_id, page_token, sequence) are found by reflection.

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include "client/client.h"
#include "client/retry.h"
#include "client/servers/unary.h"

namespace rigcast::client {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kPagingAttempts = 5;

std::string method_path(const Message& request, const Message& response) {
  for (const auto* file : {response.GetDescriptor()->file(), request.GetDescriptor()->file()}) {
    for (int s = 0; s < file->service_count(); ++s) {
      const auto& service = *file->service(s);
      for (int m = 0; m < service.method_count(); ++m) {
        const auto& method = *service.method(m);
        if (method.input_type() == request.GetDescriptor() &&
            method.output_type() == response.GetDescriptor() && !method.client_streaming() &&
            !method.server_streaming()) {
          return fmt::format("/{}/{}", service.full_name(), method.name());
        }
      }
    }
  }
  throw std::logic_error(fmt::format("no unary call takes a {} and returns a {}",
                                     request.GetTypeName(), response.GetTypeName()));
}

const FieldDescriptor* field_named(const Message& message, const std::string& name) {
  return message.GetDescriptor()->FindFieldByName(name);
}

std::string text_field(const Message& message, const std::string& name) {
  const FieldDescriptor* field = field_named(message, name);
  return field != nullptr ? message.GetReflection()->GetString(message, field) : "";
}

void set_text_field(Message& message, const std::string& name, std::string text) {
  message.GetReflection()->SetString(&message, field_named(message, name), std::move(text));
}

std::unique_ptr<Message> copy_of(const Message& message) {
  std::unique_ptr<Message> copy(message.New());
  copy->CopyFrom(message);
  return copy;
}

bool same_sequence(const Message& a, const Message& b) {
  const FieldDescriptor* field = field_named(a, "sequence");
  return field == nullptr ||
         a.GetReflection()->GetUInt64(a, field) == b.GetReflection()->GetUInt64(b, field);
}

// False if the rig changed between two pages.
bool read_pages(const Client& client, const Message& request, Message& whole,
                const CallOptions& options) {
  client.call(request, whole, options);
  std::string token = text_field(whole, "next_page_token");
  if (token.empty()) return true;

  const auto next = copy_of(request);
  const std::unique_ptr<Message> page(whole.New());
  while (!token.empty()) {
    set_text_field(*next, "page_token", token);
    try {
      client.call(*next, *page, options);
    } catch (const RpcError& error) {
      if (error.code() != grpc::ABORTED) throw;
      return false;
    }
    if (!same_sequence(whole, *page)) return false;
    token = text_field(*page, "next_page_token");
    whole.MergeFrom(*page);
  }
  set_text_field(whole, "next_page_token", "");
  return true;
}

}  // namespace

void call_at(const Client& client, const Endpoint* first_choice, const Message& request,
             Message& response, const CallOptions& options) {
  const std::string path = method_path(request, response);
  std::unique_ptr<Message> with_id;
  if (field_named(request, "request_id") != nullptr && text_field(request, "request_id").empty()) {
    with_id = copy_of(request);
    set_text_field(*with_id, "request_id", new_request_id());
  }
  const auto send = [&](Attempt& attempt) {
    return send_once(attempt.channel(), *attempt.context(), path, with_id ? *with_id : request,
                     response);
  };
  with_retries(client, options, send, first_choice);
}

void Client::call(const Message& request, Message& response, const CallOptions& options) const {
  call_at(*this, nullptr, request, response, options);
}

void Client::call_paged(const Message& request, Message& response,
                        const CallOptions& options) const {
  for (int attempt = 0; attempt < kPagingAttempts; ++attempt) {
    if (read_pages(*this, request, response, options)) return;
  }
  throw RpcError(grpc::ABORTED,
                 "the rig kept changing while the answer was read in pages; ask for less, or try "
                 "again when it is still");
}

}  // namespace rigcast::client
