#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "client/drag.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"
#include "viewer/posing/annotate.h"

namespace rigcast::test {
namespace {

int pixels_of(const viewer::Picture& picture, int red, int green, int blue) {
  return find_patch(picture,
                    [&](int r, int g, int b) { return r == red && g == green && b == blue; })
      .pixels;
}

// The arm from above, with its tool in the middle of the window, where 52 pixels are one unit.
class ViewerPosing : public testing::Test {
 protected:
  static constexpr double kRestX = 1.54;
  static constexpr double kRestY = 0.84;

  static std::vector<std::string> over_the_tool() {
    return {"robot", "--eye", "1.54,0.84,10", "--target", "1.54,0.84,0", "--up", "0,1,0"};
  }

  void SetUp() override {
    server.load("robot", kRedTippedArm);
    ASSERT_TRUE(shows_shift(desktop, 0));
    desktop.focus();
  }

  // Whether the red ball comes to show this far to the right of where it rests.
  static bool shows_shift(const Desktop& where, double x) {
    return wait_until([&] { return red_patch(where.capture()).is_near(x * 52 / 200, 0); });
  }

  [[nodiscard]] bool tool_comes_to(double x, double y) const {
    v1::ComputeFkRequest request;
    request.set_rig("robot");
    request.add_nodes("tool");
    const client::Client client = server.connect();
    return wait_until([&] {
      const v1::Vector3 at =
          client.call<v1::ComputeFkResponse>(request).frames().at("tool").position();
      return std::hypot(at.x() - x, at.y() - y) < 0.06;
    });
  }

  [[nodiscard]] v1::GetPoseResponse pose() const {
    v1::GetPoseRequest request;
    request.set_rig("robot");
    return server.connect().call<v1::GetPoseResponse>(request);
  }

  [[nodiscard]] v1::ListPinsResponse pins() const {
    v1::ListPinsRequest request;
    request.set_rig("robot");
    return server.connect().call<v1::ListPinsResponse>(request);
  }

  void click(const char* x, const char* y) const {
    desktop.xdotool({"mousemove", x, y, "mousedown", "1", "mouseup", "1"});
  }

  // Takes the tool and pulls it one unit to the left, without letting go.
  void pull_tool() const {
    desktop.xdotool({"mousemove", "200", "150", "mousedown", "1", "mousemove", "148", "150"});
  }

  Server server;
  Desktop desktop{server, over_the_tool()};
};

TEST_F(ViewerPosing, ADragShowsInAnotherViewerAndCanBeUndone) {
  const Desktop other(server, over_the_tool());
  ASSERT_TRUE(shows_shift(other, 0));
  const auto revision = pose().revision();
  pull_tool();
  ASSERT_TRUE(tool_comes_to(kRestX - 1, kRestY));
  EXPECT_EQ(pose().revision(), revision);
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().revision() == revision + 1; }));
  EXPECT_TRUE(shows_shift(other, -1));

  desktop.xdotool({"key", "ctrl+z"});
  ASSERT_TRUE(tool_comes_to(kRestX, kRestY));
  EXPECT_TRUE(shows_shift(other, 0));
  desktop.xdotool({"key", "ctrl+shift+z"});
  EXPECT_TRUE(tool_comes_to(kRestX - 1, kRestY));
}

TEST_F(ViewerPosing, EscapeCancelsADrag) {
  const auto revision = pose().revision();
  pull_tool();
  ASSERT_TRUE(tool_comes_to(kRestX - 1, kRestY));
  desktop.xdotool({"key", "Escape", "mouseup", "1"});
  EXPECT_TRUE(tool_comes_to(kRestX, kRestY));
  EXPECT_EQ(pose().revision(), revision);
}

TEST_F(ViewerPosing, FkModeTurnsOneJoint) {
  desktop.xdotool({"key", "k"});
  pull_tool();
  ASSERT_TRUE(wait_until([&] { return pose().joints().at("lower").value() > 1.5; }));
  EXPECT_EQ(pose().joints().at("upper").value(), 0);
}

TEST_F(ViewerPosing, AnArrowMovesTheSelectionAlongItsAxisAlone) {
  click("200", "150");
  desktop.xdotool({"mousemove", "280", "150", "mousedown", "1", "mousemove", "228", "110"});
  EXPECT_TRUE(tool_comes_to(kRestX - 1, kRestY));
}

TEST_F(ViewerPosing, ALockedJointStaysAndResetPutsTheRestBack) {
  click("120", "194");
  desktop.xdotool({"key", "l", "Escape"});
  // The lock is taken up with the next frame, which shows its padlock.
  ASSERT_TRUE(wait_until([&] { return pixels_of(desktop.capture(), 40, 46, 58) > 100; }));
  pull_tool();
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().joints().at("lower").value() > 1.5; }));
  EXPECT_EQ(pose().joints().at("upper").value(), 0);

  desktop.xdotool({"key", "Escape"});
  click("172", "194");
  desktop.xdotool({"key", "r"});
  EXPECT_TRUE(tool_comes_to(kRestX, kRestY));
}

TEST_F(ViewerPosing, PinsAndUnpinsTheSelection) {
  click("200", "150");
  desktop.xdotool({"key", "p"});
  ASSERT_TRUE(wait_until([&] { return pins().pins_size() == 1; }));
  EXPECT_EQ(pins().pins(0).goal().node(), "tool");
  ASSERT_TRUE(wait_until([&] { return pixels_of(desktop.capture(), 150, 70, 210) > 40; }));
  desktop.xdotool({"key", "p"});
  EXPECT_TRUE(wait_until([&] { return pins().pins().empty(); }));
}

TEST_F(ViewerPosing, MarksAGoalThatIsOutOfReach) {
  desktop.xdotool({"mousemove", "200", "150", "mousedown", "1", "mousemove", "304", "194"});
  ASSERT_TRUE(tool_comes_to(2, 0));
  EXPECT_TRUE(wait_until([&] { return pixels_of(desktop.capture(), 200, 48, 48) > 1000; }));
}

TEST_F(ViewerPosing, ShowsAnotherUsersDragWhileItLasts) {
  client::Drag drag(server.connect({.user = "ada"}), "robot");
  v1::DragRequest step;
  v1::Goal& goal = *step.mutable_problem()->add_goals();
  goal.set_node("tool");
  goal.mutable_pose()->mutable_position()->set_y(1.5);
  drag.move(step);
  const viewer::Annotations::Color color = viewer::user_color("ada");
  const auto marked = [&] {
    return pixels_of(desktop.capture(), color.red, color.green, color.blue);
  };
  ASSERT_TRUE(wait_until([&] { return marked() > 500; }));
  drag.finish();
  EXPECT_TRUE(wait_until([&] { return marked() == 0; }));
}

TEST_F(ViewerPosing, KeepsDrawingWhileTheServerHangs) {
  server.process().signal(SIGSTOP);
  pull_tool();
  desktop.xdotool({"mouseup", "1", "key", "Escape"});
  desktop.xdotool(
      {"mousemove", "100", "50", "mousedown", "3", "mousemove", "204", "50", "mouseup", "3"});
  EXPECT_TRUE(shows_shift(desktop, 2));
  server.process().signal(SIGCONT);
}

TEST_F(ViewerPosing, RestsWhenNothingMoves) {
  pull_tool();
  ASSERT_TRUE(tool_comes_to(kRestX - 1, kRestY));
  desktop.xdotool({"mouseup", "1"});
  EXPECT_TRUE(wait_until([&] {
    const long before = desktop.viewer_cpu_ticks();
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return desktop.viewer_cpu_ticks() == before;
  }));
}

TEST_F(ViewerPosing, GoesOnAfterARestart) {
  server.kill();
  ASSERT_TRUE(wait_until([&] { return shows_notice(desktop.capture()); }));
  server.restart();
  ASSERT_TRUE(wait_until([&] { return !shows_notice(desktop.capture()); }));
  pull_tool();
  EXPECT_TRUE(tool_comes_to(kRestX - 1, kRestY));
}

TEST(ViewerWithAViewToken, OrbitsWhereAnEditorWouldDrag) {
  const TempDir folder;
  const std::string tokens = folder.path() / "tokens";
  const std::string printed = run({program_path("rigcast-server"), "token", "create", "wall",
                                   "--role", "view", "--tokens", tokens})
                                  .out;
  const std::string token = printed.substr(0, printed.find('\n'));
  const Server server({"--tokens", tokens, folder.write("robot.rig", kRedTippedArm)});
  const Desktop desktop(
      server, {"robot", "--token", token, "--eye", "0,0,10", "--target", "0,0,0", "--up", "0,1,0"});
  const auto at_rest = [&] { return red_patch(desktop.capture()).is_near(0.4, 0.29); };
  ASSERT_TRUE(wait_until(at_rest));
  // The role may come a moment after the picture, and a drag before that is merely refused.
  desktop.wait_for("status/view only");
  desktop.xdotool(
      {"mousemove", "280", "106", "mousedown", "1", "mousemove", "200", "106", "mouseup", "1"});
  EXPECT_TRUE(wait_until([&] { return !at_rest(); }));
}

}  // namespace
}  // namespace rigcast::test
