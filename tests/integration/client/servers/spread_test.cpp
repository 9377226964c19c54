#include <cmath>
#include <set>

#include "client/batch.h"
#include "rigcast/v1/playback_service.pb.h"
#include "tests/integration/client/servers/fixture.h"

namespace rigcast::test {
namespace {

constexpr int kSpreadRows = 200'000;  // Some 30 pieces.

v1::BatchComputeFkRequest rising_lift() {
  v1::BatchComputeFkRequest request;
  request.set_rig("arm");
  request.add_joint_names("lift");
  for (int row = 0; row < kSpreadRows; ++row) request.add_values(row);
  return request;
}

void append_heights(const v1::BatchComputeFkResponse& piece, std::vector<double>& heights) {
  const int width = 7 * piece.nodes_size();
  for (int z = width - 5; z < piece.frames_size(); z += width) heights.push_back(piece.frames(z));
}

// Their rigs have one `rig_id`, as in a cluster. A reply's `sequence` says which of them gave it.
class TwinServers : public ListedServers {
 protected:
  TwinServers() {
    for (Server& server : servers) server.stop();
    for (const int twin : {1, 2}) {
      std::filesystem::remove_all(servers[twin].data_dir());
      std::filesystem::copy(servers[0].data_dir(), servers[twin].data_dir());
    }
    v1::StopPlaybackRequest publishes;
    publishes.set_rig("arm");
    for (int i = 0; i < 3; ++i) {
      servers[i].restart();
      for (int n = 0; n < i; ++n) servers[i].connect().call<v1::StopPlaybackResponse>(publishes);
    }
  }
};

TEST_F(ListedServers, ABatchNeverMixesTheRigsOfServersThatShareNothing) {
  std::set<std::string> rig_ids;
  client::compute_fk_batch(connection, rising_lift(), kSpreadRows,
                           [&](const auto& piece) { rig_ids.insert(piece.rig_id()); });
  EXPECT_THAT(rig_ids, ::testing::ElementsAre(arm_pose(connection).rig_id()));
}

TEST_F(TwinServers, ALargeBatchIsSpreadAndOutlivesAServer) {
  const v1::BatchComputeFkRequest request = rising_lift();
  std::vector<double> heights;
  std::set<std::uint64_t> answerers;
  bool has_killed = false;
  client::compute_fk_batch(connection, request, kSpreadRows, [&](const auto& piece) {
    append_heights(piece, heights);
    answerers.insert(piece.sequence());
    if (answerers.size() > 1 && !std::exchange(has_killed, true)) current().kill();
  });
  EXPECT_TRUE(has_killed);
  EXPECT_TRUE(std::ranges::equal(heights, request.values()));
}

TEST_F(TwinServers, SpreadIkGivesTheVeryAnswersOfOneServer) {
  constexpr int kRows = 20'000;
  v1::BatchSolveIkRequest request;
  request.mutable_problem()->set_rig("arm");
  v1::Goal& goal = *request.mutable_problem()->add_goals();
  goal.set_node("tool");
  goal.mutable_pose()->mutable_position();
  for (int row = 0; row < kRows; ++row) {
    // Some are out of reach, and each row's seed says which way its elbow bends.
    const double reach = 1.5 + 0.52 * std::sin(row);
    for (const double x : {reach * std::cos(0.1 * row), reach * std::sin(0.1 * row), 0.0}) {
      request.add_targets(x);
    }
    request.add_seeds(std::sin(3.0 * row));
    request.add_seeds(std::cos(5.0 * row));
  }
  const auto solve = [&](const client::Client& client) {
    std::vector<double> values;
    client::solve_ik_batch(client, request, kRows, [&](const auto& piece) {
      values.insert(values.end(), piece.values().begin(), piece.values().end());
    });
    return values;
  };
  const std::vector<double> alone = solve(servers[0].connect());
  ASSERT_EQ(alone.size(), 2U * kRows);
  EXPECT_TRUE(solve(connection) == alone);
}

TEST_F(TwinServers, ASpreadBatchNeverGoesBackToAnOlderRevision) {
  connection.call<v1::UpdatePoseResponse>(bending_elbow(1));  // The other two stay behind.
  std::set<std::uint64_t> revisions;
  client::compute_fk_batch(connection, rising_lift(), kSpreadRows,
                           [&](const auto& piece) { revisions.insert(piece.revision()); });
  EXPECT_THAT(revisions, ::testing::ElementsAre(2));
}

TEST_F(TwinServers, ASpreadBatchEndsAtItsFirstBadRowOrWhenStopped) {
  constexpr int kBadRow = 30'000;
  v1::BatchComputeFkRequest request = rising_lift();
  request.set_values(kBadRow, NAN);
  request.set_values(kBadRow + 10'000, NAN);
  std::vector<double> heights;
  const auto keep = [&](const auto& piece) { append_heights(piece, heights); };
  EXPECT_THAT([&] { client::compute_fk_batch(connection, request, kSpreadRows, keep); },
              fails_with(grpc::INVALID_ARGUMENT, "after the first"));
  EXPECT_THAT(heights.size(),
              ::testing::AllOf(::testing::Gt(kBadRow - 10'000U), ::testing::Le(kBadRow + 0U)));

  const std::stop_source stop;
  int pieces = 0;
  const auto stop_soon = [&](const auto& /*piece*/) {
    if (++pieces == 8) stop.request_stop();
  };
  EXPECT_THAT(
      [&] {
        client::compute_fk_batch(connection, rising_lift(), kSpreadRows, stop_soon,
                                 {.stop = stop.get_token()});
      },
      fails_with(grpc::CANCELLED, ""));
  EXPECT_EQ(pieces, 8);
}

}  // namespace
}  // namespace rigcast::test
