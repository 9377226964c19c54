// The panels in a real window.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"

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

// The track spans the clip, and room for another key.
constexpr double kTrackSpanS = 3;

class ViewerPanels : public testing::Test {
 protected:
  void SetUp() override {
    server.load("robot", kSwingingArm);
    ASSERT_TRUE(shows_tool_at(1, 0));
    // The list of rigs comes a moment later, and moves what lies below it.
    desktop.wait_for("browser/rigs/robot");
    desktop.focus();
  }

  [[nodiscard]] bool shows_tool_at(double x, double y) const {
    constexpr double kHalfHeight = 2.876;
    const int view_bottom = static_cast<int>(desktop.wait_for("view").bottom);
    return wait_until([&] {
      viewer::Picture picture = desktop.capture();
      // The status line has red words of its own.
      std::fill(picture.rgba.begin() + 4 * picture.size.width * view_bottom, picture.rgba.end(), 0);
      return red_patch(picture).is_near(x / kHalfHeight / picture.size.aspect(), y / kHalfHeight);
    });
  }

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

  [[nodiscard]] bool goes(const std::string& widget) const {
    return wait_until([&] { return !desktop.find(widget); });
  }

  [[nodiscard]] std::string first_saved_pose() const {
    return ask<v1::ListNamedPosesResponse, v1::ListNamedPosesRequest>().poses().at(0).name();
  }

  Server server;
  client::Client client = server.connect();
  Desktop desktop{server,
                  {"robot", "--eye", "0,0,10", "--target", "0,0,0", "--up", "0,1,0", "--quality",
                   "low", "--hide", "grid,shadows"},
                  {1280, 720}};
};

TEST_F(ViewerPanels, AStreamIsNamedMarkedBeyondItsLimitsAndSaidToBeQuiet) {
  const auto stream = server.start_cli({"stream", "robot", "--user", "encoder"});
  stream->write_input("shoulder\n3.14159\n");
  desktop.wait_for("view/shoulder is beyond its limits");
  desktop.wait_for("status/encoder's stream is quiet");
  stream->close_input();
  EXPECT_TRUE(goes("view/shoulder is beyond its limits"));
  EXPECT_TRUE(shows_tool_at(1, 0));
}

TEST_F(ViewerPanels, ALabelComesAndGoes) {
  server.cli({"marker", "label", "robot", "note", "100% ##full", "--node", "tool"});
  desktop.wait_for("view/100% ##full");
  server.cli({"marker", "remove", "robot", "note"});
  EXPECT_TRUE(goes("view/100% ##full"));
}

TEST_F(ViewerPanels, ASpeedLimitIsTypedInTheInspector) {
  desktop.click("browser/nodes/upper");
  desktop.click("inspector/speed limit");
  desktop.wait_until_selected("inspector/speed limit");
  desktop.xdotool({"type", "90"});
  desktop.xdotool({"key", "Return"});
  EXPECT_TRUE(wait_until([&] {
    return server.cli({"show", "robot", "--degrees"}).out.find("90/s") != std::string::npos;
  }));
}

TEST_F(ViewerPanels, ScrubbingMovesTheServersPlaybackAndThePicture) {
  const Widget track = desktop.point_at("timeline/track", 0.1);
  const auto x_at = [&](double time_s) {
    return std::lerp(track.left, track.right, time_s / kTrackSpanS);
  };
  desktop.xdotool({"mousedown", "1"});
  desktop.move_pointer(x_at(1), track.top);
  ASSERT_TRUE(wait_until([&] { return std::abs(transport().playback().time() - 1) < 0.02; }));
  EXPECT_TRUE(shows_tool_at(0.707, 0.707));

  // Near a key, it snaps, even if the pointer has left the track.
  desktop.move_pointer(x_at(2) - 2, track.top / 2);
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return transport().playback().time() == 2; }));
  EXPECT_TRUE(shows_tool_at(0, 1));
  EXPECT_FALSE(transport().playback().playing());
  EXPECT_EQ(transport().revision(), 1U);

  desktop.xdotool({"key", "space"});
  EXPECT_TRUE(wait_until([&] { return transport().playback().playing(); }));
}

TEST_F(ViewerPanels, SetAndDeleteAKey) {
  desktop.click("timeline/clip menu");
  desktop.click("timeline/clips/swing");
  desktop.click("timeline/track", 1 / kTrackSpanS);
  ASSERT_TRUE(shows_tool_at(0.707, 0.707));
  desktop.click("timeline/Set key");
  ASSERT_TRUE(revision_comes_to(2));
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, testing::DoubleNear(1, 0.02), 2));
  desktop.wait_for_revision(2);
  desktop.click("timeline/Delete key");
  ASSERT_TRUE(revision_comes_to(3));
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, 2));
}

TEST_F(ViewerPanels, AKeySparesAClipThatIsMerelyFirstAndIsOneStepOfUndo) {
  desktop.click("timeline/track", 1 / kTrackSpanS);
  ASSERT_TRUE(shows_tool_at(0.707, 0.707));
  desktop.xdotool({"key", "Return"});
  desktop.wait_for_revision(3);
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, 2));
  EXPECT_THAT(keys_of("clip1"), ElementsAre(0));
  desktop.xdotool({"key", "ctrl+z"});
  desktop.wait_for_revision(5);
  EXPECT_EQ(server.cli({"clip", "list", "robot"}).out.find("clip1"), std::string::npos);
}

TEST_F(ViewerPanels, AutoKeyKeysEachPoseAndBothAreUndoneTogether) {
  desktop.click("timeline/clip menu");
  desktop.click("timeline/clips/swing");
  desktop.click("timeline/Auto");
  desktop.xdotool({"key", "Right", "Right", "Right"});
  ASSERT_TRUE(wait_until([&] { return transport().playback().time() == 0.1; }));
  desktop.click("tabs/joints/shoulder/Angle", 0.9);
  desktop.wait_for_revision(3);
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, 0.1, 2));
  desktop.click("tools/Undo");
  desktop.wait_for_revision(5);
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, 2));
  EXPECT_TRUE(shoulder_comes_to(0.0785));
  desktop.click("tools/Redo");
  desktop.wait_for_revision(7);
  EXPECT_THAT(keys_of("swing"), ElementsAre(0, 0.1, 2));
}

TEST_F(ViewerPanels, ScrubbingLeavesAColleaguesUnkeyedPoseAlone) {
  server.cli({"play", "robot", "swing", "--paused"});
  server.cli({"set", "robot", "shoulder=-0.7854", "--user", "colleague"});
  desktop.wait_for("timeline/● not keyed");
  desktop.click("timeline/track", 1 / kTrackSpanS);
  EXPECT_TRUE(shows_tool_at(0.707, 0.707));
  EXPECT_TRUE(shoulder_comes_to(-0.7854));
  desktop.click("timeline/Rejoin");
  EXPECT_TRUE(shows_tool_at(0.707, -0.707));
}

TEST_F(ViewerPanels, AnUnkeyedPoseCanBeHadBackAfterASeek) {
  desktop.click("timeline/track", 1 / kTrackSpanS);
  ASSERT_TRUE(shows_tool_at(0.707, 0.707));
  desktop.click("tools/Reset all");
  desktop.wait_for("timeline/● not keyed");
  server.cli({"seek", "robot", "60f", "--user", "colleague"});
  ASSERT_TRUE(shows_tool_at(0, 1));
  desktop.click("timeline/Unkeyed pose");
  EXPECT_TRUE(shows_tool_at(1, 0));
  EXPECT_EQ(transport().playback().time(), 1);
}

TEST_F(ViewerPanels, RecordATake) {
  desktop.click("timeline/● Record");
  ASSERT_TRUE(wait_until([&] { return transport().has_recording(); }));
  ASSERT_EQ(server.cli({"set", "robot", "shoulder=1.5708"}).status, 0);
  ASSERT_TRUE(shows_tool_at(0, 1));
  desktop.click("timeline/■ Finish");
  ASSERT_TRUE(revision_comes_to(3));
  EXPECT_GE(keys_of("take1").size(), 2U);
}

TEST_F(ViewerPanels, ASliderStopsAtTheLimitIsOneChangeAndTakesDegrees) {
  const Widget slider = desktop.point_at("tabs/joints/shoulder/Angle");
  desktop.xdotool({"mousedown", "1"});
  desktop.move_pointer(slider.right + 5, slider.top);
  ASSERT_TRUE(shows_tool_at(std::cos(2), std::sin(2)));
  EXPECT_EQ(transport().revision(), 1U);
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(revision_comes_to(2));
  EXPECT_TRUE(shoulder_comes_to(2));

  desktop.point_at(slider.name);
  desktop.xdotool({"keydown", "ctrl", "mousedown", "1", "mouseup", "1", "keyup", "ctrl"});
  desktop.xdotool({"key", "3", "0", "Return"});
  ASSERT_TRUE(revision_comes_to(3));
  EXPECT_TRUE(shoulder_comes_to(std::numbers::pi / 6));
}

TEST_F(ViewerPanels, SearchFindsANodeAndItsLettersAreNotShortcuts) {
  desktop.click("browser/search");
  desktop.xdotool({"type", "OOL"});
  ASSERT_TRUE(goes("browser/nodes/upper"));
  desktop.click("browser/nodes/tool");
  desktop.xdotool({"key", "p"});
  ASSERT_TRUE(revision_comes_to(2));
  const auto pins = ask<v1::ListPinsResponse, v1::ListPinsRequest>();
  ASSERT_EQ(pins.pins_size(), 1);
  EXPECT_EQ(pins.pins(0).goal().node(), "tool");
}

TEST_F(ViewerPanels, EscapeClosesTheListOfKeysAndKeepsTheSelection) {
  desktop.click("browser/nodes/upper");
  desktop.xdotool({"key", "question"});
  ASSERT_TRUE(wait_until([&] { return shows_notice(desktop.capture()); }));
  desktop.wait_for("help/Posing");
  desktop.xdotool({"key", "Escape"});
  ASSERT_TRUE(goes("help/Posing"));
  EXPECT_FALSE(shows_notice(desktop.capture()));
  EXPECT_TRUE(desktop.wait_for("browser/nodes/upper").selected);
}

TEST_F(ViewerPanels, EscapeEnterAndTheArrowsWorkInATextFieldAndAMenu) {
  desktop.click("tools/Show");
  desktop.wait_for("tools/Shadows");
  desktop.xdotool({"key", "Escape"});
  ASSERT_TRUE(goes("tools/Shadows"));

  desktop.click("tabs/Poses");
  desktop.click("tabs/pose name");
  desktop.xdotool({"key", "x", "Escape"});
  desktop.click("tabs/pose name");
  desktop.xdotool({"key", "a", "c", "Left", "b", "Right", "d", "y", "BackSpace", "Return"});
  ASSERT_TRUE(revision_comes_to(2));
  EXPECT_EQ(first_saved_pose(), "abcd");
}

TEST_F(ViewerPanels, SaveAPoseUnderAnyNameAndTakeItUpAgain) {
  desktop.click("tabs/Poses");
  desktop.click("tabs/pose name");
  desktop.xdotool({"type", "shop ##%s"});
  desktop.xdotool({"key", "Return"});
  ASSERT_TRUE(revision_comes_to(2));
  EXPECT_EQ(first_saved_pose(), "shop ##%s");

  ASSERT_EQ(server.cli({"set", "robot", "shoulder=1"}).status, 0);
  desktop.wait_for_revision(3);
  desktop.click("tabs/poses/shop ##%s");
  ASSERT_TRUE(revision_comes_to(4));
  EXPECT_TRUE(shoulder_comes_to(0));
}

TEST_F(ViewerPanels, RestoreARevisionFromTheHistory) {
  ASSERT_EQ(server.cli({"set", "robot", "shoulder=1"}).status, 0);
  desktop.click("tabs/History");
  // The newest change goes on top, and moves the others down.
  const auto history = ask<v1::ListHistoryResponse, v1::ListHistoryRequest>();
  desktop.wait_for("tabs/history/2  " + history.changes().at(0).summary());
  desktop.click("tabs/history/1  load");
  desktop.click("tabs/Restore");
  EXPECT_TRUE(shoulder_comes_to(0));
}

TEST_F(ViewerPanels, TurnToAnotherRig) {
  server.load("with a crate", kGreenCrate);
  desktop.click("browser/rigs/with a crate");
  desktop.wait_until_selected("browser/rigs/with a crate");
  EXPECT_THAT(desktop.title(), testing::StartsWith("with a crate"));
}

}  // namespace
}  // namespace rigcast::test
