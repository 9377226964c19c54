#pragma once

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/async_stream.h>

#include <functional>
#include <memory>
#include <optional>

#include "server/api/method.h"
#include "server/grpc/context.h"
#include "server/grpc/stream_loop.h"

namespace rigcast::rpc {

// One bidirectional call, which carries messages to and from the method's session. It always has a
// read waiting, and at most one write. Its loop calls it, on the loop's thread.
class Stream {
 public:
  using ReaderWriter = grpc::ServerAsyncReaderWriter<api::Message, api::Message>;
  // Asks gRPC for the method's next call.
  using RequestCall = std::function<void(grpc::ServerContext&, ReaderWriter&, void* tag)>;

  Stream(StreamLoop& loop, const api::Backend& backend, const api::Method& method,
         RequestCall request_call);

  // Waits for a call to serve. When one comes, it adds another stream to wait for the next.
  void listen(StreamLoop::Id id);
  void on_woken();
  void on_server_stopping();

  // Whether neither gRPC nor its session's thread refers to it any more.
  [[nodiscard]] bool over() const;

 private:
  void on_accepted(bool ok);
  void on_read(bool ok);
  void on_written(bool ok);
  void on_done();

  // Runs `work`, and then writes or finishes if it is time to.
  template <class Work>
  void handle(Work work);
  void start_read();
  void poll_session();
  // Ends the call once what has been written is out.
  void close(api::Status status);

  StreamLoop& loop_;
  const api::Method& method_;
  RequestCall request_call_;
  grpc::ServerContext context_;
  ReaderWriter stream_{&context_};
  GrpcContext call_context_{context_};
  api::Call call_;
  std::unique_ptr<api::Message> request_;
  std::unique_ptr<api::Session> session_;  // Null until the caller is admitted.

  StreamLoop::Tag accepted_, read_, written_, finished_, done_;
  int operations_ = 0;  // Tags that gRPC has yet to give back.
  bool writing_ = false;
  bool finish_sent_ = false;
  std::optional<api::Status> status_;
};

}  // namespace rigcast::rpc
