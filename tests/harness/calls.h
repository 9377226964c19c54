#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>

#include "client/client.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/watch_service.grpc.pb.h"
#include "tests/harness/wait.h"

namespace rigcast::test {

MATCHER_P2(is_rpc_error, code, text, "") {
  *result_listener << "code " << arg.code() << ": " << arg.what();
  return arg.code() == code && std::string(arg.what()).find(text) != std::string::npos;
}

#define EXPECT_STATUS(statement, code, text) \
  EXPECT_THAT([&] { (void)(statement); },    \
              ::testing::Throws<client::RpcError>(is_rpc_error(grpc::code, text)))

template <class Message>
Message from_text(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message))
    throw std::runtime_error(text);
  return message;
}

// Makes a unary call from the text of its request, with the `client` that is in scope.
#define CALL(Method, text) client.call<v1::Method##Response>(from_text<v1::Method##Request>(text))

// A stream driven by hand, without the client library's pacing and reconnecting.
template <class Service, auto kOpen, class Request, class Response>
class RawStream {
 public:
  RawStream(const client::Client& client, const std::string& first)
      : client_(client), context_(client.new_context()) {
    context_->set_deadline(std::chrono::system_clock::now() + 4 * kPatience);
    stream_ = (Service::NewStub(client.channel()).get()->*kOpen)(context_.get());
    send(first);
  }
  ~RawStream() { break_off(); }
  RawStream(const RawStream&) = delete;
  RawStream& operator=(const RawStream&) = delete;

  void send(const std::string& text) { stream_->Write(from_text<Request>(text)); }
  void half_close() { stream_->WritesDone(); }
  void break_off() { context_->TryCancel(); }

  // Throws once the stream has ended.
  Response read() {
    Response response;
    if (stream_->Read(&response)) return response;
    const grpc::Status status = stream_->Finish();
    throw client::RpcError(status.error_code(), status.error_message());
  }

  template <class Condition>
  Response read_until(Condition condition) {
    while (true) {
      if (Response response = read(); condition(response)) return response;
    }
  }

  // Always throws, with the stream's status.
  void read_to_end() {
    read_until([](const Response&) { return false; });
  }

 private:
  client::Client client_;
  std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> stream_;
};

using RawWatch = RawStream<v1::WatchService, &v1::WatchService::Stub::WatchRig, v1::WatchRigRequest,
                           v1::WatchRigResponse>;
using RawDrag =
    RawStream<v1::PoseService, &v1::PoseService::Stub::Drag, v1::DragRequest, v1::DragResponse>;

}  // namespace rigcast::test
