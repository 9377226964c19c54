#pragma once

#include <grpcpp/support/async_stream.h>

#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "rpc/call.h"
#include "rpc/stream_loop.h"

namespace rigcast::rpc {

// One bidirectional call on a StreamLoop. It always has a read waiting, and at most one write.
// Whatever a subclass throws ends the call with that error.
template <class Request, class Response>
class Stream : public StreamLoop::Member {
 public:
  using Wire = grpc::ServerAsyncReaderWriter<Response, Request>;

  Stream(StreamLoop& loop, const Backend& backend, std::string_view method)
      : loop_(loop), call_(backend, context_, method) {}

  void listen(StreamLoop::Id id) final {
    accepted_ = {id, [this](bool ok) { on_accepted(ok); }};
    read_ = {id, [this](bool ok) { on_read(ok); }};
    written_ = {id, [this](bool ok) { on_written(ok); }};
    finished_ = {id, [this](bool) { --operations_; }};
    done_ = {id, [this](bool) { on_done(); }};
    ++operations_;
    context_.AsyncNotifyWhenDone(&done_);
    request_call(context_, wire_, &accepted_);
  }

  void woken() final {
    handle([] {});
  }

  void server_stopping() final {
    if (counted_) handle([this] { close({grpc::UNAVAILABLE, "the server is stopping"}); });
  }

  [[nodiscard]] bool over() const final { return operations_ == 0 && !working(); }

 protected:
  virtual void request_call(grpc::ServerContext& context, Wire& wire, void* tag) = 0;
  // Another of its kind, to wait for the next call.
  virtual std::unique_ptr<StreamLoop::Member> successor() = 0;

  virtual void on_message(Request& request) = 0;
  // The client has half-closed, or is gone.
  virtual void on_end_of_input() = 0;
  // Called after each event at which it may write().
  virtual void on_writable() = 0;
  // Called once, however the call ends. None of the three above follows.
  virtual void on_close() = 0;
  // Whether another thread still uses it. That thread must wake it when it stops.
  [[nodiscard]] virtual bool working() const { return false; }

  void write(const Response& response) {
    writing_ = true;
    ++operations_;
    wire_.Write(response, &written_);
  }

  // Ends the call once what has been written is out.
  void close(grpc::Status status) {
    if (status_) return;
    status_ = std::move(status);
    if (counted_) loop_.count_out();
    call_.end(*status_);
    on_close();
  }

  // May be called on any thread, at any time.
  [[nodiscard]] std::function<void()> waker() const {
    return [loop = &loop_, id = accepted_.member] { loop->wake(id); };
  }

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] StreamLoop& loop() const { return loop_; }

 private:
  template <class Work>
  void handle(Work work) {
    if (!status_) {
      grpc::Status status = call_.attempt([&] {
        work();
        if (!status_ && !writing_) on_writable();
      });
      if (!status.ok()) close(std::move(status));
    }
    if (status_ && !writing_ && !std::exchange(finish_sent_, true)) {
      ++operations_;
      wire_.Finish(*status_, &finished_);
    }
  }

  void start_read() {
    ++operations_;
    wire_.Read(&request_, &read_);
  }

  void on_accepted(bool ok) {
    // For a call that never began, `done_` never comes. Otherwise it takes over this count.
    if (!ok) {
      --operations_;
      return;
    }
    loop_.add(successor());
    handle([this] {
      call_.admit();
      loop_.count_in();
      counted_ = true;
      start_read();
    });
  }

  void on_read(bool ok) {
    --operations_;
    handle([&] {
      if (!ok) return on_end_of_input();
      on_message(request_);
      start_read();
    });
  }

  void on_written(bool ok) {
    --operations_;
    writing_ = false;
    handle([&] {
      if (!ok) close(grpc::Status::CANCELLED);
    });
  }

  void on_done() {
    --operations_;
    finish_sent_ = true;
    close(grpc::Status::CANCELLED);
  }

  StreamLoop& loop_;
  grpc::ServerContext context_;
  Wire wire_{&context_};
  Call call_;
  Request request_;

  StreamLoop::Tag accepted_, read_, written_, finished_, done_;
  int operations_ = 0;  // Tags that gRPC has yet to give back.
  bool counted_ = false;
  bool writing_ = false;
  bool finish_sent_ = false;
  std::optional<grpc::Status> status_;
};

}  // namespace rigcast::rpc
