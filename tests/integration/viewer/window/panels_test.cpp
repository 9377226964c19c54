// The panels in a real window. Places are in pixels, as they lie at 1280x720.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

#include "desktop.h"
#include "harness/server.h"
#include "pixels.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view kSwingingArm = R"(
  materials { name: "red" color { r: 1 g: 0 b: 0 } }
  nodes { name: "upper" shapes { sphere { radius: 0.1 } }
          joint { name: "shoulder" revolute { limits { lower: -1 upper: 2 } } } }
  nodes { name: "tool" parent: "upper" transform { translation { x: 1 } }
          shapes { sphere { radius: 0.25 } material: "red" } }
  clips { name: "swing" tracks { joint: "shoulder" times: [0, 2] values: [0, 1.5708] } }
)";

struct Spot {
  int x;
  int y;
};

// The track spans 3 s: the clip, and room for another key.
constexpr Spot kTrackStart{360, 680};
constexpr Spot kTrackAtOneSecond{537, 680};
constexpr Spot kTrackAtTwoSeconds{715, 680};
constexpr Spot kSetKey{1055, 680};
constexpr Spot kDeleteKey{1137, 680};
constexpr Spot kRecord{1225, 680};
constexpr Spot kSecondRig{100, 98};
constexpr Spot kSearch{130, 123};
constexpr Spot kFirstNode{130, 150};
constexpr Spot kFirstSlider{1215, 355};
constexpr Spot kPosesTab{1153, 324};
constexpr Spot kHistoryTab{1217, 324};
constexpr Spot kPoseName{1080, 355};
constexpr Spot kFirstPose{1080, 402};
constexpr Spot kRestore{1050, 355};
constexpr Spot kSecondChange{1100, 408};

class ViewerPanels : public testing::Test {
 protected:
  void SetUp() override {
    server.load("robot", kSwingingArm);
    ASSERT_TRUE(shows_tool_at(1, 0));
    // The list of rigs, which places what lies below it, has come once its row is lit.
    ASSERT_TRUE(wait_until([&] { return is_lit({150, 73}); }));
    desktop.xdotool({"search", "--class", "rigcast-viewer", "windowfocus", "--sync"});
  }

  [[nodiscard]] bool shows_tool_at(double x, double y) const {
    constexpr double kHalfHeight = 2.876;
    return wait_until([&] {
      viewer::Picture picture = desktop.capture();
      // The status line has red words of its own.
      std::fill(picture.rgba.end() - 4 * 1280 * 24, picture.rgba.end(), 0);
      return red_patch(picture).is_near(x / kHalfHeight * 720 / 1280, y / kHalfHeight);
    });
  }

  // Whether a row there is the chosen one.
  [[nodiscard]] bool is_lit(Spot spot) const {
    const viewer::Picture picture = desktop.capture();
    const std::uint8_t* rgb = &picture.rgba.at(4 * ((spot.y - 9) * 1280 + spot.x));
    return rgb[0] == 188 && rgb[1] == 211 && rgb[2] == 244;
  }

  void point(Spot spot, std::vector<std::string> then = {}) const {
    then.insert(then.begin(), {"mousemove", std::to_string(spot.x), std::to_string(spot.y)});
    desktop.xdotool(then);
  }

  void click(Spot spot) const { point(spot, {"click", "1"}); }

  template <class Response, class Request>
  [[nodiscard]] Response ask(Request request = {}) const {
    request.set_rig("robot");
    return client.call<Response>(request);
  }

  [[nodiscard]] v1::GetPlaybackResponse transport() const {
    return ask<v1::GetPlaybackResponse, v1::GetPlaybackRequest>();
  }

  [[nodiscard]] bool shoulder_comes_to(double angle_rad) const {
    return wait_until([&] {
      const auto pose = ask<v1::GetPoseResponse, v1::GetPoseRequest>();
      return std::abs(pose.joints().at("shoulder").value() - angle_rad) < 2e-3;
    });
  }

  [[nodiscard]] bool revision_comes_to(std::uint64_t revision) const {
    return wait_until([&] { return transport().revision() == revision; });
  }

  [[nodiscard]] std::vector<double> keys_of(const std::string& clip) const {
    v1::ListKeysRequest request;
    request.set_clip(clip);
    const auto reply = ask<v1::ListKeysResponse>(request);
    return {reply.times().begin(), reply.times().end()};
  }

  Server server;
  client::Client client = server.connect();
  Desktop desktop{server,
                  {"robot", "--eye", "0,0,10", "--target", "0,0,0", "--up", "0,1,0", "--quality",
                   "low", "--hide", "grid,shadows"},
                  {1280, 720}};
};

TEST_F(ViewerPanels, ScrubbingMovesTheServersPlaybackAndThePicture) {
  point(kTrackStart, {"mousedown", "1"});
  point(kTrackAtOneSecond);
  ASSERT_TRUE(wait_until([&] { return std::abs(transport().playback().time() - 1) < 0.02; }));
  EXPECT_TRUE(shows_tool_at(0.707, 0.707));

  // Near a key, it snaps.
  point({kTrackAtTwoSeconds.x - 2, 500}, {"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return transport().playback().time() == 2; }));
  EXPECT_TRUE(shows_tool_at(0, 1));
  EXPECT_FALSE(transport().playback().playing());
  EXPECT_EQ(transport().revision(), 1U);

  desktop.xdotool({"key", "space"});
  EXPECT_TRUE(wait_until([&] { return transport().playback().playing(); }));
}

TEST_F(ViewerPanels, SetAndDeleteAKey) {
  click(kTrackAtOneSecond);
  ASSERT_TRUE(shows_tool_at(0.707, 0.707));
  click(kSetKey);
  ASSERT_TRUE(revision_comes_to(2));
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, testing::DoubleNear(1, 0.02), 2));
  // The button is enabled once the viewer has the new key, and only until that has gone.
  ASSERT_TRUE(wait_until([&] {
    click(kDeleteKey);
    return keys_of("swing").size() == 2;
  }));
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, 2));
}

TEST_F(ViewerPanels, RecordATake) {
  click(kRecord);
  ASSERT_TRUE(wait_until([&] { return transport().has_recording(); }));
  ASSERT_EQ(server.cli({"set", "robot", "shoulder=1.5708"}).status, 0);
  ASSERT_TRUE(shows_tool_at(0, 1));
  click(kRecord);
  ASSERT_TRUE(revision_comes_to(3));
  EXPECT_GE(keys_of("take1").size(), 2U);
}

TEST_F(ViewerPanels, ASliderStopsAtTheLimitIsOneChangeAndTakesDegrees) {
  point(kFirstSlider, {"mousedown", "1"});
  point({1279, kFirstSlider.y});
  ASSERT_TRUE(shows_tool_at(std::cos(2), std::sin(2)));
  EXPECT_EQ(transport().revision(), 1U);
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(revision_comes_to(2));
  EXPECT_TRUE(shoulder_comes_to(2));

  point(kFirstSlider, {"keydown", "ctrl", "click", "1", "keyup", "ctrl"});
  desktop.xdotool({"key", "3", "0", "Return"});
  ASSERT_TRUE(revision_comes_to(3));
  EXPECT_TRUE(shoulder_comes_to(std::numbers::pi / 6));
}

TEST_F(ViewerPanels, SearchFindsANodeAndItsLettersAreNotShortcuts) {
  click(kSearch);
  desktop.xdotool({"type", "OOL"});
  click(kFirstNode);
  desktop.xdotool({"key", "p"});
  ASSERT_TRUE(revision_comes_to(2));
  const auto pins = ask<v1::ListPinsResponse, v1::ListPinsRequest>();
  ASSERT_EQ(pins.pins_size(), 1);
  EXPECT_EQ(pins.pins(0).goal().node(), "tool");
}

TEST_F(ViewerPanels, EscapeClosesTheListOfKeysAndKeepsTheSelection) {
  click(kFirstNode);
  desktop.xdotool({"key", "question"});
  ASSERT_TRUE(wait_until([&] { return shows_notice(desktop.capture()); }));
  desktop.xdotool({"key", "Escape"});
  ASSERT_TRUE(wait_until([&] { return !shows_notice(desktop.capture()); }));
  EXPECT_TRUE(is_lit(kFirstNode));
}

TEST_F(ViewerPanels, SaveAPoseUnderAnyNameAndTakeItUpAgain) {
  click(kPosesTab);
  click(kPoseName);
  desktop.xdotool({"type", "shop ##%s"});
  desktop.xdotool({"key", "Return"});
  ASSERT_TRUE(revision_comes_to(2));
  const auto saved = ask<v1::ListNamedPosesResponse, v1::ListNamedPosesRequest>();
  EXPECT_EQ(saved.poses().at(0).name(), "shop ##%s");

  ASSERT_EQ(server.cli({"set", "robot", "shoulder=1"}).status, 0);
  ASSERT_TRUE(wait_until([&] {
    click(kFirstPose);
    return transport().revision() > 3;
  }));
  EXPECT_TRUE(shoulder_comes_to(0));
}

TEST_F(ViewerPanels, RestoreARevisionFromTheHistory) {
  ASSERT_EQ(server.cli({"set", "robot", "shoulder=1"}).status, 0);
  click(kHistoryTab);
  ASSERT_TRUE(wait_until([&] {
    click(kSecondChange);
    return is_lit(kSecondChange);
  }));
  click(kRestore);
  EXPECT_TRUE(shoulder_comes_to(0));
}

TEST_F(ViewerPanels, TurnToAnotherRig) {
  server.load("with a crate", kGreenCrate);
  ASSERT_TRUE(wait_until([&] {
    click(kSecondRig);
    return desktop.title().starts_with("with a crate");
  }));
  EXPECT_TRUE(wait_until([&] { return is_lit(kSecondRig); }));
}

}  // namespace
}  // namespace rigcast::test
