// Collisions in a real window.

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"

namespace rigcast::test {
namespace {

// A ball that slides in a plane, and a wall with its near face at x = 0.9.
constexpr std::string_view kBallAndWall = R"(
  nodes { name: "rail" joint { name: "x" prismatic { axis { x: 1 } limits { lower: -3 upper: 3 } } } }
  nodes { name: "ball" parent: "rail" shapes { sphere { radius: 0.3 } }
          joint { name: "y" prismatic { axis { y: 1 } limits { lower: -3 upper: 3 } } } }
  nodes { name: "wall" transform { translation { x: 1 } }
          shapes { box { size { x: 0.2 y: 2 z: 0.4 } } } }
)";

class ViewerCollisions : public testing::Test {
 protected:
  // The view has 125 pixels to a unit, and the origin in its middle.
  static constexpr double kPixelsPerUnit = 125;

  void SetUp() override {
    server.load("toy", kBallAndWall);
    desktop.wait_for("browser/rigs/toy");
    desktop.focus();
  }

  void command(const std::vector<std::string>& words) const {
    const Finished done = server.cli(words);
    ASSERT_EQ(done.status, 0) << done.err;
  }

  [[nodiscard]] v1::GetPoseResponse pose() const {
    v1::GetPoseRequest request;
    request.set_rig("toy");
    return client.call<v1::GetPoseResponse>(request);
  }

  [[nodiscard]] double value(const std::string& joint) const {
    return pose().joints().at(joint).value();
  }

  [[nodiscard]] bool shows_red(bool wanted) const {
    return wait_until([&] { return (red_patch(desktop.capture()).pixels > 5000) == wanted; });
  }

  Server server;
  client::Client client = server.connect();
  Desktop desktop{server,
                  {"toy", "--eye", "0,0,10", "--target", "0,0,0", "--up", "0,1,0", "--quality",
                   "low", "--hide", "grid,shadows"},
                  {1280, 720}};
};

TEST_F(ViewerCollisions, WhatCollidesTurnsRedUntilThatIsSwitchedOff) {
  command({"set", "toy", "x=0.8"});
  desktop.wait_for("status/ball hits wall");
  EXPECT_TRUE(shows_red(true));
  command({"set", "toy", "x=0"});
  EXPECT_TRUE(shows_red(false));
  command({"set", "toy", "x=0.8"});
  EXPECT_TRUE(shows_red(true));
  desktop.xdotool({"key", "t"});
  EXPECT_TRUE(shows_red(false));
}

TEST_F(ViewerCollisions, WithAvoidOnADragSlidesAlongTheWall) {
  desktop.click("tools/Avoid");
  desktop.wait_until_selected("tools/Avoid");
  desktop.move_pointer(640, 360);
  desktop.xdotool({"mousedown", "1", "sleep", "0.2"});
  desktop.move_pointer(640 + 0.3 * kPixelsPerUnit, 360);
  ASSERT_TRUE(wait_until([&] { return value("x") > 0.2; }));
  desktop.move_pointer(640 + 2 * kPixelsPerUnit, 360 - 0.5 * kPixelsPerUnit);
  ASSERT_TRUE(wait_until([&] { return value("y") > 0.4; }));
  desktop.xdotool({"mouseup", "1"});
  desktop.wait_for_revision(2);
  EXPECT_NEAR(value("x"), 0.59, 0.01);
}

TEST_F(ViewerCollisions, MoveThereGoesRoundTheWallAsOneChange) {
  command({"set", "toy", "x=2", "y=0.1"});
  command({"pose", "save", "toy", "beyond"});
  command({"reset", "toy"});
  const std::uint64_t revision = pose().revision();
  desktop.click("tabs/Poses");
  desktop.click("tabs/poses/beyond/Move there");
  EXPECT_TRUE(wait_until([&] { return std::abs(value("y")) > 1; }));
  desktop.wait_for_revision(revision + 1);
  EXPECT_NEAR(value("x"), 2, 1e-9);
  EXPECT_NEAR(value("y"), 0.1, 1e-9);
}

}  // namespace
}  // namespace rigcast::test
