#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <sstream>

#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

std::string scrape_loopback(int port) {
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const std::string_view request = "GET /metrics HTTP/1.0\r\n\r\n";
  std::string page;
  if (connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
      write(connection, request.data(), request.size()) > 0) {
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(connection, buffer.data(), buffer.size())) > 0;) {
      page.append(buffer.data(), size);
    }
  }
  close(connection);
  return page;
}

TEST(Metrics, CountCallsRigsAndStorageWithoutNamingAnything) {
  Server server({"--metrics", "127.0.0.1:0"});
  server.load("private-name", "nodes { name: 'base' }");
  EXPECT_NE(server.cli({"history", "absent"}).status, 0);
  const auto watch = server.start_cli({"watch", "private-name", "--json"});
  ASSERT_TRUE(watch->wait_for_output("revision"));

  const std::string log = server.process().err();
  const std::string_view announcement = "\"serving metrics\" port=";
  ASSERT_NE(log.find(announcement), std::string::npos) << log;
  const std::string page =
      scrape_loopback(std::stoi(log.substr(log.find(announcement) + announcement.size())));
  for (const char* line : {"rigcast_calls_total{method=\"LoadRig\",status=\"OK\"} 1\n",
                           "rigcast_calls_total{method=\"ListHistory\",status=\"NOT_FOUND\"} 1\n",
                           "rigcast_call_seconds_count{method=\"LoadRig\"} 1\n",
                           "rigcast_calls_active{method=\"LoadRig\"} 0\n",
                           "rigcast_calls_active{method=\"WatchRig\"} 1\n", "\nrigcast_rigs 1\n",
                           "\nrigcast_storage_failed_commits_total 0\n"}) {
    EXPECT_THAT(page, ::testing::HasSubstr(line));
  }
  EXPECT_THAT(page, ::testing::ContainsRegex("\nrigcast_storage_bytes [1-9]"));
  EXPECT_THAT(page, ::testing::Not(::testing::HasSubstr("private-name")));
}

TEST(Logs, EveryLineIsAnEventWhateverClientsSend) {
  Server server({"--log-level", "debug"});
  EXPECT_NE(server.cli({"history", "a\nforged \x1b[2J"}).status, 0);
  const Finished finished = server.stop();
  EXPECT_EQ(finished.out, "listening on " + server.address() + "\n");
  EXPECT_THAT(finished.err, ::testing::HasSubstr("forged"));
  EXPECT_THAT(finished.err, ::testing::Not(::testing::HasSubstr("serving metrics")));
  std::istringstream lines(finished.err);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_THAT(line, ::testing::MatchesRegex("time=[^ ]+ level=[a-z]+ event=\"[^[:cntrl:]]+"));
  }
}

}  // namespace
}  // namespace rigcast::test
