// The style panel in a real window.

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"

namespace rigcast::test {
namespace {

// In one clip the wrist bends with the shoulder, and in the other against it. The wrist is inside
// the red ball, so that no goal has a say in it.
constexpr std::string_view kArmWithTwoStyles = R"(
  materials { name: "red" color { r: 1 g: 0 b: 0 } }
  nodes { name: "shoulder" shapes { sphere { radius: 0.1 } } joint { continuous {} } }
  nodes { name: "tool" parent: "shoulder" transform { translation { x: 1 } }
          shapes { sphere { radius: 0.25 } material: "red" } }
  nodes { name: "wrist" parent: "tool" shapes { sphere { radius: 0.1 } } joint { continuous {} } }
  clips { name: "with" tracks { joint: "shoulder" times: [0, 1] values: [-1, 1] }
                       tracks { joint: "wrist" times: [0, 1] values: [-1, 1] } }
  clips { name: "against" tracks { joint: "shoulder" times: [0, 1] values: [-1, 1] }
                          tracks { joint: "wrist" times: [0, 1] values: [1, -1] } }
)";

class ViewerStyles : public testing::Test {
 protected:
  void SetUp() override {
    server.load("robot", kArmWithTwoStyles);
    ASSERT_TRUE(wait_until([&] { return red_patch(desktop.capture()).is_near(0.196, 0); }));
    desktop.focus();
    desktop.click("examples/Train");
    desktop.click("examples/rows/with");
    ASSERT_TRUE(wait_until([&] { return shows_map(); }));
  }

  // Nothing else has the map's deep blue.
  [[nodiscard]] bool shows_map() const {
    return find_patch(desktop.capture(), [](int r, int g, int b) {
             return r < 35 && g < 60 && b > 80;
           }).pixels > 500;
  }

  [[nodiscard]] v1::GetPoseResponse pose() const {
    v1::GetPoseRequest request;
    request.set_rig("robot");
    return client.call<v1::GetPoseResponse>(request);
  }

  [[nodiscard]] double angle_rad(const std::string& joint) const {
    return pose().joints().at(joint).value();
  }

  // Newest first.
  [[nodiscard]] std::vector<std::string> changes() const {
    v1::ListHistoryRequest request;
    request.set_rig("robot");
    const auto history = client.call<v1::ListHistoryResponse>(request);
    std::vector<std::string> summaries;
    for (const v1::Change& change : history.changes()) summaries.push_back(change.summary());
    return summaries;
  }

  Server server;
  client::Client client = server.connect();
  Desktop desktop{server,
                  {"robot", "--eye", "0,0,10", "--target", "0,0,0", "--up", "0,1,0", "--quality",
                   "low", "--hide", "grid,shadows"},
                  {1280, 720}};
};

TEST_F(ViewerStyles, ADragInTheMapIsOneChangeAndEscapeCancelsIt) {
  const auto pull = [&] {
    const Widget map = desktop.point_at("examples/map");
    desktop.xdotool({"mousedown", "1"});
    desktop.move_pointer(std::lerp(map.left, map.right, 0.2), std::midpoint(map.top, map.bottom));
    return wait_until([&] { return std::abs(angle_rad("shoulder")) > 0.3; });
  };
  ASSERT_TRUE(pull());
  EXPECT_NEAR(angle_rad("wrist"), angle_rad("shoulder"), 0.1);
  desktop.xdotool({"key", "Escape", "mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return angle_rad("shoulder") == 0; }));

  ASSERT_TRUE(pull());
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().revision() == 3; }));
  EXPECT_THAT(changes(), testing::ElementsAre("pose in style with", "train style with", "load"));
}

TEST_F(ViewerStyles, APartIsDraggedInTheStyleAndTheSliderBlendsAnother) {
  ASSERT_EQ(server.cli({"style", "train", "robot", "--clip", "against", "--name", "x"}).status, 0);
  desktop.wait_for_revision(3);

  // The red ball is one unit, or 125 pixels, right of the window's middle.
  desktop.xdotool({"mousemove", "765", "360", "mousedown", "1", "mousemove", "735", "280"});
  ASSERT_TRUE(wait_until([&] { return angle_rad("shoulder") > 0.6; }));
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().revision() == 4; }));
  EXPECT_NEAR(angle_rad("wrist"), angle_rad("shoulder"), 0.1);

  desktop.wait_for_revision(4);
  desktop.click("examples/blend menu");
  desktop.click("examples/rows/x");
  const Widget share = desktop.point_at("examples/share");
  desktop.xdotool({"mousedown", "1"});
  desktop.move_pointer(share.right + 5, share.top);
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().revision() == 5; }));
  EXPECT_GT(angle_rad("shoulder"), 0.6);
  EXPECT_NEAR(angle_rad("wrist"), -angle_rad("shoulder"), 0.1);
}

}  // namespace
}  // namespace rigcast::test
