#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"

namespace rigcast::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Looks straight down, so that the arm's plane is the picture's.
std::vector<std::string> from_above() {
  return {"robot", "--eye", "0,0,10", "--target", "0,0,0", "--up", "0,1,0"};
}

// Waits for the red ball to show at this point of that plane.
bool sees_tool_at(const Desktop& desktop, double x, double y) {
  constexpr double kHalfHeight = 2.876;
  return wait_until([&] {
    return red_patch(desktop.capture())
        .is_near(x / (kHalfHeight * Desktop::kSize.aspect()), y / kHalfHeight);
  });
}

void reach_for(const Server& server, double x, double y) {
  v1::ApplyIkRequest request;
  request.mutable_problem()->set_rig("robot");
  v1::Goal& goal = *request.mutable_problem()->add_goals();
  goal.set_node("tool");
  goal.mutable_pose()->mutable_position()->set_x(x);
  goal.mutable_pose()->mutable_position()->set_y(y);
  server.connect().call<v1::ApplyIkResponse>(request);
}

TEST(ViewerWindows, TwoFollowAnIkChange) {
  const Server server;
  server.load("robot", kRedTippedArm);
  const Desktop first(server, from_above());
  const Desktop second(server, from_above());
  for (const Desktop* desktop : {&first, &second}) {
    ASSERT_TRUE(sees_tool_at(*desktop, 1.54, 0.84));
    EXPECT_THAT(desktop->title(), AllOf(HasSubstr("rigcast"), HasSubstr("robot")));
  }
  reach_for(server, -1, 1.2);
  EXPECT_TRUE(sees_tool_at(first, -1, 1.2));
  EXPECT_TRUE(sees_tool_at(second, -1, 1.2));
}

TEST(ViewerWindows, ReloadAfterARestartWithAnotherRigOfTheSameName) {
  Server server;
  server.load("robot", kRedTippedArm);
  const Desktop desktop(server, {"robot"});
  ASSERT_TRUE(wait_until([&] { return red_patch(desktop.capture()).pixels > 100; }));
  desktop.wait_for_revision(1);
  EXPECT_FALSE(shows_notice(desktop.capture()));

  server.kill();
  ASSERT_TRUE(wait_until([&] { return shows_notice(desktop.capture()); }));

  std::filesystem::remove_all(server.data_dir());
  const TempDir folder;
  server.restart({folder.write("robot.rig", kGreenCrate)});
  EXPECT_TRUE(wait_until([&] {
    const viewer::Picture picture = desktop.capture();
    return green_patch(picture).pixels > 5000 && red_patch(picture).pixels == 0 &&
           !shows_notice(picture);
  }));
}

TEST(ViewerWindows, SayThatAServerIsEmptyAndThenShowItsFirstRig) {
  const Server server;
  const Desktop desktop(server, {});
  ASSERT_TRUE(wait_until([&] { return shows_notice(desktop.capture()); }));
  server.load("crate", kGreenCrate);
  EXPECT_TRUE(wait_until([&] { return green_patch(desktop.capture()).pixels > 5000; }));
  EXPECT_THAT(desktop.title(), HasSubstr("crate"));
}

TEST(ViewerWindows, AnswerThePointerAndKeys) {
  const Server server;
  server.load("robot", kRedTippedArm);
  const Desktop desktop(server, from_above());
  ASSERT_TRUE(sees_tool_at(desktop, 1.54, 0.84));

  // 52 pixels are one unit here.
  desktop.xdotool(
      {"mousemove", "200", "100", "mousedown", "3", "mousemove", "96", "152", "mouseup", "3"});
  ASSERT_TRUE(sees_tool_at(desktop, 1.54 - 2, 0.84 - 1));

  desktop.focus();
  desktop.xdotool({"key", "question"});
  EXPECT_TRUE(wait_until([&] { return shows_notice(desktop.capture()); }));
}

}  // namespace
}  // namespace rigcast::test
