#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <string>

#include "server/live/registry.h"

namespace rigcast::api {

using Message = google::protobuf::Message;

// What a session is opened with, once its caller has been admitted.
struct SessionContext {
  state::Registry& registry;
  std::string user;
  // Asks the transport to call poll() and busy() soon. A session may call it on any thread, under
  // any lock and even after close(), so it must only signal another thread.
  std::function<void()> wake;
};

// The server's side of one bidirectional stream, apart from its transport. The transport calls it
// from one thread at a time, which serves many streams, so no call may block. Whatever a call
// throws ends the stream with that error.
class Session {
 public:
  // With neither set, there is nothing to do until the next request or wake-up.
  struct Output {
    std::unique_ptr<Message> response{};
    bool finished = false;  // All has been sent, and the stream ends well.
  };

  virtual ~Session() = default;

  // It may move from `request`.
  virtual void receive(Message& request) = 0;

  // The client has half-closed, or is gone.
  virtual void end_input() = 0;

  // To be called after each request, wake-up and finished write, unless a write is under way. So a
  // slow client is sent fewer messages, and none queue up for it.
  virtual Output poll() = 0;

  // To be called once, however the stream ends. None of the three above may follow.
  virtual void close() = 0;

  // Whether a thread of its own is still at work, for which its destructor would wait. It wakes the
  // transport when that ends.
  [[nodiscard]] virtual bool busy() const { return false; }
};

// The base of a session for a method with these messages.
template <class Request, class Response>
class SessionOf : public Session {
 public:
  void receive(Message& request) final { on_request(static_cast<Request&>(request)); }

 private:
  virtual void on_request(Request& request) = 0;
};

}  // namespace rigcast::api
