// Storing a change. The work itself is in sql/journal.sql.

#include <set>

#include "server/store/postgres/postgres_store.h"

namespace rigcast::store::postgres {
namespace {

[[noreturn]] void fail_as_fenced(std::string_view rig) {
  fail(ErrorCode::kUnavailable, "rig '{}' is passing to another server; try again", rig);
}

}  // namespace

PostgresStore::Losses PostgresStore::find_losses(std::string_view rig) const {
  Losses losses;
  for (const EntryKey& key : find_damaged_entries(reader(), rig)) {
    (key.kind == kRecordKind ? losses.records : losses.snapshots).push_back(key.revision);
  }
  std::set<std::string> sound;
  for (const std::string& hash : assets_in_history(reader(), rig)) {
    if (!asset_reader_.is_sound(hash, sound)) losses.assets.push_back(hash);
  }
  return losses;
}

void PostgresStore::store_change(std::string_view rig, journal::Revision expected,
                                 const journal::Change& change) {
  const Losses losses = change.mends ? meter_.watched([&] { return find_losses(rig); }) : Losses();
  write_or_collect([&] {
    const Rows rows = write(
        "SELECT revision, live, oldest, summary, needs_snapshot, epoch FROM "
        "rigcast.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)",
        {rig, claims_.server(), change.epoch, expected, seconds_now(options_), change.record,
         change.snapshot, change.assets, change.summary, change.request_id, change.result,
         change.keep_from, change.deletes, losses.records, losses.snapshots, losses.assets});
    if (rows.empty()) fail_as_fenced(rig);
    claims_.advance(rig, head_of(rows.front()));
  });
}

journal::Revision PostgresStore::append(std::string_view rig, journal::Revision expected,
                                        const journal::Change& change) {
  const journal::Epoch held = claims_.epoch(rig);
  try {
    if (held == 0 || held != change.epoch) fail_as_fenced(rig);
    store_change(rig, expected, change);
    return expected + 1;
  } catch (const Error& error) {
    // In both cases the head that is kept here may no longer be the database's.
    if (error.code() == ErrorCode::kUnavailable || error.code() == ErrorCode::kAborted) {
      claims_.drop(rig, held);
    }
    if (error.code() != ErrorCode::kAborted) throw;
    fail(ErrorCode::kAborted, "rig '{}' is at revision {}, not {}", rig, error.what(), expected);
  } catch (...) {
    claims_.drop(rig, held);
    throw;
  }
}

void PostgresStore::summarise(std::string_view rig, journal::Revision revision,
                              const std::string& summary) {
  write("UPDATE rigcast.rigs SET summary = $3 WHERE name = $1 AND revision = $2",
        {rig, revision, summary});
  claims_.summarise(rig, revision, summary);
}

void PostgresStore::suspect(std::string_view rig) const {
  claims_.set_needs_snapshot(rig);
  try {
    pool_.run(
        "UPDATE rigcast.rigs SET needs_snapshot = true WHERE name = $1 AND NOT needs_snapshot",
        {rig}, kBriefPatience);
  } catch (const Error& error) {
    // The damage is what the caller must hear of.
    meter_.note(error);
  }
}

}  // namespace rigcast::store::postgres
