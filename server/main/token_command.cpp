#include "server/main/token_command.h"

#include <fmt/core.h>

#include <cstdio>

#include "common/base/error.h"
#include "common/model/validate.h"
#include "server/access/tokens.h"

namespace rigcast::server {

void run_token_command(const TokenCommand& command, const std::filesystem::path& file) {
  if (command.action == "create") {
    require_name(command.name, "token");
    fmt::print("{}\n", access::create_token(file, command.name, *access::parse_role(command.role)));
    if (std::fflush(stdout) != 0) {
      access::revoke_token(file, command.name);
      refuse("the token could not be printed, so it was not kept");
    }
    fmt::print(stderr, "Only its hash is stored, so it cannot be shown again.\n");
  } else if (command.action == "revoke") {
    access::revoke_token(file, command.name);
  } else {
    for (const access::Token& token : access::read_tokens(file)) {
      fmt::print("{}\t{}\n", access::role_name(token.role), token.name);
    }
  }
}

}  // namespace rigcast::server
