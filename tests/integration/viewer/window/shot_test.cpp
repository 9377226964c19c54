// An animator's whole job, with the pointer and keys alone.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <memory>
#include <string>

#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"
#include "tests/support/paths.h"

namespace rigcast::test {
namespace {

using testing::HasSubstr;

constexpr viewer::PixelSize kWindow{1200, 900};
constexpr double kFramesOfANewClip = 120;

class ViewerShot : public testing::Test {
 protected:
  // No server answers it, so it starts its own.
  void open_character() {
    desktop.reset();
    desktop = std::make_unique<Desktop>(
        judge,
        std::vector<std::string>{source_dir() / "examples/humanoid.rig", "--server",
                                 nobody.address(), "--select", "pelvis", "--view", "front",
                                 "--quality", "low", "--hide", "grid,shadows"},
        kWindow, home.path());
    desktop->wait_for("browser/rigs/humanoid");
    desktop->focus();
  }

  void type_into(const std::string& field, const std::string& text) const {
    desktop->wait_until_selected(field);
    desktop->xdotool({"type", "--delay", "1", text});
    desktop->xdotool({"key", "Return"});
    EXPECT_TRUE(wait_until([&] {
      const auto widget = desktop->find(field);
      return !widget || !widget->selected;
    }));
  }

  void go_to_frame(int frame) const {
    desktop->click("timeline/time");
    type_into("timeline/time", std::to_string(frame));
    desktop->wait_for(fmt::format("timeline/{:.4f} s", frame / 30.0));
  }

  void drag(double x, double y, double to_x, double to_y) const {
    desktop->move_pointer(x, y);
    desktop->xdotool({"mousedown", "1", "sleep", "0.2"});
    for (int step = 1; step <= 8; ++step)
      desktop->move_pointer(std::lerp(x, to_x, step / 8.0), std::lerp(y, to_y, step / 8.0));
    desktop->xdotool({"sleep", "0.2", "mouseup", "1"});
  }

  void start_export(const std::string& item, const std::filesystem::path& file) const {
    desktop->click("tools/File");
    desktop->click("tools/" + item);
    type_into("files/name", file);
  }

  [[nodiscard]] double exported_height(const std::string& node, double time_s) const {
    v1::ComputeFkRequest request;
    request.set_rig("shot");
    request.mutable_clip()->set_name("crouch");
    request.mutable_clip()->set_time(time_s);
    return judge.connect().call<v1::ComputeFkResponse>(request).frames().at(node).position().y();
  }

  void block_out_a_crouch() const {
    desktop->click("browser/nodes/left_foot");
    desktop->point_at("browser/nodes/right_foot");
    desktop->xdotool({"keydown", "ctrl", "click", "1", "keyup", "ctrl"});
    desktop->wait_until_selected("browser/nodes/right_foot");
    desktop->xdotool({"key", "p"});
    desktop->wait_for_revision(2);
    desktop->xdotool({"key", "Return"});
    desktop->wait_for_revision(4);
    go_to_frame(10);
    desktop->click("browser/nodes/pelvis");
    desktop->wait_until_selected("browser/nodes/pelvis");
    drag(kWindow.width / 2.0, kWindow.height / 2.0, kWindow.width / 2.0, kWindow.height / 2.0 + 70);
    desktop->wait_for("timeline/● not keyed");
    desktop->xdotool({"key", "Return"});
    desktop->wait_for_revision(6);
    desktop->wait_for("timeline/pin left_foot");
    desktop->wait_for("timeline/pin right_foot");
  }

  void fix_the_timing() const {
    const Widget keys = desktop->point_at("timeline/keys", 10 / kFramesOfANewClip);
    const auto x_at = [&](int frame) {
      return std::lerp(keys.left, keys.right, frame / kFramesOfANewClip);
    };
    drag(x_at(10), keys.top + 5, x_at(15), keys.top + 5);
    desktop->wait_for_revision(7);
    desktop->click("timeline/keys", 15 / kFramesOfANewClip);
    desktop->point_at("timeline/Set key");
    desktop->xdotool({"key", "ctrl+c"});
    go_to_frame(20);
    desktop->xdotool({"key", "ctrl+v"});
    desktop->wait_for_revision(8);
    desktop->click("timeline/Options");
    desktop->click("timeline/Smooth");
    desktop->wait_for_revision(9);
    desktop->xdotool({"key", "Escape"});
    desktop->click("timeline/clip menu");
    desktop->click("timeline/clip name");
    type_into("timeline/clip name", "crouch");
    desktop->wait_for_revision(10);
  }

  Server judge;  // Only for reading what was exported.
  ReservedPort nobody;
  TempDir home;
  TempDir out;
  std::unique_ptr<Desktop> desktop;
};

TEST_F(ViewerShot, IsBlockedOutTimedKeptOvernightAndExported) {
  open_character();
  block_out_a_crouch();
  fix_the_timing();

  open_character();
  desktop->wait_for_revision(10);
  desktop->click("timeline/clip menu");
  desktop->click("timeline/clips/crouch");
  for (const auto& [item, name] :
       {std::pair("Export model", "shot.glb"), std::pair("Export motion", "shot.bvh"),
        std::pair("Export picture", "shot.png"), std::pair("Export video", "shot.mp4"),
        std::pair("Save", "shot.rig")}) {
    const std::filesystem::path file = out.path() / name;
    start_export(item, file);
    ASSERT_TRUE(wait_until([&] {
      return std::filesystem::exists(file) && !desktop->find("progress/Cancel");
    })) << name;
  }

  ASSERT_EQ(judge.cli({"load", out.path() / "shot.glb"}).status, 0);
  EXPECT_LT(exported_height("pelvis", 0.5), exported_height("pelvis", 0) - 0.1);
  EXPECT_GT(exported_height("pelvis", 1 / 3.0), exported_height("pelvis", 0.5) + 0.02);
  for (int frame = 1; frame < 40; ++frame)
    EXPECT_NEAR(exported_height("left_foot", frame / 61.0), exported_height("left_foot", 0), 1e-3);
  EXPECT_THAT(run({"ffprobe", "-loglevel", "error", "-show_entries", "stream=nb_frames",
                   out.path() / "shot.mp4"})
                  .out,
              HasSubstr("nb_frames=21"));
  EXPECT_THAT(read_file(out.path() / "shot.rig"), HasSubstr("pins"));
}

TEST_F(ViewerShot, AnotherFileOfTheSameNameIsAnotherRig) {
  open_character();
  desktop->xdotool({"key", "ctrl+o"});
  type_into("files/name", out.write("humanoid.rig", kGreenCrate));
  desktop->wait_until_selected("browser/rigs/humanoid 2");
  desktop->click("browser/rigs/humanoid");
  desktop->wait_for("browser/nodes/pelvis");
}

TEST_F(ViewerShot, ACancelledVideoLeavesNothing) {
  open_character();
  desktop->click("timeline/Options");
  desktop->click("timeline/120");
  desktop->xdotool({"key", "Escape"});
  start_export("Export video", out.path() / "walk.gif");
  desktop->click("progress/Cancel");
  EXPECT_TRUE(wait_until([&] { return !desktop->find("progress/Cancel"); }));
  EXPECT_TRUE(std::filesystem::is_empty(out.path()));
}

}  // namespace
}  // namespace rigcast::test
