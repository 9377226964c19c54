#include "server/web/sites.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <utility>

#include "common/base/address.h"
#include "common/base/error.h"
#include "common/base/text.h"
#include "server/access/exposure.h"

namespace rigcast::web {
namespace {

constexpr std::string_view kNameLetters = "abcdefghijklmnopqrstuvwxyz0123456789-._";

bool consists_of(std::string_view text, std::string_view more_letters) {
  const std::string letters = fmt::format("{}{}", kNameLetters, more_letters);
  return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

bool is_ip_address(const std::string& host) {
  in6_addr ip{};
  const int family = host.starts_with('[') ? AF_INET6 : AF_INET;
  return inet_pton(family, Address{host}.bare_host().c_str(), &ip) == 1;
}

// The host of HOST or HOST:PORT, in lower case. Empty if it is neither.
std::string host_in(std::string_view authority) {
  const std::optional<Address> address = parse_address(authority);
  std::string host = lower_case(address ? address->host : authority);
  return consists_of(host, "") || (consists_of(host, "[:]") && is_ip_address(host)) ? host : "";
}

struct Url {
  std::string authority;  // In lower case. Empty unless it is http or https.
  std::string_view usual_port;
  std::string_view path;
};

Url split_url(std::string_view url) {
  const bool secure = url.starts_with("https://");
  if (!secure && !url.starts_with("http://")) return {};
  url.remove_prefix(url.find("//") + 2);
  const std::string_view authority = url.substr(0, url.find('/'));
  return {lower_case(authority), secure ? ":443" : ":80", url.substr(authority.size())};
}

std::string_view without_https_port(std::string_view authority) {
  constexpr std::string_view kPort = ":443";
  if (authority.ends_with(kPort)) authority.remove_suffix(kPort.size());
  return authority;
}

// With tokens, a site that frames the page shows only what its own link gives it. Without them, it
// could lay the page under a decoy and have a visitor edit rigs, so only this machine's sites, such
// as Jupyter, may.
std::string framing_rule(const Options& options, bool uses_tokens) {
  std::string rule =
      "; frame-ancestors 'self' http://localhost:* https://localhost:* http://127.0.0.1:* "
      "https://127.0.0.1:*";
  for (const std::string& origin : options.embedders) {
    if (!consists_of(lower_case(origin), ":/*") || origin.find(':') == std::string::npos) {
      refuse("--web-embedder needs an origin such as https://wiki.example.org, not '{}'", origin);
    }
    rule += " " + origin;
  }
  return uses_tokens ? "" : rule;
}

}  // namespace

Sites::Sites(const Options& options, bool uses_tokens, Certified certified)
    : certified_(std::move(certified)),
      hosts_{"localhost", host_in(options.address)},
      policy_(
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
          "connect-src 'self' blob:; base-uri 'none'; form-action 'none'" +
          framing_rule(options, uses_tokens)),
      uses_tls_(!options.tls_certificate.empty()) {
  if (!access::is_loopback(options.address)) hosts_.insert(machine_name());
  for (const std::string& host : options.hosts) {
    if (host_in(host).empty()) {
      refuse("--web-host needs HOST or HOST:PORT, such as rigs.example.org, not '{}'", host);
    }
    add_named(lower_case(host));
  }
  if (options.url.empty()) return;
  const Url url = split_url(options.url);
  if (host_in(url.authority).empty() || !consists_of("/" + lower_case(url.path), "/%~@+")) {
    refuse("--web-url needs an address such as https://example.org/rigs/, not '{}'", options.url);
  }
  add_named(url.authority);
  if (options.url.starts_with("https://")) secure_authority_ = without_https_port(url.authority);
}

void Sites::add_named(const std::string& authority) {
  hosts_.insert(host_in(authority));
  authorities_.insert(authority);
}

// The port is not looked at, since a tunnel may change it. Nobody can point a number elsewhere.
bool Sites::is_own_host(std::string_view host) const {
  const std::string name = host_in(host);
  return !name.empty() && (hosts_.contains(name) || is_ip_address(name) || certified_(name));
}

// Here the port counts: another on the same machine is another site. A proxy may have replaced the
// Host that the browser sent, so the names that the operator gave count too.
bool Sites::is_own_origin(std::string_view origin, std::string_view host) const {
  const Url url = split_url(origin);
  if (url.authority.empty() || !url.path.empty()) return false;
  // Anyone on the network could have written a page that came in plain text under the same name.
  const bool needs_https = uses_tls_ || without_https_port(url.authority) == secure_authority_;
  if (needs_https && !origin.starts_with("https://")) return false;
  return url.authority == lower_case(host) || authorities_.contains(url.authority) ||
         authorities_.contains(url.authority + std::string(url.usual_port));
}

std::string machine_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? lower_case(name.data()) : "localhost";
}

}  // namespace rigcast::web
