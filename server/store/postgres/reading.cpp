#include "server/store/postgres/reading.h"

#include <set>

#include "common/base/error.h"
#include "common/base/text.h"

namespace rigcast::store::postgres {
namespace {

class DatabaseVerifier {
 public:
  explicit DatabaseVerifier(const Reader& read) : read_(read), assets_(asset_tables(read)) {}

  journal::Verdict run() && {
    for (const RigRow& rig : read_rig_rows(read_)) verify_rig(rig);
    verdict_.assets = sound_assets_.size() + damaged_assets_.size();
    return std::move(verdict_);
  }

 private:
  void report(const RigRow& rig, std::string description) {
    if (verdict_.damage.size() < journal::kMaxDamageListed) {
      verdict_.damage.push_back({rig.name, std::move(description)});
    }
  }

  void verify_rig(const RigRow& rig) {
    if (!read_("SELECT FROM rigcast.requests WHERE rig = $1 "
               "AND checksum <> rigcast.checksum(rig || id, length(id), made_at, result) LIMIT 1",
               {rig.name})
             .empty()) {
      report(rig, kDamagedAnswers);
    }
    if (!rig.live) return;
    ++verdict_.rigs;
    verdict_.revisions += rig.revision - rig.first_kept + 1;
    for (const EntryKey& key : find_damaged_entries(read_, rig.name)) {
      report(rig, describe_damage(key));
    }
    for (const std::string& hash : assets_in_history(read_, rig.name)) {
      if (!damaged_assets_.contains(hash) && assets_.is_sound(hash, sound_assets_)) continue;
      damaged_assets_.insert(hash);
      report(rig, fmt::format("asset '{}' is damaged", printable(hash)));
    }
  }

  const Reader& read_;
  AssetReader assets_;
  journal::Verdict verdict_;
  std::set<std::string> sound_assets_;
  std::set<std::string> damaged_assets_;
};

}  // namespace

journal::Head head_of(const Row& row) {
  return {row.count(0), row.flag(1), row.count(2), row.bytes(3), row.flag(4), row.count(5)};
}

AssetRow asset_row_of(const Row& row) {
  return {row.bytes(0), row.integer(1), row.integer(2), row.bytes(3), row.bytes(4), row.integer(5)};
}

AssetReader::Tables asset_tables(const Reader& read) {
  const auto read_row = [read](std::string_view hash) -> std::optional<AssetRow> {
    const Rows rows = read(
        "SELECT hash, size, stored_size, base, patch_hash, generation, "
        "checksum = rigcast.checksum(a) FROM rigcast.assets a WHERE hash = $1",
        {hash});
    if (rows.empty()) return std::nullopt;
    if (!rows.front().flag(6)) fail_for_damaged_asset(hash);
    return asset_row_of(rows.front());
  };
  const auto read_chunk = [read](std::string_view hash, std::int64_t start) {
    const Rows rows = read(
        "SELECT bytes FROM rigcast.chunks "
        "WHERE blob = (SELECT blob FROM rigcast.assets WHERE hash = $1) AND start = $2",
        {hash, start});
    return rows.empty() ? std::string() : rows.front().bytes(0);
  };
  return {read_row, read_chunk};
}

std::vector<RigRow> read_rig_rows(const Reader& read) {
  const Rows rows = read(
      "SELECT name, revision, live, oldest, first_kept, history_bytes, summary FROM rigcast.rigs "
      "WHERE revision > 0 ORDER BY name",
      {});
  std::vector<RigRow> rigs;
  rigs.reserve(rows.size());
  for (const Row& row : rows) {
    rigs.push_back({0, row.bytes(0), row.integer(1), row.flag(2), row.integer(3), row.integer(4),
                    row.integer(5), row.bytes(6)});
  }
  return rigs;
}

std::vector<EntryKey> find_damaged_entries(const Reader& read, std::string_view rig) {
  std::vector<EntryKey> damaged;
  for (std::int64_t from = 0;;) {
    const Rows rows = read(
        "SELECT n, rigcast.read_entry(name, 0, n) IS NULL, "
        "(SELECT checksum <> rigcast.checksum(rig, kind, n, bytes) FROM rigcast.entries e "
        "WHERE rig = name AND kind = 1 AND e.revision = n) "
        "FROM rigcast.rigs, greatest(first_kept, $2) AS first, "
        "generate_series(first, least(revision, first + 127)) AS n WHERE name = $1 ORDER BY n",
        {rig, from});
    if (rows.empty()) return damaged;
    for (const Row& row : rows) {
      if (row.flag(1)) damaged.push_back({kRecordKind, row.integer(0)});
      if (row.flag(2)) damaged.push_back({kSnapshotKind, row.integer(0)});
      from = row.integer(0) + 1;
    }
  }
}

std::vector<std::string> assets_in_history(const Reader& read, std::string_view rig) {
  return read(
             "SELECT DISTINCT hash FROM rigcast.uses "
             "WHERE rig = $1 AND until >= (SELECT oldest FROM rigcast.rigs WHERE name = $1)",
             {rig})
      .texts();
}

journal::Verdict verify_all(const Reader& read) { return DatabaseVerifier(read).run(); }

}  // namespace rigcast::store::postgres
