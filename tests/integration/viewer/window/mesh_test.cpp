// Posing a deformable mesh in a real window.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "rigcast/v1/mesh_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/viewer/window/desktop.h"
#include "tests/integration/viewer/window/pixels.h"
#include "viewer/posing/annotate.h"

namespace rigcast::test {
namespace {

Patch patch_of_color(const Desktop& where, viewer::Annotations::Color color) {
  return find_patch(where.capture(), [&](int r, int g, int b) {
    return r == color.red && g == color.green && b == color.blue;
  });
}

// The tentacle from the side, with a place low on it in the middle of the window.
class ViewerMesh : public testing::Test {
 protected:
  static std::vector<std::string> beside_it(const std::string& user) {
    return {"tentacle", "--eye", "0,0.15,2.5", "--target", "0,0.15,0",
            "--user",   user,    "--quality",  "low"};
  }

  void SetUp() override {
    ASSERT_TRUE(shows_handles(desktop));
    desktop.focus();
  }

  static bool shows_handles(const Desktop& where) {
    return wait_until([&] { return patch_of_color(where, {240, 110, 20}).pixels > 100; });
  }

  [[nodiscard]] v1::GetMeshResponse mesh() const {
    v1::GetMeshRequest request;
    request.set_rig("tentacle");
    return client.call<v1::GetMeshResponse>(request);
  }

  // Handles are listed by name, so a numbered one comes before the base and the tip.
  [[nodiscard]] double first_handle_x() const {
    return mesh().deformation().handles().at(0).position().x();
  }

  [[nodiscard]] bool revision_comes_to(std::uint64_t revision) const {
    return wait_until([&] { return mesh().revision() == revision; });
  }

  Server server{{source_dir() / "examples/tentacle/tentacle.rig"}};
  client::Client client = server.connect();
  Desktop desktop{server, beside_it("first")};
};

TEST_F(ViewerMesh, AHandleIsAddedDraggedSeenByOthersAndRemoved) {
  const v1::GetMeshResponse before = mesh();
  desktop.xdotool({"mousemove", "200", "150", "mousedown", "1", "mouseup", "1"});
  ASSERT_TRUE(revision_comes_to(2));
  const v1::GetMeshResponse held = mesh();
  ASSERT_EQ(held.deformation().handles_size(), 3);
  for (int i = 0; i < before.vertices_size(); ++i) {
    ASSERT_NEAR(held.vertices(i), before.vertices(i), 1e-5);
  }

  const Desktop other(server, beside_it("second"));
  ASSERT_TRUE(shows_handles(other));
  const auto lit_handle = [&] { return patch_of_color(desktop, {255, 208, 40}); };
  // This shows while the pointer is on the handle, and does not hold it.
  const std::string caption = "view/Handle " + held.deformation().handles(0).name();
  desktop.wait_for(caption);
  ASSERT_GT(lit_handle().pixels, 90);
  const Patch start = lit_handle();
  const double start_x = first_handle_x();
  const auto pull = [&] {
    desktop.xdotool({"mousemove", "200", "150", "mousedown", "1", "mousemove", "240", "150"});
    return wait_until([&] { return first_handle_x() > start_x + 0.15; });
  };
  ASSERT_TRUE(pull());
  EXPECT_TRUE(
      wait_until([&] { return patch_of_color(other, viewer::user_color("first")).pixels > 100; }));
  desktop.xdotool({"key", "Escape", "mouseup", "1"});
  ASSERT_TRUE(wait_until([&] { return first_handle_x() == start_x; }));
  // The next press needs the picture to be back, too.
  desktop.move_pointer(200, 150);
  ASSERT_TRUE(wait_until([&] {
    const Patch lit = lit_handle();
    return lit.pixels > 90 && lit.is_near(start.center_ndc.x(), start.center_ndc.y());
  }));

  ASSERT_TRUE(pull());
  desktop.xdotool({"mouseup", "1"});
  ASSERT_TRUE(revision_comes_to(3));
  EXPECT_GT(first_handle_x(), start_x + 0.15);
  desktop.wait_for_revision(3);
  desktop.wait_for(caption);
  desktop.xdotool({"key", "Delete"});
  ASSERT_TRUE(revision_comes_to(4));
  EXPECT_EQ(mesh().deformation().handles_size(), 2);
  desktop.xdotool({"key", "ctrl+z", "ctrl+z"});
  ASSERT_TRUE(revision_comes_to(6));
  EXPECT_EQ(first_handle_x(), start_x);
}

}  // namespace
}  // namespace rigcast::test
