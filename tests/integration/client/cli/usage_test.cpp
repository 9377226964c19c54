#include <sstream>

#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

// Even a command that should make no call is kept away from any real server.
Finished run_without_server(Words words, const ReservedPort& port = ReservedPort()) {
  words.insert(words.begin(), program_path("rigcast"));
  return run(words, {.environment = {{"RIGCAST_SERVER", port.address()}}});
}

Words commands_listed(const std::string& help) {
  Words names;
  const auto heading = help.find("Commands:\n");
  if (heading == std::string::npos) return names;
  std::istringstream lines(help.substr(heading + 10));
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (line[2] != ' ') names.push_back(line.substr(2, line.find(' ', 2) - 2));
  }
  return names;
}

TEST(CliUsage, WithNoServerItSaysHowToStartOne) {
  const ReservedPort port;
  for (const Words& words : {Words{"list"}, Words{"watch", "arm"}, Words{"drag", "arm", "tool"}}) {
    const Finished finished = run_without_server(words, port);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, AllOf(HasSubstr("no server is running at " + port.address()),
                                    HasSubstr("rigcast-server")));
  }
}

TEST(CliUsage, EveryCommandHasHelpWithExamplesAndIsInTheManual) {
  const std::string manual = read_file(source_dir() / "docs/cli.md");
  const Words commands = commands_listed(run_without_server({"--help"}).out);
  ASSERT_THAT(commands, ::testing::IsSupersetOf({"load", "ik", "node"}));
  for (const std::string& command : commands) {
    const Finished help = run_without_server({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  rigcast " + command));
    EXPECT_NE(manual.find("`" + command), std::string::npos) << command;
  }
}

TEST(CliUsage, BadUsageHasItsOwnStatus) {
  for (const Words& words : {Words{}, Words{"pose"}, Words{"frobnicate"}, Words{"show"},
                             Words{"list", "--frobnicate"}}) {
    const Finished finished = run_without_server(words);
    EXPECT_EQ(finished.status, 2) << ::testing::PrintToString(words);
    EXPECT_EQ(finished.out, "");
    EXPECT_NE(finished.err, "");
  }
}

TEST(CliUsage, PrintsItsVersion) {
  EXPECT_THAT(run_without_server({"--version"}).out, ContainsRegex("^rigcast [0-9]+\\.[0-9]+"));
}

TEST_F(Cli, TheServerFlagBeatsTheEnvironmentBeforeOrAfterTheCommand) {
  EXPECT_THAT(run_without_server({"--server", server.address(), "list"}).out, HasSubstr("arm"));
  EXPECT_THAT(run_without_server({"list", "--server", server.address()}).out, HasSubstr("arm"));
}

TEST_F(Cli, IgnoresAnHttpProxy) {
  const ReservedPort proxy;
  ProcessOptions options = server.client_options();
  options.environment["http_proxy"] = "http://" + proxy.address();
  options.environment["no_proxy"] = std::nullopt;
  EXPECT_THAT(run({program_path("rigcast"), "list"}, options).out, HasSubstr("arm"));
}

}  // namespace
}  // namespace rigcast::test
