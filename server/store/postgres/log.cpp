// Reading the journal: records, snapshots and request ids.

#include "server/store/postgres/postgres_store.h"

namespace rigcast::store::postgres {

journal::Head PostgresStore::head(std::string_view rig) const {
  if (std::optional<journal::Head> held = claims_.head(rig)) return *std::move(held);
  const Rows rows = query(
      "SELECT revision, live, oldest, summary, needs_snapshot, 0::bigint FROM rigcast.rigs "
      "WHERE name = $1",
      {rig});
  return rows.empty() ? journal::Head{.oldest = 1} : head_of(rows.front());
}

std::vector<std::string> PostgresStore::rigs() const {
  return query("SELECT name FROM rigcast.rigs WHERE live ORDER BY name").texts();
}

std::size_t PostgresStore::rig_count() const {
  return query("SELECT count(*) FROM rigcast.rigs WHERE live").front().count(0);
}

std::vector<journal::Entry> PostgresStore::read(std::string_view rig, journal::Revision from,
                                                std::size_t limit) const {
  const Rows rows = query(
      "SELECT n, rigcast.read_entry(name, 0, n) FROM rigcast.rigs, greatest(first_kept, $2) AS "
      "first, "
      "generate_series(first, least(revision, first + $3 - 1)) AS n WHERE name = $1 ORDER BY n",
      {rig, from, limit});
  std::vector<journal::Entry> entries;
  entries.reserve(rows.size());
  for (const Row& row : rows) {
    if (row.is_null(1)) {
      suspect(rig);
      meter_.watched([&] {
        fail(ErrorCode::kDataLoss, "{}", describe_damage({kRecordKind, row.integer(0)}));
      });
    }
    entries.push_back({row.count(0), row.bytes(1)});
  }
  return entries;
}

std::optional<journal::Entry> PostgresStore::snapshot(std::string_view rig,
                                                      journal::Revision at_most) const {
  while (true) {
    const Rows rows = query(
        "SELECT n, rigcast.read_entry($1, 1, n) FROM (SELECT max(revision) AS n "
        "FROM rigcast.entries WHERE rig = $1 AND kind = 1 AND revision <= $2) AS newest "
        "WHERE n >= (SELECT first_kept FROM rigcast.rigs WHERE name = $1)",
        {rig, at_most});
    if (rows.empty()) return std::nullopt;
    const Row& row = rows.front();
    if (!row.is_null(1)) return journal::Entry{row.count(0), row.bytes(1)};
    meter_.note(
        {ErrorCode::kDataLoss,
         fmt::format("rig '{}': {}", rig, describe_damage({kSnapshotKind, row.integer(0)}))});
    at_most = row.count(0) - 1;
  }
}

std::vector<std::string> PostgresStore::assets(std::string_view rig) const {
  return query("SELECT hash FROM rigcast.uses WHERE rig = $1 AND until = $2", {rig, kStillNeeded})
      .texts();
}

std::optional<std::string> PostgresStore::recall(std::string_view rig,
                                                 std::string_view request_id) const {
  const journal::Epoch held = claims_.epoch(rig);
  const Rows rows = query(
      "SELECT checksum = rigcast.checksum($1 || $2, length($2), made_at, result), made_at, result "
      "FROM rigcast.requests WHERE rig = $1 AND id = $2",
      {rig, request_id});
  if (rows.empty()) return std::nullopt;
  const Row& row = rows.front();
  if (!row.flag(0)) meter_.watched([] { fail(ErrorCode::kDataLoss, "{}", kDamagedAnswer); });
  if (row.integer(1) < seconds_now(options_) - std::chrono::seconds(kRequestMemory).count()) {
    return std::nullopt;
  }
  // Only a claim shows that the row has reached the standbys, and an answer promises that it has.
  if (held == 0 || claims_.epoch(rig) != held) {
    fail(ErrorCode::kUnavailable, "rig '{}' is passing to another server; try again", rig);
  }
  return row.bytes(2);
}

}  // namespace rigcast::store::postgres
