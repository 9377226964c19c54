#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "client/drag.h"
#include "client/mirror/mirror.h"
#include "client/transfer.h"
#include "client/watch.h"
#include "tests/integration/client/library/fixture.h"

namespace rigcast::test {
namespace {

using client::MirrorStatus;

constexpr int kElbowOffset = 1;

// A binary STL whose triangles share no vertices.
std::string stl_of(std::uint32_t triangles) {
  std::string stl(84 + 50 * std::size_t{triangles}, '\0');
  std::memcpy(&stl[80], &triangles, sizeof triangles);
  for (std::uint32_t i = 0; i < triangles; ++i) {
    const auto z = static_cast<float>(i);
    const std::array<float, 12> numbers = {0, 0, 1, 0, 0, z, 1, 0, z, 0, 1, z};
    std::memcpy(&stl[84 + 50 * std::size_t{i}], numbers.data(), sizeof numbers);
  }
  return stl;
}

v1::DragRequest step_holding_elbow(double angle_rad) {
  v1::DragRequest step;
  (*step.mutable_joints())["elbow"].set_value(angle_rad);
  return step;
}

bool comes_to(const client::Mirror& mirror, MirrorStatus status) {
  return wait_until([&] { return mirror.state()->status == status; });
}

bool catches_up(const client::Mirror& mirror, std::uint64_t revision) {
  return wait_until([&] { return mirror.state()->revision == revision; });
}

const Mesh& first_mesh(const client::MirrorState& state) {
  return *std::get<MeshShape>(state.skeleton->nodes[0].source->shapes[0].geometry).asset.data;
}

TEST_F(ClientLibrary, ReconnectsAndResumes) {
  std::atomic<double> elbow = -1;
  std::atomic<int> snapshots = 0;
  std::atomic<bool> lost = false;
  const std::jthread watcher([&](const std::stop_token& stop) {
    const auto on_state = [&](const v1::WatchRigResponse& state) {
      snapshots += state.has_snapshot() ? 1 : 0;
      elbow = state.pose(kElbowOffset);
      return true;
    };
    client::watch(server.connect(), "arm", on_state,
                  {.on_lost = [&](const auto&) { lost = true; }, .stop = stop});
  });
  ASSERT_TRUE(wait_until([&] { return elbow == 0; }));
  server.kill();
  ASSERT_TRUE(wait_until([&] { return lost.load(); }));
  server.restart();
  set_elbow(0.5);
  ASSERT_TRUE(wait_until([&] { return elbow == 0.5; }));
  server.stop();
  server.restart();
  set_elbow(1);
  ASSERT_TRUE(wait_until([&] { return elbow == 1; }));
  EXPECT_EQ(snapshots, 3);
}

TEST_F(ClientLibrary, ASlowWatcherSkipsToTheLastPose) {
  std::vector<double> seen;
  client::watch(server.connect(), "arm", [&](const v1::WatchRigResponse& state) {
    for (int i = 1; seen.empty() && i <= 20; ++i) set_elbow(i / 20.0);
    seen.push_back(state.pose(kElbowOffset));
    return seen.back() != 1;
  });
  EXPECT_LE(seen.size(), 3U);  // The snapshot, the other credit's worth, and the last.
}

TEST_F(ClientLibrary, ADragCommitsItsLastStepOnce) {
  const std::uint64_t before = pose().revision();
  client::Drag drag(connection, "arm");
  for (int i = 1; i <= 500; ++i) drag.move(step_holding_elbow(i / 500.0));
  EXPECT_TRUE(drag.finish().committed());
  EXPECT_EQ(drag.latest()->step(), 500U);
  EXPECT_EQ(pose().joints().at("elbow").value(), 1);
  EXPECT_EQ(pose().revision(), before + 1);
}

TEST_F(ClientLibrary, AnAbandonedDragIsDiscarded) {
  const std::uint64_t before = pose().revision();
  {
    client::Drag drag(connection, "arm");
    drag.move(step_holding_elbow(1));
    ASSERT_TRUE(wait_until([&] { return drag.latest().has_value(); }));
    EXPECT_EQ(pose().joints().at("elbow").value(), 1);
  }
  EXPECT_EQ(pose().joints().at("elbow").value(), 0);
  EXPECT_EQ(pose().revision(), before);
}

TEST_F(ClientLibrary, ARefusedDragEndsByItself) {
  client::Drag drag(connection, "leg");
  drag.move(step_holding_elbow(1));
  ASSERT_TRUE(wait_until([&] { return drag.done(); }));
  EXPECT_THAT([&] { drag.finish(); }, fails_with(grpc::NOT_FOUND, "'leg'"));
}

TEST_F(ClientLibrary, TheMirrorShowsPosesPeersAndDrags) {
  std::atomic<int> wake_ups = 0;
  const client::Mirror mirror(server.connect({.user = "watcher"}), "arm", [&] { ++wake_ups; });
  ASSERT_TRUE(comes_to(mirror, MirrorStatus::kLive));
  const auto first = mirror.state();
  EXPECT_EQ(first->presence.users(0).name(), "watcher");
  const int woken = wake_ups;

  client::Drag drag(server.connect({.user = "dragger"}), "arm");
  drag.move(step_holding_elbow(1));
  ASSERT_TRUE(wait_until([&] { return mirror.state()->pose[kElbowOffset] == 1; }));
  EXPECT_EQ(mirror.state()->drags.drags(0).user(), "dragger");
  ASSERT_TRUE(catches_up(mirror, drag.finish().revision()));
  EXPECT_EQ(mirror.state()->drags.drags_size(), 0);
  EXPECT_EQ(mirror.state()->presence.users_size(), 1);
  EXPECT_EQ(mirror.state()->skeleton, first->skeleton);
  EXPECT_GT(wake_ups, woken);
}

TEST_F(ClientLibrary, TheMirrorReloadsAnotherRigOfTheSameNameAfterARestart) {
  const client::Mirror mirror(server.connect(), "arm");
  ASSERT_TRUE(comes_to(mirror, MirrorStatus::kLive));
  server.kill();
  ASSERT_TRUE(comes_to(mirror, MirrorStatus::kDisconnected));
  EXPECT_EQ(mirror.state()->skeleton->nodes.size(), 6U);

  std::filesystem::remove_all(server.data_dir());
  server.restart();
  ASSERT_TRUE(comes_to(mirror, MirrorStatus::kNoRig));
  EXPECT_EQ(mirror.state()->skeleton, nullptr);
  server.load("arm", "nodes { name: 'wheel' joint { continuous {} } }");
  ASSERT_TRUE(comes_to(mirror, MirrorStatus::kLive));
  EXPECT_EQ(mirror.state()->skeleton->nodes.at(0).name, "wheel");
  EXPECT_EQ(mirror.state()->pose.size(), 1U);
}

TEST_F(ClientLibrary, APoseLargerThanAMessageArrivesWhole) {
  constexpr std::size_t kBones = 60'000;  // 4.8 MB of numbers.
  std::string crowd;
  for (std::size_t i = 0; i < kBones; ++i) {
    crowd += "nodes { name: 'n" + std::to_string(i) + "' joint { character {} } }\n";
  }
  server.load("crowd", crowd);
  client::watch(connection, "crowd", [&](const v1::WatchRigResponse& state) {
    EXPECT_TRUE(state.has_snapshot());
    EXPECT_EQ(static_cast<std::size_t>(state.pose_size()), 10 * kBones);
    return false;
  });
}

TEST_F(ClientLibrary, AThirtyMegabyteMeshTravelsBothWaysAndIsFetchedOnce) {
  constexpr std::uint32_t kTriangles = 630'000;
  const TempDir folder;
  folder.write("big.stl", stl_of(kTriangles));
  const auto model =
      folder.write("big.rig", "nodes { name: 'body' shapes { mesh { file: 'big.stl' } } }");
  ASSERT_THAT(client::load_rig(connection, model).warnings(), ::testing::IsEmpty());

  const client::Mirror mirror(server.connect(), "big");
  ASSERT_TRUE(comes_to(mirror, MirrorStatus::kLive));
  const auto before = mirror.state();
  EXPECT_EQ(before->skeleton->rest_bounds.max().z(), kTriangles - 1);

  v1::EditRigRequest edit;
  edit.set_rig("big");
  edit.add_edits()->mutable_add_node()->set_name("other");
  ASSERT_TRUE(catches_up(mirror, client::edit_rig(connection, edit).rig().revision()));
  EXPECT_EQ(mirror.state()->skeleton->nodes.size(), 2U);
  EXPECT_EQ(&first_mesh(*mirror.state()), &first_mesh(*before));
}

}  // namespace
}  // namespace rigcast::test
