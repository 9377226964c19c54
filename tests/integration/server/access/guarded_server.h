#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/harness/server.h"

namespace rigcast::test {

// A server that wants tokens, with one of each role made as a user would make them.
class GuardedServer : public ::testing::Test {
 protected:
  [[nodiscard]] Finished token_command(std::vector<std::string> words) const {
    words.insert(words.begin(), {program_path("rigcast-server"), "token"});
    words.insert(words.end(), {"--tokens", token_file});
    return run(words);
  }

  [[nodiscard]] std::string create_token(const std::string& name, const std::string& role) const {
    const Finished made = token_command({"create", name, "--role", role});
    EXPECT_EQ(made.status, 0) << made.err;
    return made.out.substr(0, made.out.find('\n'));
  }

  TempDir secrets;
  const std::string token_file = secrets.path() / "tokens";
  const std::string view_token = create_token("wall", "view");
  const std::string edit_token = create_token("desk", "edit");
  Server server{{"--tokens", token_file, "--log-level", "debug"}};
};

}  // namespace rigcast::test
