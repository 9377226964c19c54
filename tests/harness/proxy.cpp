#include "tests/harness/proxy.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>
#include <vector>

namespace rigcast::test {

Proxy::End::~End() { close(socket); }

Proxy::Proxy(const std::string& target)
    : listener_(port_.listen()), thread_([this](const std::stop_token& stop) { run(stop); }) {
  set_target(target);
}

void Proxy::set_target(const std::string& target) {
  const std::scoped_lock lock(mutex_);
  target_port_ = std::stoi(target.substr(target.rfind(':') + 1));
}

void Proxy::cut() {
  const std::scoped_lock lock(mutex_);
  state_ = State::kCut;
  for (const Link& link : links_) {
    shutdown(link.client.socket, SHUT_RDWR);
    shutdown(link.target.socket, SHUT_RDWR);
  }
}

void Proxy::black_hole() {
  const std::scoped_lock lock(mutex_);
  state_ = State::kBlackHole;
}

void Proxy::mend() {
  const std::scoped_lock lock(mutex_);
  state_ = State::kOpen;
}

void Proxy::drop_reply_to(std::string marker) {
  const std::scoped_lock lock(mutex_);
  marker_ = std::move(marker);
}

int Proxy::dropped_replies() const {
  const std::scoped_lock lock(mutex_);
  return dropped_replies_;
}

void Proxy::accept_link() {
  Link& link = links_.emplace_back();
  link.client.socket = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  link.target.socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in where{};
  where.sin_family = AF_INET;
  where.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  where.sin_port = htons(target_port_);
  if (state_ == State::kCut || link.client.socket < 0 ||
      connect(link.target.socket, reinterpret_cast<sockaddr*>(&where), sizeof where) != 0) {
    links_.pop_back();
    return;
  }
  const int on = 1;
  for (const int end : {link.client.socket, link.target.socket}) {
    setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
}

bool Proxy::pass(Link& link, End& from, End& to) {
  if (to.unsent.empty()) {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = recv(from.socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size <= 0) return size < 0 && errno == EAGAIN;
    to.unsent.assign(buffer.data(), size);
    if (&from == &link.target && link.drops_reply) {
      ++dropped_replies_;
      return false;
    }
    if (&from == &link.client && !marker_.empty() && to.unsent.find(marker_) != std::string::npos) {
      marker_.clear();
      link.drops_reply = true;
    }
  }
  const ssize_t sent =
      send(to.socket, to.unsent.data(), to.unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0) return errno == EAGAIN;
  to.unsent.erase(0, sent);
  return true;
}

void Proxy::run(const std::stop_token& stop) {
  constexpr int kPollMs = 20;
  const auto awaited = [](const End& end, const End& other) {
    const int events = (other.unsent.empty() ? POLLIN : 0) | (end.unsent.empty() ? 0 : POLLOUT);
    return pollfd{end.socket, static_cast<short>(events), 0};
  };
  std::vector<pollfd> sockets;
  while (!stop.stop_requested()) {
    poll(sockets.data(), sockets.size(), kPollMs);
    const bool has_caller = !sockets.empty() && sockets.front().revents != 0;
    sockets.clear();
    const std::scoped_lock lock(mutex_);
    if (state_ == State::kBlackHole) continue;
    if (has_caller) accept_link();
    links_.remove_if([&](Link& link) {
      return !pass(link, link.client, link.target) || !pass(link, link.target, link.client);
    });
    sockets.reserve(1 + 2 * links_.size());
    sockets.push_back({listener_, POLLIN, 0});
    for (const Link& link : links_) {
      sockets.push_back(awaited(link.client, link.target));
      sockets.push_back(awaited(link.target, link.client));
    }
  }
}

}  // namespace rigcast::test
