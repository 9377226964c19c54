#include "server/access/exposure.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <string>

#include "common/base/address.h"
#include "common/base/error.h"

namespace rigcast::access {
namespace {

void check_api_port(std::string_view address, const Exposure& exposure) {
  if (!parse_address(address)) {
    refuse("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:7410", address);
  }
  if (!is_loopback(address) && !(exposure.tls && exposure.tokens)) {
    refuse(
        "other machines could reach '{}', so it needs TLS (--tls-cert, --tls-key) and tokens "
        "(--tokens); or give --insecure if you trust everyone on the network",
        address);
  }
}

}  // namespace

bool is_loopback(std::string_view address) {
  const std::optional<Address> parsed = parse_address(address);
  if (!parsed) return false;
  const std::string& host = parsed->host;
  if (host.starts_with('[')) {
    in6_addr ip{};
    return inet_pton(AF_INET6, parsed->bare_host().c_str(), &ip) == 1 && IN6_IS_ADDR_LOOPBACK(&ip);
  }
  in_addr ip{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

void check_exposure(const Exposure& exposure) {
  if (exposure.insecure) {
    return;
  }
  check_api_port(exposure.listen, exposure);
  if (!exposure.web.empty()) check_api_port(exposure.web, exposure);
  if (parse_address(exposure.advertise)) check_api_port(exposure.advertise, exposure);
  if (!exposure.metrics.empty() && !is_loopback(exposure.metrics)) {
    refuse(
        "other machines could reach '{}', and metrics have neither TLS nor tokens; use a loopback "
        "HOST:PORT, or give --insecure",
        exposure.metrics);
  }
}

void check_advertised(std::string_view listen, std::string_view advertise) {
  const std::string_view told = advertise.empty() ? listen : advertise;
  const std::optional<Address> address = parse_address(told);
  if (!address || address->host == "0.0.0.0" || address->host == "[::]" ||
      (address->port == 0 && !advertise.empty())) {
    refuse(
        "other servers cannot call '{}'; say where they reach this one, with --advertise HOST:PORT",
        told);
  }
}

}  // namespace rigcast::access
