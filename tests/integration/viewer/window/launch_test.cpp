#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/harness/server.h"
#include "tests/integration/viewer/window/pixels.h"

namespace rigcast::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OpeningAFile : public testing::Test {
 protected:
  // The viewer is always given an address, so that it never tries the default one.
  [[nodiscard]] ProcessOptions aimed_at(const std::string& address) const {
    return {.environment = {{"RIGCAST_SERVER", address},
                            {"TMPDIR", temporary.path()},
                            {"DISPLAY", std::nullopt}},
            .folder = folder.path()};
  }

  [[nodiscard]] Finished shoot(const std::string& file, const std::string& address) const {
    return run({program_path("rigcast-viewer"), file, "--screenshot", "a.png", "--size", "200x150"},
               aimed_at(address));
  }

  [[nodiscard]] viewer::Picture shot() const {
    return viewer::decode_picture(read_file(folder.path() / "a.png"));
  }

  ReservedPort nobody;
  TempDir folder;
  TempDir temporary;
};

TEST_F(OpeningAFile, LoadsItIntoAServerThatAnswersAndCanBeUndone) {
  const Server server;
  folder.write("my robot.RIG", kRedTippedArm);
  const Finished first = shoot("my robot.RIG", server.address());
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.err, Not(HasSubstr("private")));
  EXPECT_GT(red_patch(shot()).pixels, 100);

  folder.write("my robot.RIG", kGreenCrate);
  EXPECT_THAT(shoot("my robot.RIG", server.address()).err, HasSubstr("replaced 'my robot'"));
  EXPECT_GT(green_patch(shot()).pixels, 100);

  ASSERT_EQ(server.cli({"undo", "my robot"}).status, 0);
  ASSERT_EQ(shoot("my robot", server.address()).status, 0);
  EXPECT_GT(red_patch(shot()).pixels, 100);
}

TEST_F(OpeningAFile, StartsAPrivateServerIfNoneAnswersAndLeavesNothing) {
  folder.write("crate.rig", kGreenCrate);
  const Finished done = shoot("crate.rig", nobody.address());
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_GT(green_patch(shot()).pixels, 100);
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST_F(OpeningAFile, OthersCanJoinThePrivateServerUntilTheViewerIsKilled) {
  folder.write("crate.rig", kGreenCrate);
  // Nothing reads this pipe, so the viewer stays, waiting to write its picture.
  ASSERT_EQ(run({"mkfifo", folder.path() / "pipe.png"}).status, 0);
  Process viewer(
      {program_path("rigcast-viewer"), "crate.rig", "--screenshot", "pipe.png", "--size", "8x8"},
      aimed_at(nobody.address()));
  ASSERT_TRUE(wait_until([&] { return viewer.err().find("ssh") != std::string::npos; }));
  const std::string said = viewer.err();
  const std::size_t start = said.find("127.0.0.1:", said.find("--server "));
  ASSERT_NE(start, std::string::npos) << said;
  const std::string address = said.substr(start, said.find('\n', start) - start);
  EXPECT_THAT(run({program_path("rigcast"), "list", "--server", address}).out, HasSubstr("crate"));
  EXPECT_FALSE(std::filesystem::is_empty(temporary.path()));

  // Its folder is removed only after the server has ended.
  viewer.signal(SIGKILL);
  EXPECT_TRUE(wait_until([&] { return std::filesystem::is_empty(temporary.path()); }));
}

TEST_F(OpeningAFile, SaysWhatIsWrongWithIt) {
  EXPECT_THAT(shoot("absent.urdf", nobody.address()).err, HasSubstr("no file 'absent.urdf'"));
  folder.write("robot.usd", "");
  EXPECT_THAT(shoot("robot.usd", nobody.address()).err, HasSubstr("urdf"));
  folder.write("broken.rig", "nodes { nmae: 1 }");
  const Finished done = shoot("broken.rig", nobody.address());
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("nmae"));
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST_F(OpeningAFile, StillFindsARigThatIsNamedLikeOne) {
  const Server server;
  server.load("crate.obj", kGreenCrate);
  EXPECT_EQ(shoot("crate.obj", server.address()).status, 0);
}

}  // namespace
}  // namespace rigcast::test
