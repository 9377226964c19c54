#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/harness/rigs.h"
#include "tests/harness/server.h"
#include "tests/harness/xacro.h"
#include "tests/integration/viewer/window/desktop.h"

namespace rigcast::test {
namespace {

// The viewer inherits this process's PATH.
class OpenDialog : public testing::Test {
 protected:
  OpenDialog() { setenv("PATH", (xacro.search_path() + ":" + usual_path).c_str(), 1); }
  ~OpenDialog() override { setenv("PATH", usual_path.c_str(), 1); }

  std::string usual_path = std::getenv("PATH");
  StandInXacro xacro;
  Server server;
  TempDir folder;
};

TEST_F(OpenDialog, GivesXacroTheArgumentsThatAreTyped) {
  server.load("arm", kPlanarArm);
  const Desktop desktop(server, {"arm", "--quality", "low"}, {900, 600});
  desktop.wait_for_revision(1);
  desktop.focus();
  desktop.xdotool({"key", "ctrl+o"});
  desktop.wait_until_selected("files/name");
  desktop.xdotool({"type", "--delay", "1", folder.write("post.urdf.xacro", kXacroPost)});
  desktop.click("files/arguments");
  desktop.wait_until_selected("files/arguments");
  desktop.xdotool({"type", "--delay", "1", "status:=0 tip:='4 5 6'"});
  desktop.xdotool({"key", "Return"});
  ASSERT_TRUE(wait_until([&] { return desktop.title().starts_with("post"); }));
  EXPECT_THAT(server.cli({"fk", "post", "tip"}).out, testing::HasSubstr(" 4,5,6 "));
}

}  // namespace
}  // namespace rigcast::test
