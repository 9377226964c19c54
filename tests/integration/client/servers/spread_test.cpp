#include <cmath>
#include <set>

#include "client/batch.h"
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

TEST_F(ListedServers, ALargeBatchIsSpreadAndOutlivesAServer) {
  const v1::BatchComputeFkRequest request = rising_lift();
  std::vector<double> heights;
  std::set<std::string> answerers;
  bool has_killed = false;
  client::compute_fk_batch(connection, request, kSpreadRows, [&](const auto& piece) {
    append_heights(piece, heights);
    answerers.insert(piece.rig_id());
    if (answerers.size() > 1 && !std::exchange(has_killed, true)) current().kill();
  });
  EXPECT_TRUE(has_killed);
  EXPECT_TRUE(std::ranges::equal(heights, request.values()));
}

TEST_F(ListedServers, SpreadIkGivesTheVeryAnswersOfOneServer) {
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

TEST_F(ListedServers, ASpreadBatchNeverGoesBackToAnOlderRevision) {
  connection.call<v1::UpdatePoseResponse>(bending_elbow(1));  // The other two stay behind.
  std::set<std::uint64_t> revisions;
  client::compute_fk_batch(connection, rising_lift(), kSpreadRows,
                           [&](const auto& piece) { revisions.insert(piece.revision()); });
  EXPECT_THAT(revisions, ::testing::ElementsAre(2));
}

TEST_F(ListedServers, ASpreadBatchEndsAtItsFirstBadRowOrWhenStopped) {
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
