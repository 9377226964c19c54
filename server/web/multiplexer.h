#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "rigcast/v1/web.pb.h"
#include "server/api/status.h"

namespace rigcast::api {
struct Backend;
}

namespace rigcast::web {

class OpenCall;
class Workers;

// The server holds requests up to this size without counting their bytes.
inline constexpr std::size_t kSmallRequestBytes = 64 << 10;

// Who makes a connection's calls.
struct Peer {
  std::string address;
  std::string authorization;
  std::string user;
};

// The calls of one connection: frames in, frames out, and no socket. It is for one thread, and
// never blocks. Responses are made only when next() asks, so none queue up for a slow reader.
class Multiplexer {
 public:
  // Asks for attend(call) soon. It is called on any thread, and must only signal.
  using Wake = std::function<void(std::uint32_t call)>;

  Multiplexer(const api::Backend& backend, Workers& workers, Peer peer,
              std::chrono::nanoseconds peer_timeout, Wake wake);

  // Whether the peer's token is good, if it needs one.
  [[nodiscard]] bool knows_peer() const;

  // False while what has been received must be dealt with first.
  [[nodiscard]] bool wants_input() const;
  // Throws Error if the frame breaks the protocol. It may move from the frame.
  void receive(v1::ClientFrame& frame);

  void attend(std::uint32_t call);
  // Fills in the next frame to send, if there is one. The calls take turns.
  bool next(v1::ServerFrame& frame);

  // For a server that stops. The first refuses new calls too.
  void end_sessions();
  void end_all_calls();
  // Cancels every call, and has nothing more to send.
  void abandon();

  // Whether every call's status has been handed out.
  [[nodiscard]] bool has_answered_all() const;
  // Whether no thread is at work for it any more, so that it may be destroyed.
  [[nodiscard]] bool empty() const { return calls_.empty(); }

 private:
  struct Entry {
    std::shared_ptr<OpenCall> call;
    bool is_queued = false;
  };
  using Calls = std::map<std::uint32_t, Entry>;

  void begin(v1::ClientFrame& frame);
  // Gives a call a turn to send, or forgets it if it is over.
  void review(Calls::iterator call);

  const api::Backend& backend_;
  Workers& workers_;
  const Peer peer_;
  const std::chrono::nanoseconds peer_timeout_;
  const Wake wake_;
  Calls calls_;
  std::uint32_t last_call_ = 0;
  std::deque<std::uint32_t> turns_;
  std::deque<v1::ServerFrame> refusals_;  // Of calls that never began.
  bool is_stopping_ = false;
};

}  // namespace rigcast::web
