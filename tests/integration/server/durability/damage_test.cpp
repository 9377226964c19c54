#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "tests/harness/history/counters.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class DamagedFolder : public ::testing::Test {
 protected:
  DamagedFolder() {
    const double value = 1.2345678901;
    for (const char* rig : {"good", "hurt"}) server.load(rig, counters_rig());
    submit(server.connect(), set_counters("hurt", {{"a", 1}}));
    submit(server.connect(), set_counters("hurt", {{"b", value}}));
    server.stop();
    EXPECT_THAT(verify_offline(server.data_dir()).out, HasSubstr("sound (rigs: 2, revisions: 4"));
    std::string file = read_file(server.data_dir() / "rigcast.db");
    file.at(file.find({reinterpret_cast<const char*>(&value), sizeof value})) ^= 1;
    std::ofstream(server.data_dir() / "rigcast.db", std::ios::binary) << file;
    server.restart();
  }

  static Finished verify_offline(const std::filesystem::path& folder) {
    return run({program_path("rigcast-server"), "verify", "--data", folder});
  }

  Server server;
};

TEST_F(DamagedFolder, IsListedLoggedVerifiedAndMendedFromTheCommandLine) {
  EXPECT_THAT(server.cli({"list"}).out, ContainsRegex("good +7 .*hurt +damaged"));
  EXPECT_THAT(server.cli({"get", "hurt"}).err, HasSubstr("revert RIG --last-sound"));
  EXPECT_THAT(server.process().err(), HasSubstr("stored data is damaged"));
  for (const Finished& verified : {server.cli({"verify"}), verify_offline(server.data_dir())}) {
    EXPECT_EQ(verified.status, 1);
    EXPECT_THAT(verified.out, ContainsRegex("hurt.* the record of revision 3 is damaged"));
  }
  EXPECT_THAT(server.cli({"revert", "hurt", "--last-sound"}).out,
              HasSubstr("return to revision 2"));
  EXPECT_EQ(read_counters(server.connect(), "hurt").values.at("a"), 1);
  EXPECT_EQ(server.cli({"verify"}).status, 0);
}

TEST_F(DamagedFolder, FailsABackupButTheCopyIsKept) {
  const TempDir backups;
  const Finished backup = server.cli({"backup", backups.path() / "copy"});
  EXPECT_EQ(backup.status, 1);
  EXPECT_THAT(backup.err, HasSubstr("rig 'hurt': the record of revision 3 is damaged"));
  EXPECT_THAT(verify_offline(backups.path() / "copy").out, HasSubstr("damaged (rigs: 2"));
}

TEST(Starting, EndsCleanlyOnASignal) {
  const TempDir folder;
  const auto model = folder.write("slow.rig", [] {
    std::string text;
    for (int i = 0; i < 200'000; ++i) text += fmt::format("nodes {{ name: '{}' }}\n", i);
    return text;
  }());
  Process server({program_path("rigcast-server"), "--listen", "127.0.0.1:0", "--data",
                  folder.path() / "data", model});
  ASSERT_TRUE(
      wait_until([&] { return std::filesystem::exists(folder.path() / "data/acknowledged"); }));
  server.signal(SIGTERM);
  // Process 1 is spared the default action, by which any other would end with 143.
  EXPECT_EQ(server.wait().status, 0);
}

TEST(ImportMemory, IsAFlag) {
  const Server server({"--import-memory", "64MiB"});
  const TempDir folder;
  std::string mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (int i = 0; i < 3'000'000; ++i) mesh += "f 1 2 3\n";
  EXPECT_THAT(server.cli({"load", folder.write("large.obj", mesh)}).err,
              HasSubstr("limit of 64 MiB of memory"));
}

}  // namespace
}  // namespace rigcast::test
