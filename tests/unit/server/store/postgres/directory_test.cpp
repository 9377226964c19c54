#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// `shared` is the server at first:1.
class TwoServers : public PostgresTest {
 protected:
  void expire_first_lease() const {
    database->sql("UPDATE rigcast.servers SET expires_at = now() WHERE address = 'first:1'");
  }

  [[nodiscard]] std::string count(const std::string& table) const {
    return database->sql("SELECT count(*) FROM rigcast." + table);
  }

  std::unique_ptr<store::postgres::SharedStore> second = join(database->url(), "second:2");
};

TEST_F(TwoServers, SeeEachOtherWhileTheirLeasesRun) {
  const std::vector<journal::Member> members = second->members();
  ASSERT_EQ(members.size(), 2);
  EXPECT_LT(members[0].id, members[1].id);
  EXPECT_EQ(members[0].address, "first:1");
  EXPECT_EQ(members[0].release, "1.0");
  EXPECT_GT(members[0].lease_left, std::chrono::minutes(55));
  EXPECT_LE(members[0].lease_left, std::chrono::hours(1));
  EXPECT_LT(std::chrono::abs(std::chrono::system_clock::now() - members[0].joined_at),
            std::chrono::minutes(5));
  EXPECT_TRUE(shared->renew());

  claim("arm");
  expire_first_lease();
  EXPECT_FALSE(shared->renew());
  EXPECT_THAT(shared->held_names(), IsEmpty());
  EXPECT_EQ(second->members().size(), 1);
  EXPECT_GT(shared->join("first:1", "1.0", std::chrono::hours(1)), members[1].id);
  second->leave();
  EXPECT_FALSE(second->renew());
  ASSERT_EQ(shared->members().size(), 1);
  EXPECT_EQ(shared->members()[0].address, "first:1");
}

TEST_F(TwoServers, ANameStaysWithItsOwnerUntilItIsReleased) {
  EXPECT_FALSE(shared->claim("arm", false));
  append("arm", {.summary = "an arm"});
  const journal::Epoch epoch = shared->held_epoch("arm");
  const journal::Owner owner = second->claim("arm", true).value();
  EXPECT_EQ(owner.address, "first:1");
  EXPECT_EQ(second->head("arm").epoch, 0);
  EXPECT_EQ(shared->claim("arm", false)->server, owner.server);
  EXPECT_EQ(shared->head("arm").epoch, epoch);
  EXPECT_THAT(second->listings(),
              ElementsAre(::testing::FieldsAre("arm", 1, "an arm", owner.server)));

  shared->release("arm");
  EXPECT_EQ(shared->held_epoch("arm"), 0);
  EXPECT_EQ(second->listings().at(0).owner, 0);
  EXPECT_EQ(second->claim("arm", false)->address, "second:2");
  EXPECT_GT(second->held_epoch("arm"), epoch);
  EXPECT_EQ(second->head("arm").summary, "an arm");
}

TEST_F(TwoServers, JoiningAgainOrLeavingEndsAllClaims) {
  append("arm", {});
  shared->join("first:1", "1.0", std::chrono::hours(1));
  EXPECT_THAT(shared->held_names(), IsEmpty());
  EXPECT_EQ(second->claim("arm", false)->address, "second:2");
  second->leave();
  EXPECT_THAT(second->held_names(), IsEmpty());
  EXPECT_EQ(second->claim("arm", false)->server, 0);
  EXPECT_EQ(append("arm", {}), 2);
}

TEST_F(TwoServers, AnOwnerThatSleptThroughItsLeaseCanChangeNothing) {
  append("arm", {.record = "1", .request_id = "r"});
  const journal::Epoch epoch = shared->held_epoch("arm");
  expire_first_lease();
  EXPECT_EQ(shared->claim("leg", true)->server, 0);
  EXPECT_EQ(second->claim("arm", false)->address, "second:2");

  // The revision is still the one that it expects, so only the epoch stands in its way.
  EXPECT_EQ(failure_of([&] { shared->append("arm", 1, {.record = "stale", .epoch = epoch}); }),
            ErrorCode::kUnavailable);
  EXPECT_EQ(shared->held_epoch("arm"), 0);
  EXPECT_EQ(failure_of([&] { (void)shared->recall("arm", "r"); }), ErrorCode::kUnavailable);
  EXPECT_EQ(second->append("arm", 1, {.record = "2", .epoch = second->held_epoch("arm")}), 2);
  EXPECT_THAT(records("arm"), ElementsAre("1", "2"));
}

TEST_F(TwoServers, AChangeReadUnderAnEarlierClaimIsFenced) {
  append("arm", {});
  const journal::Epoch earlier = shared->held_epoch("arm");
  EXPECT_EQ(failure_of([&] { append("arm", 7, {}); }), ErrorCode::kAborted);
  EXPECT_EQ(shared->held_epoch("arm"), 0);
  EXPECT_GT(claim("arm"), earlier);
  EXPECT_EQ(failure_of([&] { shared->append("arm", 1, {.epoch = earlier}); }),
            ErrorCode::kUnavailable);
  EXPECT_EQ(second->revision("arm"), 1);
}

TEST_F(TwoServers, AClaimWaitsForARenewalThatIsNotYetCommitted) {
  append("arm", {});
  expire_first_lease();
  // It holds the lease's row until the claim waits for that.
  auto renewal = std::async(std::launch::async, [&] {
    database->sql(R"(
      UPDATE rigcast.servers SET expires_at = now() + lease WHERE address = 'first:1';
      DO $$ BEGIN FOR i IN 1..2000 LOOP
        EXIT WHEN EXISTS (SELECT FROM pg_locks WHERE NOT granted);
        PERFORM pg_sleep(0.01);
      END LOOP; END $$)");
  });
  ASSERT_TRUE(some_statement_awaits("PgSleep"));
  EXPECT_EQ(second->claim("arm", false)->address, "first:1");
  renewal.get();
}

TEST_F(TwoServers, NamesThatNeverHadARigLeaveNoRow) {
  claim("released");
  claim("orphaned");
  second->claim("held", true);
  shared->release("released");
  store->collect();
  EXPECT_EQ(count("rigs"), "2");
  expire_first_lease();
  EXPECT_FALSE(second->claim("orphaned", false));
  second->collect();
  EXPECT_EQ(count("rigs"), "1");
  EXPECT_EQ(count("servers"), "1");
}

TEST_F(TwoServers, RacingLoadsFillTheLimitOfRigsExactly) {
  store::postgres::open(database->url(), {.max_rigs = 5}, options);
  std::atomic<int> loads = 0;
  std::vector<std::future<void>> loaders(12);
  for (std::size_t i = 0; i < loaders.size(); ++i) {
    loaders[i] = std::async(std::launch::async, [&, i] {
      store::postgres::SharedStore& server = i % 2 == 0 ? *shared : *second;
      const std::string name = std::to_string(i);
      server.claim(name, true);
      loads +=
          failure_of([&] { server.append(name, 0, {.epoch = server.held_epoch(name)}); }) ? 0 : 1;
    });
  }
  for (auto& loader : loaders) loader.get();
  EXPECT_EQ(loads, 5);
  EXPECT_EQ(store->rig_count(), 5);
  EXPECT_REFUSED(append("arm", {}), "the server holds its limit of 5 rigs; delete one first");
  EXPECT_NE(shared->held_epoch("arm"), 0);
}

TEST_F(TwoServers, ADocumentIsWrittenOnlyFromItsLatestVersion) {
  const std::string text("a\0\xff", 3);
  EXPECT_FALSE(shared->put_document("tokens", "x", 1));
  EXPECT_TRUE(shared->put_document("tokens", "x", 0));
  EXPECT_FALSE(second->put_document("tokens", "y", 0));
  EXPECT_TRUE(second->put_document("tokens", text, 1));
  EXPECT_TRUE(second->put_document("shares", "", 0));
  EXPECT_EQ(shared->documents({}).size(), 2);
  const auto changed = shared->documents({{"tokens", 1}, {"shares", 1}, {"other", 0}});
  EXPECT_THAT(changed, ElementsAre(::testing::Pair("tokens", ::testing::FieldsAre(text, 2))));
}

TEST_F(TwoServers, AnAssetThatAnAppendNamesSurvivesAnothersCollector) {
  options.asset_grace = std::chrono::seconds(-1);
  second = join(database->url(), "second:2");
  std::atomic<bool> is_done = false;
  auto collector = std::async(std::launch::async, [&] {
    while (!is_done) second->collect();
  });
  int kept = 0;
  for (int i = 0; kept < 30 && !HasFailure(); ++i) {
    const std::string bytes = std::to_string(i);
    const std::string hash = put(bytes);
    const auto failure = failure_of([&] { append("arm", {.assets = Hashes{hash}}); });
    EXPECT_THAT(failure, ::testing::AnyOf(std::nullopt, ErrorCode::kNotFound));
    kept += failure ? 0 : 1;
  }
  is_done = true;
  collector.get();
  const journal::Verdict verdict = store->verify([] {});
  EXPECT_THAT(verdict.damage, IsEmpty());
  EXPECT_EQ(verdict.assets, 30);
}

TEST_F(TwoServers, TheCollectorPassesOverAnAssetWhoseUseIsNotYetCommitted) {
  const std::string hash = put("mesh");
  now += 2 * options.asset_grace;
  // This stops the append at its very end, until the test inserts a document.
  database->sql(R"(
    CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      WHILE NOT EXISTS (SELECT FROM rigcast.documents) LOOP PERFORM pg_sleep(0.01); END LOOP;
      RETURN NULL;
    END $$;
    CREATE TRIGGER linger AFTER UPDATE OF revision ON rigcast.rigs EXECUTE FUNCTION linger())");
  auto change =
      std::async(std::launch::async, [&] { return append("arm", {.assets = Hashes{hash}}); });
  ASSERT_TRUE(some_statement_awaits("PgSleep"));
  second->collect();
  EXPECT_TRUE(second->put_document("go on", "", 0));
  EXPECT_EQ(change.get(), 1);
  EXPECT_EQ(second->asset(hash), "mesh");
}

}  // namespace
}  // namespace rigcast::test
