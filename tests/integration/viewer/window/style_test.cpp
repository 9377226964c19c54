// The style panel in a real window. Places are in pixels, as they lie at 1280x720.

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "desktop.h"
#include "harness/server.h"
#include "pixels.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::test {
namespace {

// In one clip the wrist bends with the shoulder, and in the other against it. The wrist is inside
// the red ball, so that no goal has a say in it.
constexpr std::string_view kMannerlyArm = R"(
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
    server.load("robot", kMannerlyArm);
    ASSERT_TRUE(wait_until([&] { return red_patch(desktop.capture()).is_near(0.196, 0); }));
    desktop.xdotool({"search", "--class", "rigcast-viewer", "windowfocus", "--sync"});
    click("235", "610");  // Train.
    click("300", "577");  // The first clip.
    ASSERT_TRUE(wait_until([&] { return shows_map(); }));
  }

  void click(const char* x, const char* y) const {
    desktop.xdotool({"mousemove", x, y, "click", "1"});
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
    desktop.xdotool({"mousemove", "135", "500", "mousedown", "1", "mousemove", "60", "500"});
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
  // The panel grows by a row once it has a second style to offer.
  const auto grey_at = [&](int x, int y) {
    return desktop.capture().rgba.at(4 * (y * 1280 + x)) == 226;
  };
  ASSERT_TRUE(wait_until([&] { return grey_at(150, 329); }));

  desktop.xdotool({"mousemove", "765", "360", "mousedown", "1", "mousemove", "735", "280"});
  ASSERT_TRUE(wait_until([&] { return angle_rad("shoulder") > 0.6; }));
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().revision() == 4; }));
  EXPECT_NEAR(angle_rad("wrist"), angle_rad("shoulder"), 0.1);

  click("150", "364");  // Blend.
  click("150", "419");  // With the other style.
  ASSERT_TRUE(wait_until([&] { return grey_at(150, 302); }));
  desktop.xdotool(
      {"mousemove", "200", "364", "mousedown", "1", "mousemove", "400", "364", "mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return pose().revision() == 5; }));
  EXPECT_GT(angle_rad("shoulder"), 0.6);
  EXPECT_NEAR(angle_rad("wrist"), -angle_rad("shoulder"), 0.1);
}

}  // namespace
}  // namespace rigcast::test
