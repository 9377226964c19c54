// The Body tab in a real window.

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/support/paths.h"

namespace rigcast::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class ViewerBody : public testing::Test {
 protected:
  void SetUp() override {
    server.load("man", read_file(source_dir() / "examples/humanoid.rig"));
    desktop.wait_for("browser/rigs/man");
    desktop.click("tabs/Body");
  }

  [[nodiscard]] std::string out(const std::vector<std::string>& words) const {
    return server.cli(words).out;
  }

  Server server;
  Desktop desktop{server, {"man", "--quality", "low", "--hide", "grid,shadows"}, {1280, 900}};
};

TEST_F(ViewerBody, MirrorsAndCorrectsTheBoneMap) {
  ASSERT_EQ(server.cli({"set", "man", "left_elbow=2"}).status, 0);
  desktop.wait_for_revision(2);
  desktop.click("tabs/L to R");
  desktop.wait_for_revision(3);
  EXPECT_THAT(out({"get", "man"}), ContainsRegex("right_elbow[a-z ]+2\n"));
  desktop.click("tabs/bones/head/Set");
  desktop.click("tabs/Apply");
  desktop.wait_for_revision(4);
  EXPECT_THAT(out({"bones", "man"}), ContainsRegex("head +- +corrected"));
}

TEST_F(ViewerBody, TakesTheClipOfAnotherRigAndPlaysIt) {
  server.load("dancer", read_file(source_dir() / "examples/humanoid.rig"));
  ASSERT_EQ(server.cli({"play", "dancer", "wave", "--loop"}).status, 0);
  desktop.click("tabs/Clip from");
  desktop.click("tabs/rows/dancer");
  desktop.wait_for_revision(2);
  desktop.click("tabs/Lock feet");
  desktop.wait_for_revision(3);
  EXPECT_THAT(out({"clip", "list", "man"}), HasSubstr("wave 2 planted"));
}

}  // namespace
}  // namespace rigcast::test
