#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "server/api/method.h"
#include "server/web/multiplexer.h"

namespace rigcast::web {

struct CallSetup {
  const api::Backend& backend;
  const api::Method& method;
  Peer peer;
  // The longest that a worker waits for the peer to send or take one message.
  std::chrono::nanoseconds peer_timeout;
  // Asks for heed_cancellation(), next() and is_busy() soon. For any thread.
  std::function<void()> wake;
};

// One call on a connection, which carries bytes to and from the method's handler or session. What
// it adds to CallContext is for the connection's thread alone.
class OpenCall : public api::CallContext {
 public:
  explicit OpenCall(CallSetup setup) : setup(std::move(setup)) {}

  [[nodiscard]] std::string_view metadata(const char* key) const final;
  [[nodiscard]] std::string peer() const final { return setup.peer.address; }
  [[nodiscard]] bool cancelled() const final { return cancelled_; }
  void cancel() final;

  // These two do nothing once the call or its input has ended.
  void receive(std::string request);
  void end_input();

  // Ends the call, unless it has ended. Responses that next() has not taken are lost.
  void end(api::Status status);
  void cancel_now() { end({api::StatusCode::kCancelled, "the call was cancelled"}); }
  void heed_cancellation();

  // Fills in a response, the status or both, if there is any to send.
  bool next(v1::ServerFrame& frame);

  // Whether next() has given the status.
  [[nodiscard]] bool is_answered() const { return is_answered_; }
  // Whether another thread is at work for it, which will wake it when that ends.
  [[nodiscard]] virtual bool is_busy() const = 0;
  // Whether a request waits for the handler, which will wake it on taking that.
  [[nodiscard]] virtual bool is_backlogged() const = 0;
  [[nodiscard]] virtual bool is_session() const = 0;

 protected:
  const CallSetup setup;

 private:
  virtual void on_request(std::string request) = 0;
  virtual void on_end_of_input() = 0;
  // Sets the frame's message, calls end(), both or neither.
  virtual void poll(v1::ServerFrame& frame) = 0;
  virtual void on_end(const api::Status& status) = 0;

  std::atomic<bool> cancelled_ = false;
  bool input_has_ended_ = false;
  std::optional<api::Status> status_;
  bool is_answered_ = false;
};

// Begins a call. A session runs on this thread, and any other kind on one of the workers. If its
// token has all the workers that it may have, it waits for one of them or is refused.
std::shared_ptr<OpenCall> open_call(CallSetup setup, Workers& workers, bool may_wait);

void write_status(const api::Status& status, v1::WebStatus& out);

}  // namespace rigcast::web
