#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/harness/server.h"
#include "tests/harness/xacro.h"
#include "tests/integration/viewer/window/pixels.h"

namespace rigcast::test {
namespace {

using testing::HasSubstr;

class Screenshot : public testing::Test {
 protected:
  [[nodiscard]] Finished run_without_display(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), program_path("rigcast-viewer"));
    ProcessOptions options = server.client_options();
    options.environment["DISPLAY"] = std::nullopt;
    options.environment["PATH"] = xacro.search_path();
    options.folder = folder.path();
    return run(arguments, options);
  }

  [[nodiscard]] viewer::Picture shoot(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--screenshot", "shot.png", "--size", "200x150"});
    const Finished done = run_without_display(std::move(arguments));
    EXPECT_EQ(done.status, 0) << done.err;
    return viewer::decode_picture(read_file(folder.path() / "shot.png"));
  }

  void expect_refusal(const std::vector<std::string>& arguments, const std::string& text) const {
    const Finished done = run_without_display(arguments);
    EXPECT_NE(done.status, 0);
    EXPECT_THAT(done.err, HasSubstr(text));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }

  Server server;
  TempDir folder;
  StandInXacro xacro;
};

TEST_F(Screenshot, FramesTheFirstRigAndRepeatsExactly) {
  server.load("box", kGreenCrate);
  server.load("robot", kRedTippedArm);
  const viewer::Picture first = shoot({});
  EXPECT_EQ(first.size, (viewer::PixelSize{200, 150}));
  EXPECT_GT(green_patch(first).pixels, 200 * 150 / 5);
  EXPECT_LT(green_patch(first).center_ndc.norm(), 0.1);
  EXPECT_TRUE(shoot({"box"}) == first);
}

TEST_F(Screenshot, ExpandsAXacroFileAndFindsItsPackages) {
  const TempDir packages;
  packages.write("src/kit/a.obj",
                 "v 0 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\nf 1 4 3\nf 1 2 4\n");
  const auto file = folder.write("a.urdf.xacro", R"xml(<robot><link name="a"><visual>
    <geometry><mesh filename="package://kit/a.obj"/></geometry>
    <material name="m"><color rgba="$(arg tip) 1"/></material></visual></link></robot>)xml");
  EXPECT_GT(green_patch(shoot({"--package-path", packages.path(), file, "tip:=0 1 0"})).pixels,
            500);
  EXPECT_THAT(server.cli({"show", "a"}).out, HasSubstr("a: 1 node"));
}

TEST_F(Screenshot, HighlightsAndCentresTheSelectedNode) {
  server.load("robot", kRedTippedArm);
  EXPECT_FALSE(red_patch(shoot({"robot"})).is_near(0, 0));
  const auto is_golden = [](int r, int g, int b) { return std::min(r, g) > 50 + b; };
  EXPECT_TRUE(find_patch(shoot({"--select", "tool", "robot"}), is_golden).is_near(0, 0));
}

TEST_F(Screenshot, ShowsWhatCollidesOnRequest) {
  server.load("pair", R"(
    nodes { name: "fixed" shapes { sphere { radius: 1 } } }
    nodes { name: "loose" joint { free {} } transform { translation { x: 1 } }
            shapes { sphere { radius: 1 } } })");
  EXPECT_EQ(red_patch(shoot({})).pixels, 0);
  EXPECT_GT(red_patch(shoot({"--show", "contacts"})).pixels, 2000);
}

TEST_F(Screenshot, TakesItsCameraFromFlags) {
  server.load("robot", kRedTippedArm);
  // From below with -x up, the tool at (1.54, 0.84) is down and to the left.
  const Patch tool = red_patch(shoot({"--eye", "0,0,-10", "--target", "0,0,0", "--up", "-1,0,0"}));
  EXPECT_TRUE(tool.is_near(-0.22, -0.535)) << tool.center_ndc;
}

TEST_F(Screenshot, SaysWhatIsWrongAndWritesNothing) {
  expect_refusal({"--screenshot", "a.png"}, "no rigs");
  server.load("robot", kRedTippedArm);
  expect_refusal({"robt", "--screenshot", "a.png"}, "robt");
  expect_refusal({"--select", "tol", "--screenshot", "a.png"}, "did you mean 'tool'");
  expect_refusal({"--screenshot", "absent/a.png", "--size", "8x8"}, "cannot write 'absent/a.png'");
  expect_refusal({"--screenshot", "a.jpg"}, "PNG");
  expect_refusal({"--screenshot", "a.png", "--size", "0x10"}, "WxH");
  expect_refusal({"--screenshot", "a.png", "--eye", "1,nan,3"}, "X,Y,Z");
  expect_refusal({"--screenshot", "a.png", "--up", "0,0,0"}, "zero");
  expect_refusal({"--screenshot", "a.png", "--show", "bone"}, "bones");
  expect_refusal({"robot"}, "--screenshot");
  server.kill();
  expect_refusal({"--screenshot", "a.png"}, server.address());
}

}  // namespace
}  // namespace rigcast::test
