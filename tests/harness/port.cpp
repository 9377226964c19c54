#include "tests/harness/port.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace rigcast::test {

// Linux never hands out a bound port for port 0, yet lets a second socket with SO_REUSEADDR, as
// gRPC's has, listen on it by number. So a server keeps its port while it is down.
ReservedPort::ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in where{};
  where.sin_family = AF_INET;
  where.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof where;
  auto* generic = reinterpret_cast<sockaddr*>(&where);
  const int on = 1;
  if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "reserving a port");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(where.sin_port));
}

ReservedPort::~ReservedPort() { close(socket_); }

int ReservedPort::listen() const {
  if (::listen(socket_, SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), "listening");
  }
  return socket_;
}

}  // namespace rigcast::test
