#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/watch_service.grpc.pb.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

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

// Makes a unary call from the text of its request, in a ServerTest.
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

// A real server, with kPlanarArm loaded as "arm" at revision 1, and a connection for "ann".
class ServerTest : public ::testing::Test {
 protected:
  explicit ServerTest(std::vector<std::string> arguments = {}) : server(std::move(arguments)) {
    server.load("arm", kPlanarArm);
  }

  [[nodiscard]] client::Client connect_as(const std::string& user) const {
    client::ConnectOptions options;
    options.user = user;
    return server.connect(options);
  }

  std::uint64_t bend_elbow(double angle_rad) {
    v1::UpdatePoseRequest request;
    request.set_rig("arm");
    (*request.mutable_joints())["elbow"].set_value(angle_rad);
    return client.call<v1::UpdatePoseResponse>(request).revision();
  }

  double elbow() { return CALL(GetPose, "rig: 'arm'").joints().at("elbow").value(); }

  Server server;
  client::Client client = connect_as("ann");
};

}  // namespace rigcast::test
