#pragma once

#include <boost/beast/core/bind_handler.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "server/api/quota.h"
#include "server/web/multiplexer.h"
#include "server/web/sites.h"
#include "server/web/socket.h"

namespace rigcast::web {

class Connection;

inline constexpr std::size_t kMaxUnfinishedBytes = 256 << 20;

// What the connections to one port share.
struct Port {
  Executor executor;
  const api::Backend& backend;
  Workers& workers;
  const Sites& sites;
  Clock::duration peer_timeout;
  api::Quota unfinished_bytes{kMaxUnfinishedBytes};  // Of large messages that are still arriving.
  std::set<std::shared_ptr<Connection>> connections{};
  bool is_stopping = false;
  std::function<void()> on_connection_gone{};
};

// One peer, speaking HTTP or WebSocket. Its port keeps it until its socket is closed and no thread
// is at work for its calls. All of it is for the port's thread.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Port& port, std::string address) : port(port), address(std::move(address)) {}
  virtual ~Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // To be called several times in each peer timeout.
  void check_liveness(Clock::time_point now);

  // The steps of a server that stops, from gentle to abrupt.
  void end_sessions();
  void end_all_calls();
  void drop();

 protected:
  // Makes `calls` afresh. The one before it must be empty.
  void accept_calls_from(std::string authorization, std::string user);
  // Carries on after any event.
  void proceed();
  // Leaves the port with its socket open, for another connection to take over.
  void retire();
  [[nodiscard]] bool is_dropped() const { return is_dropped_; }

  // A handler that calls a member function, and keeps the connection alive until then.
  template <class Derived, class Step>
  auto then(Derived* self, Step step) {
    return beast::bind_front_handler(step, std::shared_ptr<Derived>(shared_from_this(), self));
  }

  Port& port;
  const std::string address;
  std::optional<Multiplexer> calls;

 private:
  virtual Socket& socket() = 0;
  // Starts whatever reads and writes are due.
  virtual void advance() = 0;
  // False if the peer has taken too long.
  virtual bool is_alive(Clock::time_point now) = 0;

  bool is_dropped_ = false;
};

}  // namespace rigcast::web
