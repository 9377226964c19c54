#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rigcast {

// A network address as users write it: HOST:PORT.
struct Address {
  std::string host;  // A name or a number, as written. One of IPv6 keeps its brackets.
  std::uint16_t port = 0;

  // As the resolver takes it: "::1" for "[::1]".
  [[nodiscard]] std::string bare_host() const;
};

// Nothing unless there is a host, and a port from 0 to 65535. Addresses are checked before gRPC
// sees them, since it would take a missing port as 443 and wrap one that is too large.
std::optional<Address> parse_address(std::string_view text);

}  // namespace rigcast
