#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "server/api/call.h"
#include "server/api/sessions/session.h"

namespace rigcast::api {

// These send or receive one message of a stream, and may block. False means that the stream is
// over.
template <class Response>
using Writer = std::function<bool(const Response&)>;
template <class Request>
using Reader = std::function<bool(Request&)>;

// The kinds of handler. Each runs after the access check, may block, and throws to refuse.

template <class Request, class Response>
using Unary = void(const Call&, const Request&, Response&);

// A unary call that reads the latest state of the rig that its request names. Errors name the rig.
template <class Request, class Response>
using RigQuery = void(const Call&, const state::Snapshot&, const Request&, Response&);

template <class Request, class Response>
using ServerStreaming = void(const Call&, const Request&, const Writer<Response>&);

template <class Request, class Response>
using ClientStreaming = void(const Call&, const Reader<Request>&, Response&);

template <class Type>
concept MessageType = std::derived_from<Type, Message>;

// One method of the API, in the form that transports serve: its handler takes any message, and
// trusts that it was made by new_request() or new_response().
class Method {
 public:
  using UnaryHandler = std::function<Unary<Message, Message>>;
  using ServerStreamingHandler = std::function<ServerStreaming<Message, Message>>;
  using ClientStreamingHandler = std::function<ClientStreaming<Message, Message>>;
  using Wake = decltype(SessionContext::wake);
  // The call must have been admitted, and must outlive the session.
  using SessionFactory = std::function<std::unique_ptr<Session>(const Call&, Wake)>;
  using Handler =
      std::variant<UnaryHandler, ServerStreamingHandler, ClientStreamingHandler, SessionFactory>;

  // `name` is as in "PoseService.GetPose". These throw std::logic_error unless the .proto files
  // have such a method, with the handler's messages and streams.

  template <MessageType Request, MessageType Response>
  Method(std::string_view name, access::Role least_role, Unary<Request, Response>* handler)
      : Method(name, least_role, Request::default_instance(), Response::default_instance(),
               UnaryHandler([handler](const Call& call, const Message& request, Message& response) {
                 handler(call, static_cast<const Request&>(request),
                         static_cast<Response&>(response));
               })) {}

  template <MessageType Request, MessageType Response>
  Method(std::string_view name, access::Role least_role, RigQuery<Request, Response>* handler)
      : Method(name, least_role, Request::default_instance(), Response::default_instance(),
               UnaryHandler([handler](const Call& call, const Message& message, Message& response) {
                 const auto& request = static_cast<const Request&>(message);
                 call.read_rig(rig_of(request), [&](const state::Snapshot& now) {
                   handler(call, now, request, static_cast<Response&>(response));
                 });
               })) {}

  template <MessageType Request, MessageType Response>
  Method(std::string_view name, access::Role least_role,
         ServerStreaming<Request, Response>* handler)
      : Method(name, least_role, Request::default_instance(), Response::default_instance(),
               ServerStreamingHandler([handler](const Call& call, const Message& request,
                                                const Writer<Message>& write) {
                 handler(call, static_cast<const Request&>(request), write);
               })) {}

  template <MessageType Request, MessageType Response>
  Method(std::string_view name, access::Role least_role,
         ClientStreaming<Request, Response>* handler)
      : Method(name, least_role, Request::default_instance(), Response::default_instance(),
               ClientStreamingHandler(
                   [handler](const Call& call, const Reader<Message>& read, Message& response) {
                     handler(call, read, static_cast<Response&>(response));
                   })) {}

  template <MessageType Request, MessageType Response>
  Method(std::string_view name, access::Role least_role,
         std::unique_ptr<SessionOf<Request, Response>> (*open)(SessionContext))
      : Method(name, least_role, Request::default_instance(), Response::default_instance(),
               SessionFactory([open](const Call& call, Wake wake) {
                 return open({call.registry(), call.user(), std::move(wake)});
               })) {}

  // One that only other servers may call. `name` is in the package rigcast.internal.
  static Method for_peers(std::string_view name, const Message& request, const Message& response,
                          Handler handler);

  // The same method with a handler of the same kind, which may call the old one.
  [[nodiscard]] Method with_handler(Handler handler) const;

  [[nodiscard]] const google::protobuf::MethodDescriptor& descriptor() const {
    return *descriptor_;
  }
  // As in "/rigcast.v1.PoseService/GetPose".
  [[nodiscard]] const std::string& path() const { return path_; }
  // It names the method without its service, as logs and metrics do: the API's names are unique.
  [[nodiscard]] access::Rule rule() const { return rule_; }
  [[nodiscard]] const Handler& handler() const { return handler_; }

  [[nodiscard]] std::unique_ptr<Message> new_request() const;
  [[nodiscard]] std::unique_ptr<Message> new_response() const;

 private:
  Method(std::string_view name, access::Role least_role, const Message& request,
         const Message& response, Handler handler);
  Method(const std::string& full_name, access::Rule rule, const Message& request,
         const Message& response, Handler handler);

  // Batches and paths name their rig in the IK problem that they hold.
  template <class Request>
  static const std::string& rig_of(const Request& request) {
    if constexpr (requires { request.rig(); }) {
      return request.rig();
    } else {
      return request.problem().rig();
    }
  }

  const google::protobuf::MethodDescriptor* descriptor_;
  std::string path_;
  access::Rule rule_;
  const Message* request_prototype_;
  const Message* response_prototype_;
  Handler handler_;
};

}  // namespace rigcast::api
