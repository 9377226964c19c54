#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/harness/rigs.h"
#include "tests/harness/server.h"
#include "tests/web_client/web_client.h"

namespace rigcast::test {

// A server with a web port, started by each test with the flags that it needs.
class WebServer : public ::testing::Test {
 protected:
  void SetUp() override {
    if (RIGCAST_HAS_PAGE == 0) GTEST_SKIP() << "the server was built without the page";
  }

  // It holds the rig "arm".
  void start(std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"--web", web, files.write("arm.rig", kPlanarArm)});
    server.reset();
    server.emplace(std::move(flags));
  }

  // `words` are NAME and flags. The file is `token_file`.
  [[nodiscard]] std::string create_token(std::vector<std::string> words) const {
    words.insert(words.begin(), {program_path("rigcast-server"), "token", "create"});
    words.insert(words.end(), {"--tokens", token_file});
    const Finished made = run(words);
    EXPECT_EQ(made.status, 0) << made.err;
    return made.out.substr(0, made.out.find('\n'));
  }

  [[nodiscard]] HttpReply get(const std::string& path, Headers headers = {}) const {
    return HttpLink(web).request(path, std::move(headers));
  }

  TempDir files;
  const std::string token_file = files.path() / "tokens";
  ReservedPort web_port;
  const std::string web = web_port.address();
  std::optional<Server> server;
};

}  // namespace rigcast::test
