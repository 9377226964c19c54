#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "server/web/options.h"

namespace rigcast::web {

// Tells the server's own page from other sites'. A browser lets any site open a WebSocket to any
// address, loopback too, and a site can point its own name at that address to pass for the page.
class Sites {
 public:
  // Whether the server's certificate names a host.
  using Certified = std::function<bool(const std::string& host)>;

  // Throws for an option that is malformed.
  Sites(const Options& options, bool uses_tokens, Certified certified);

  // These take the values of the headers Host and Origin.
  [[nodiscard]] bool is_own_host(std::string_view host) const;
  [[nodiscard]] bool is_own_origin(std::string_view origin, std::string_view host) const;

  [[nodiscard]] const std::string& content_security_policy() const { return policy_; }

 private:
  void add_named(const std::string& authority);

  Certified certified_;
  std::set<std::string> hosts_;        // Without ports.
  std::set<std::string> authorities_;  // As the operator named them.
  std::string policy_;
  bool uses_tls_;
  std::string secure_authority_;  // That of --web-url, if it is https.
};

// The name that this machine has for itself.
std::string machine_name();

}  // namespace rigcast::web
