#include "access/exposure.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <string>

#include "model/error.h"

namespace rigcast::access {

bool is_loopback(std::string_view address) {
  const std::size_t colon = address.rfind(':');
  if (colon == std::string_view::npos ||
      address.find_first_not_of("0123456789", colon + 1) != std::string_view::npos) {
    return false;
  }
  const std::string host(address.substr(0, colon));
  if (host.starts_with('[') && host.ends_with(']')) {
    in6_addr ip{};
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &ip) == 1 &&
           IN6_IS_ADDR_LOOPBACK(&ip);
  }
  in_addr ip{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

void check_exposure(const Exposure& exposure) {
  if (exposure.insecure) {
    return;
  }
  if (exposure.listen.find(':') == std::string::npos) {
    refuse("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:7410", exposure.listen);
  }
  if (!is_loopback(exposure.listen) && !(exposure.tls && exposure.tokens)) {
    refuse(
        "other machines could reach '{}', so it needs TLS (--tls-cert, --tls-key) and tokens "
        "(--tokens); or give --insecure if you trust everyone on the network",
        exposure.listen);
  }
  if (!exposure.metrics.empty() && !is_loopback(exposure.metrics)) {
    refuse(
        "other machines could reach '{}', and metrics have neither TLS nor tokens; use a loopback "
        "HOST:PORT, or give --insecure",
        exposure.metrics);
  }
}

}  // namespace rigcast::access
