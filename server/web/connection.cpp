#include "server/web/connection.h"

#include <boost/asio/post.hpp>

namespace rigcast::web {

void Connection::check_liveness(Clock::time_point now) {
  if (!is_dropped_ && (socket().is_stuck_since(now - port.peer_timeout) || !is_alive(now))) drop();
}

void Connection::end_sessions() {
  if (calls) calls->end_sessions();
  proceed();
}

void Connection::end_all_calls() {
  if (calls) calls->end_all_calls();
  proceed();
}

void Connection::drop() {
  if (std::exchange(is_dropped_, true)) return;
  socket().close();
  if (calls) calls->abandon();
  proceed();
}

void Connection::accept_calls_from(std::string authorization, std::string user) {
  const auto wake = [executor = port.executor, weak = weak_from_this()](std::uint32_t call) {
    asio::post(executor, [weak, call] {
      if (const auto self = weak.lock()) {
        self->calls->attend(call);
        self->proceed();
      }
    });
  };
  calls.emplace(port.backend, port.workers,
                Peer{address, std::move(authorization), std::move(user)}, port.peer_timeout, wake);
}

void Connection::retire() {
  is_dropped_ = true;
  port.connections.erase(shared_from_this());
}

void Connection::proceed() {
  if (!is_dropped_) return advance();
  if ((!calls || calls->empty()) && port.connections.erase(shared_from_this()) > 0) {
    port.on_connection_gone();
  }
}

}  // namespace rigcast::web
