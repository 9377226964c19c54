#include "server/store/postgres/schema.h"

#include "common/base/error.h"

namespace rigcast::store::postgres {
namespace {

constexpr const char* kSchemaSql =
#include "schema.sql.inc"
    ;

constexpr std::int64_t kOldestPostgres = 14'0000;

// Of servers that start at once, the lock lets one create it all, and the others then find it. The
// schema itself may have been made for a role that may not create one. The key spells "RIGC".
constexpr const char* kCreateSchema = R"(
  DO $create$ BEGIN
    SET LOCAL lock_timeout = '50s';
    PERFORM pg_advisory_xact_lock(1380534083);
    IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'rigcast') THEN RETURN; END IF;
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'rigcast') THEN
      CREATE SCHEMA rigcast;
    END IF;
    EXECUTE $schema$ {} $schema$;
    INSERT INTO rigcast.schema_version VALUES ({});
  END $create$
)";

std::vector<std::string> table_names(Session& session) {
  return session.run("SELECT tablename::text FROM pg_tables WHERE schemaname = 'rigcast'").texts();
}

}  // namespace

void prepare_schema(Connector& connector, const Limits& limits) {
  const std::unique_ptr<Session> session = connector.connect();
  const std::string& database = connector.description();
  if (session->run("SELECT current_setting('server_version_num')::bigint").front().integer(0) <
      kOldestPostgres) {
    fail(ErrorCode::kFailedPrecondition, "the database at {} must be PostgreSQL 14 or later",
         database);
  }
  if (table_names(*session).empty()) {
    session->script(fmt::format(kCreateSchema, kSchemaSql, kSchemaVersion));
  }
  if (std::ranges::count(table_names(*session), "schema_version") == 0) {
    fail(ErrorCode::kFailedPrecondition,
         "the database at {} has a schema 'rigcast' that rigcast did not make; give another "
         "database",
         database);
  }
  const std::int64_t version =
      session->run("SELECT max(version) FROM rigcast.schema_version").front().integer(0);
  if (version > kSchemaVersion) {
    fail(
        ErrorCode::kFailedPrecondition,
        "a newer version of rigcast wrote the database at {} (schema {}; this one reads up to {}); "
        "upgrade rigcast-server, or give another database",
        database, version, kSchemaVersion);
  }
  if (!limits.max_rigs && !limits.max_bytes && !limits.max_history_bytes) return;
  session->run(
      "UPDATE rigcast.limits SET max_rigs = coalesce($1, max_rigs), max_bytes = coalesce($2, "
      "max_bytes), max_history_bytes = coalesce($3, max_history_bytes)",
      {limits.max_rigs, limits.max_bytes, limits.max_history_bytes});
}

}  // namespace rigcast::store::postgres
