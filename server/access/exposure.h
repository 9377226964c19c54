#pragma once

#include <string_view>

namespace rigcast::access {

// Whether only this machine can reach HOST:PORT. Names other than localhost are not looked up, and
// count as reachable.
bool is_loopback(std::string_view address);

struct Exposure {
  std::string_view listen;
  // Empty if metrics are off.
  std::string_view metrics;
  bool tls = false;
  bool tokens = false;
  bool insecure = false;
  // Empty if there is no web port.
  std::string_view web{};
  // Empty unless other servers are told to call another address than `listen`.
  std::string_view advertise{};
};

// Refuses to face a network unprotected, unless that was asked for.
void check_exposure(const Exposure& exposure);

// Refuses unless other servers can call `advertise`, or if that is empty `listen`.
void check_advertised(std::string_view listen, std::string_view advertise);

}  // namespace rigcast::access
