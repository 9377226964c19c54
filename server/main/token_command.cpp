#include "server/main/token_command.h"

#include <fmt/core.h>

#include <cstdio>

#include "common/base/controls.h"
#include "common/base/duration.h"
#include "common/base/error.h"
#include "common/model/validate.h"
#include "server/access/tokens.h"

namespace rigcast::server {
namespace {

access::Limits limits_of(const TokenCommand& command) {
  for (const std::string& rig : command.rigs) require_name(rig, "rig");
  access::Limits limits{.rigs = command.rigs};
  if (!command.expires.empty()) {
    limits.expires = access::time_after(parse_duration(command.expires));
  }
  return limits;
}

// A token without limits has two columns, as scripts expect.
std::string token_row(const access::Token& token) {
  std::string row = fmt::format("{}\t{}", access::role_name(token.role), token.name);
  for (const std::string& rig : token.limits.rigs) row += "\trig " + escape_controls(rig);
  if (token.limits.expires) {
    row += token.limits.has_expired() ? "\texpired " : "\texpires ";
    row += access::format_time(*token.limits.expires);
  }
  return row;
}

}  // namespace

void run_token_command(const TokenCommand& command, const std::filesystem::path& file) {
  if (command.action == "create") {
    require_name(command.name, "token");
    const access::Role role = *access::parse_role(command.role);
    fmt::print("{}\n", access::create_token(file, command.name, role, limits_of(command)));
    if (std::fflush(stdout) != 0) {
      access::revoke_token(file, command.name);
      refuse("the token could not be printed, so it was not kept");
    }
    fmt::print(stderr, "Only its hash is stored, so it cannot be shown again.\n");
  } else if (command.action == "revoke") {
    access::revoke_token(file, command.name);
  } else {
    for (const access::Token& token : access::read_tokens(file)) {
      fmt::print("{}\n", token_row(token));
    }
  }
}

}  // namespace rigcast::server
