// The database, its standby and the network fail.

#include <gmock/gmock.h>

#include <future>

#include "tests/harness/proxy.h"
#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

class Outage : public PostgresTest {
 protected:
  void reach_through(const std::vector<std::string>& addresses) {
    auto server = join(Postgres::url_of(addresses));
    shared = server.get();
    store = std::move(server);
  }

  Proxy proxy{database->address()};
};

TEST_F(Outage, AReplyLostAfterItsCommitIsRecalledOnlyUnderANewClaim) {
  reach_through({proxy.address()});
  append("arm", {});
  proxy.drop_reply_to("the marked record");
  EXPECT_EQ(failure_of([&] {
              append("arm", {.record = "the marked record", .request_id = "r", .result = "2"});
            }),
            ErrorCode::kUnavailable);
  EXPECT_EQ(shared->held_epoch("arm"), 0);
  EXPECT_EQ(store->usage().failed_commits, 1);
  EXPECT_EQ(failure_of([&] { (void)store->recall("arm", "r"); }), ErrorCode::kUnavailable);
  EXPECT_EQ(recall("arm", "r"), "2");
  EXPECT_EQ(store->revision("arm"), 2);
}

TEST_F(Outage, AFrozenDatabaseFailsEveryCallAndAllRecoversWhenItThaws) {
  append("arm", {});
  append("leg", {});
  const std::uint64_t bytes = store->usage().bytes;
  database->freeze();
  auto change =
      std::async(std::launch::async, [&] { return failure_of([&] { append("arm", {}); }); });
  EXPECT_REFUSED(shared->renew(), "the database at rigcast@" + database->address() +
                                      "/postgres cannot be reached: it did not answer in time");
  EXPECT_EQ(store->usage().bytes, bytes);
  EXPECT_EQ(store->revision("leg"), 1);
  EXPECT_EQ(change.get(), ErrorCode::kUnavailable);
  EXPECT_THAT(shared->held_names(), ::testing::ElementsAre("leg"));
  database->thaw();
  EXPECT_TRUE(shared->renew());
  EXPECT_EQ(append("leg", {}), 2);
}

TEST_F(Outage, ARestartCostsNoCallAfterIt) {
  std::vector<std::future<std::string>> puts(6);
  for (unsigned i = 0; i < puts.size(); ++i) {
    puts[i] = std::async(std::launch::async, [&, i] { return put(random_bytes(100'000, i)); });
  }
  for (auto& each : puts) each.get();
  append("arm", {});
  database->stop();
  database->start();
  EXPECT_TRUE(shared->renew());
  EXPECT_EQ(append("arm", {}), 2);
  EXPECT_EQ(store->usage().faults, 0);
}

TEST_F(Outage, ACommitThatStopsWaitingForItsStandbyIsNotAcknowledged) {
  // The role's own wish not to wait must count for nothing.
  database->sql("ALTER ROLE rigcast SET synchronous_commit = off");
  database->sql("ALTER ROLE rigcast SET client_min_messages = error");
  reopen();
  append("arm", {});
  Postgres standby(*database, Postgres::Standby::kSynchronous);
  EXPECT_THAT(shared->replication(), ::testing::FieldsAre(1, 0));
  standby.freeze();
  auto change = std::async(std::launch::async, [&] { append("arm", {.request_id = "r"}); });
  ASSERT_TRUE(some_statement_awaits("SyncRep"));
  database->sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
  EXPECT_REFUSED(change.get(), "did not confirm the write");

  // The row can be seen, but nothing may be promised of it until the standby has it.
  EXPECT_EQ(store->revision("arm"), 2);
  EXPECT_EQ(failure_of([&] { (void)store->recall("arm", "r"); }), ErrorCode::kUnavailable);
  auto answer = std::async(std::launch::async, [&] { return recall("arm", "r"); });
  ASSERT_TRUE(some_statement_awaits("SyncRep"));
  standby.thaw();
  EXPECT_EQ(answer.get(), "");
}

TEST_F(Outage, AUrlOfSeveralHostsPassesOverStandbysAndFollowsAPromotion) {
  EXPECT_THAT(shared->replication(), ::testing::FieldsAre(0, 0));
  Postgres standby(*database, Postgres::Standby::kAsynchronous);
  EXPECT_THAT(shared->replication(), ::testing::FieldsAre(0, 1));
  standby.follow(*database, Postgres::Standby::kSynchronous);
  reach_through({standby.address(), proxy.address()});
  append("arm", {.record = "1"});

  // A machine that is lost closes no connection, and answers no new one.
  proxy.black_hole();
  database->kill();
  standby.promote();
  EXPECT_EQ(failure_of([&] { (void)shared->renew(); }), ErrorCode::kUnavailable);
  EXPECT_TRUE(wait_until([&] { return !failure_of([&] { EXPECT_TRUE(shared->renew()); }); }));
  append("arm", {.record = "2"});
  EXPECT_THAT(records("arm"), ::testing::ElementsAre("1", "2"));
}

TEST_F(Outage, WhatAnInterruptedUploadLeavesIsCollected) {
  reach_through({proxy.address()});
  std::string bytes = patterned_bytes(3 * kMebibyte);
  bytes.replace(kMebibyte, 12, "second chunk");
  proxy.drop_reply_to("second chunk");
  EXPECT_EQ(failure_of([&] { put(bytes); }), ErrorCode::kUnavailable);
  EXPECT_FALSE(store->asset_size(wire::content_hash(bytes)));
  store->collect();
  EXPECT_EQ(database->sql("SELECT count(*) FROM rigcast.chunks"), "2");
  database->sql("UPDATE rigcast.loose_blobs SET expires_at = expires_at - interval '1 minute'");
  store->collect();
  EXPECT_EQ(database->sql("SELECT count(*) FROM rigcast.chunks"), "0");
  EXPECT_EQ(store->usage().bytes, 0);
}

}  // namespace
}  // namespace rigcast::test
