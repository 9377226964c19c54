#include "client/servers/port_probe.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>

namespace rigcast::client {
namespace {

// Returns errno, or 0 if the connection was accepted.
int try_connecting(const addrinfo& place) {
  const int probe = socket(place.ai_family, place.ai_socktype | SOCK_CLOEXEC, place.ai_protocol);
  if (probe < 0) return errno;
  const timeval patience{.tv_sec = 1};
  setsockopt(probe, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const int error = connect(probe, place.ai_addr, place.ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  return error;
}

}  // namespace

PortState probe_port(const Address& address) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* places = nullptr;
  if (getaddrinfo(address.bare_host().c_str(), std::to_string(address.port).c_str(), &hints,
                  &places) != 0) {
    return PortState::kUnreachable;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> cleanup(places, freeaddrinfo);
  PortState state = PortState::kUnreachable;
  for (const addrinfo* place = places; place != nullptr; place = place->ai_next) {
    const int error = try_connecting(*place);
    if (error == 0) return PortState::kListening;
    if (error == ECONNREFUSED) state = PortState::kRefused;
  }
  return state;
}

}  // namespace rigcast::client
