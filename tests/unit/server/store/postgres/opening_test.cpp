#include <gmock/gmock.h>

#include <cstdlib>
#include <future>

#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

std::string refusal_of(const std::string& url) {
  try {
    store::postgres::open(url);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(OpeningADatabase, ServersThatStartAtOnceCreateOneSchema) {
  const Postgres database;
  std::vector<std::future<std::string>> servers(3);
  for (auto& server : servers) server = std::async(std::launch::async, refusal_of, database.url());
  for (auto& server : servers) EXPECT_EQ(server.get(), "");
  EXPECT_EQ(database.sql("SELECT array_agg(version) FROM rigcast.schema_version"), "{1}");
  EXPECT_EQ(database.sql("SELECT max_bytes FROM rigcast.limits"),
            std::to_string(store::Options().max_bytes));
}

TEST(OpeningADatabase, KeepsTheLimitsThatAreNotGivenAndLeavesANewerSchemaAlone) {
  const Postgres database;
  const std::string limits = "SELECT max_rigs || ' ' || max_bytes FROM rigcast.limits";
  store::postgres::open(database.url(), {.max_rigs = 3, .max_bytes = 1000});
  store::postgres::open(database.url(), {.max_rigs = 4});
  EXPECT_EQ(database.sql(limits), "4 1000");

  database.sql("UPDATE rigcast.schema_version SET version = 2");
  EXPECT_REFUSED(store::postgres::open(database.url(), {.max_rigs = 5}),
                 "a newer version of rigcast");
  EXPECT_EQ(database.sql(limits), "4 1000");
}

TEST(OpeningADatabase, TakesAnEmptySchemaThatWasMadeForItButNotAnothersTables) {
  const Postgres database;
  database.sql("ALTER DATABASE postgres OWNER TO postgres");
  EXPECT_THAT(refusal_of(database.url()), ::testing::HasSubstr("permission denied"));
  database.sql("CREATE SCHEMA rigcast AUTHORIZATION rigcast; CREATE TABLE rigcast.other ()");
  EXPECT_THAT(refusal_of(database.url()), ::testing::HasSubstr("that rigcast did not make"));
  database.sql("DROP TABLE rigcast.other");
  EXPECT_EQ(refusal_of(database.url()), "");
}

TEST(OpeningADatabase, NeverShowsThePassword) {
  Postgres database;
  database.require_password("right/s3cret");
  const std::string place = database.address() + "/postgres";
  const std::string keywords = "host=127.0.0.1 port=" + database.address().substr(10);
  for (const std::string& url : {
           "postgresql://rigcast:s3cret@" + place,
           "postgresql://rigcast:s3cret%zz@" + place,
           "postgresql://127.0.0.1:s3cret/s3cret@" + place,
           "postgresql://rigcast:s3cret@s3cret@" + place,
           "postgresql://rigcast:s3cret@" + place + "?nonsense",
           "postgresql://rigcast@" + place + "?password=s3cret",
           "postgresql://" + database.address() + "?password=s3cret@" + database.address(),
           "postgresq://rigcast:s3cret@" + place,
           keywords + " password=s3cret s3cret",
           keywords + " user= password=s3cret",
       }) {
    EXPECT_THAT(refusal_of(url), ::testing::AllOf(::testing::HasSubstr("database"),
                                                  ::testing::Not(::testing::HasSubstr("s3cret"))))
        << url;
  }
  const std::string right = "postgresql://rigcast:right%2Fs3cret@" + place;
  EXPECT_EQ(refusal_of(right), "");
  EXPECT_EQ(store::postgres::describe_url(right), "rigcast@" + place);
  EXPECT_THAT(refusal_of(database.url()), ::testing::HasSubstr("no password supplied"));
  setenv("PGPASSWORD", "right/s3cret", 1);
  EXPECT_EQ(refusal_of(database.url()), "");
  unsetenv("PGPASSWORD");
}

}  // namespace
}  // namespace rigcast::test
