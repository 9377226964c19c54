// Each checker must be able to fail.

#include "tests/integration/cluster/faults/testbed.h"

namespace rigcast::test {
namespace {

TEST(PromiseCheckers, CatchThePromotionOfAStandbyThatLags) {
  Testbed testbed(Postgres::Standby::kAsynchronous, {"--lease=1"});
  Recording recording;
  const auto send = through_any_of(testbed.connect(writer_name(0)), 1, kPatience);
  CounterWriter writer(kCountersRig, 0, 1, recording, send);
  const client::Client reader = testbed.machine(1).server.connect();
  writer.write();
  const std::string position = testbed.primary().sql("SELECT pg_current_wal_flush_lsn()");
  ASSERT_TRUE(wait_until([&] {
    return testbed.standby().sql("SELECT pg_last_wal_replay_lsn() >= '" + position + "'") == "t";
  }));
  testbed.standby().stop();
  for (int i = 0; i < 10; ++i) writer.write();
  EXPECT_TRUE(recording.acknowledged_changes_survive(read_history(reader, kCountersRig)));

  testbed.primary().kill();
  testbed.standby().start();
  testbed.promote_standby();
  try {
    writer.write();
  } catch (const client::RpcError& error) {
    // An owner whose lease outlasted the promotion finds the database behind it, and reads the rig
    // again.
    ASSERT_EQ(error.code(), grpc::ABORTED) << error.what();
    writer.write();
  }
  const CountersAt state = read_counters(reader, kCountersRig);
  recording.add(Sighting{"reader", state, recording.latest_revision()});
  EXPECT_EQ(state.revision, 3);
  EXPECT_FALSE(recording.acknowledged_changes_survive(read_history(reader, kCountersRig)));
  EXPECT_FALSE(recording.revisions_never_go_back());
  EXPECT_FALSE(recording.reads_see_what_was_acknowledged());
  EXPECT_FALSE(recording.sightings_match_the_model());
}

TEST(PromiseCheckers, CatchARetryThatAppliedAgain) {
  Recording recording;
  recording.add(Acknowledged{.revision = 2});
  EXPECT_TRUE(recording.each_request_applies_once(2));
  EXPECT_FALSE(recording.each_request_applies_once(3));
  recording.add(Acknowledged{.revision = 4});
  EXPECT_FALSE(recording.each_request_applies_once(4));
}

TEST(PromiseCheckers, CatchAWatcherThatWentBack) {
  Recording recording;
  recording.add(Sighting{"quick", {.revision = 3}});
  recording.add(Sighting{"slow", {.revision = 2}});
  EXPECT_TRUE(recording.observers_get_states_in_order());
  recording.add(Sighting{"quick", {.revision = 2}});
  EXPECT_FALSE(recording.observers_get_states_in_order());
}

}  // namespace
}  // namespace rigcast::test
