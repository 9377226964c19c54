#include <gmock/gmock.h>
#include <sys/resource.h>

#include <thread>

#include "client/transfer.h"
#include "tests/harness/history/counters.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;

// To the server this is a full disk: its files cannot grow.
void limit_file_size(Server& server, rlim_t bytes) {
  rlimit limit{};
  ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, nullptr, &limit), 0);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
}

TEST(DataFolder, AFullDiskFailsTheWriteAndReadsGoOn) {
  Server server;
  server.load("rig", counters_rig());
  const client::Client client = server.connect();
  submit(client, set_counters("rig", {{"a", 1}}));
  const CountersAt before = read_counters(client, "rig");

  limit_file_size(server, 4096);
  try {
    submit(client, set_counters("rig", {{"a", 2}}));
    ADD_FAILURE() << "the write was acknowledged";
  } catch (const client::RpcError& error) {
    EXPECT_EQ(error.code(), grpc::RESOURCE_EXHAUSTED) << error.what();
    EXPECT_THAT(error.what(), HasSubstr("disk is full"));
  }
  EXPECT_EQ(read_counters(client, "rig"), before);
  EXPECT_EQ(server.cli({"history", "rig"}).status, 0);

  limit_file_size(server, RLIM_INFINITY);
  EXPECT_EQ(submit(client, set_counters("rig", {{"b", 3}})), before.revision + 1);
  const CountersAt after = read_counters(client, "rig");
  EXPECT_EQ(after.values.at("a"), 1);
  server.restart();
  EXPECT_EQ(read_counters(client, "rig"), after);
}

TEST(DataFolder, PastTheStorageLimitUploadsAreRefusedAndPosingGoesOn) {
  const Server server({"--max-storage", "1MiB"});
  server.load("rig", counters_rig());
  const client::Client client = server.connect();
  EXPECT_THAT([&] { client::upload_asset(client, std::string(2'000'000, 'x')); },
              ::testing::Throws<client::RpcError>(
                  ::testing::Property(&client::RpcError::code, grpc::RESOURCE_EXHAUSTED)));
  EXPECT_EQ(submit(client, set_counters("rig", {{"a", 1}})), 2);
}

TEST(DataFolder, ASecondServerIsRefused) {
  const Server server;
  const Finished second =
      run({program_path("rigcast-server"), "--listen", "127.0.0.1:0", "--data", server.data_dir()});
  EXPECT_NE(second.status, 0);
  EXPECT_EQ(second.out, "");
  EXPECT_THAT(second.err, HasSubstr("in use by another server"));
}

TEST(DataFolder, MayHoldATokensFileThatIsEditedWhileItIsInUse) {
  const Server server;
  EXPECT_EQ(run({program_path("rigcast-server"), "token", "create", "ann", "--role", "view",
                 "--tokens", server.data_dir() / "tokens"})
                .status,
            0);
}

TEST(DataFolder, StartingAgainWithTheSameFileKeepsTheWork) {
  const TempDir files;
  Server server({files.write("rig.rig", counters_rig())});
  submit(server.connect(), set_counters("rig", {{"a", 1}}));
  const CountersAt before = read_counters(server.connect(), "rig");
  server.restart();
  EXPECT_EQ(read_counters(server.connect(), "rig"), before);
}

TEST(Backup, TakenDuringWritesIsOneMomentOfTheServer) {
  Server server;
  server.load("rig", counters_rig());
  const std::string hash = client::upload_asset(server.connect(), std::string(5'000'000, 'x'));
  submit(server.connect(), set_counters("rig", {{"a", 2}, {"b", -2}}));
  const TempDir backups;
  const auto copy = backups.path() / "new folder";
  {
    const std::jthread writer([client = server.connect()](const std::stop_token& stop) {
      for (int revision = 3; revision < 5000 && !stop.stop_requested(); ++revision) {
        submit(client, set_counters("rig", {{"a", revision}, {"b", -revision}}));
      }
    });
    const Finished backup = server.cli({"backup", copy});
    ASSERT_EQ(backup.status, 0) << backup.err;
  }
  EXPECT_THAT(server.cli({"backup", copy}).err, HasSubstr("not empty"));

  server.kill();
  std::filesystem::remove_all(server.data_dir());
  std::filesystem::copy(copy, server.data_dir());
  server.restart();
  const CountersAt restored = read_counters(server.connect(), "rig");
  EXPECT_GE(restored.revision, 2);
  EXPECT_EQ(restored.values.at("a"), restored.revision);
  EXPECT_EQ(restored.values.at("b"), -restored.values.at("a"));
  EXPECT_EQ(client::download_asset(server.connect(), hash).size(), 5'000'000);
}

TEST(Backup, ThatFailsLeavesNoFolder) {
  Server server;
  server.kill();
  const TempDir backups;
  EXPECT_NE(server.cli({"backup", backups.path() / "copy"}).status, 0);
  EXPECT_TRUE(std::filesystem::is_empty(backups.path()));
}

}  // namespace
}  // namespace rigcast::test
