#include "server/store/sqlite/catalog.h"

#include <utility>

#include "common/base/error.h"

namespace rigcast::store {
namespace {

struct RigTable {
  std::map<std::int64_t, RigRow> sound_rows;
  bool damaged = false;

  [[nodiscard]] bool lacks(const RigRow& row) const {
    const auto found = sound_rows.find(row.id);
    return found == sound_rows.end() || found->second.revision < row.revision;
  }
};

RigTable read_rig_table(Connection& db, const char* select) {
  RigTable table;
  try {
    for (Query rows = db.query(select); rows.next();) {
      if (rows.integer(0) == 0) {
        table.damaged = true;
        continue;
      }
      table.sound_rows[rows.integer(1)] = {rows.integer(1),      rows.bytes(2),   rows.integer(3),
                                           rows.integer(4) != 0, rows.integer(5), rows.integer(6),
                                           rows.integer(7),      rows.bytes(8)};
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) throw;
    table.damaged = true;
  }
  return table;
}

}  // namespace

void write_rig_row(Connection& db, const RigRow& row) {
  db.run(
      "INSERT OR REPLACE INTO rigs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, "
      "checksum(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8))",
      row.id, row.name, row.revision, row.live ? 1 : 0, row.oldest, row.first_kept,
      row.history_bytes, row.summary);
  db.run("INSERT OR REPLACE INTO rigs_copy SELECT * FROM rigs WHERE id = ?", row.id);
}

Catalog::Catalog(Connection& db) {
  const RigTable first = read_rig_table(db,
                                        "SELECT checksum = checksum(id, name, revision, live, "
                                        "oldest, first_kept, history_bytes, summary), * FROM rigs");
  const RigTable copy =
      read_rig_table(db,
                     "SELECT checksum = checksum(id, name, revision, live, oldest, first_kept, "
                     "history_bytes, summary), * FROM rigs_copy");
  std::map<std::int64_t, RigRow> merged = first.sound_rows;
  for (const auto& [id, row] : copy.sound_rows) {
    if (first.lacks(row)) merged[id] = row;
  }
  // Ids count from 1, and rows are never removed.
  const bool has_gap = !merged.empty() && merged.rbegin()->first != std::ssize(merged);
  if (has_gap || (first.damaged && copy.damaged && first.sound_rows.size() == merged.size() &&
                  copy.sound_rows.size() == merged.size())) {
    fail(ErrorCode::kDataLoss, "both lists of its rigs are damaged");
  }
  was_damaged_ = first.damaged || copy.damaged;
  for (auto& [id, row] : merged) {
    was_damaged_ = was_damaged_ || first.lacks(row) || copy.lacks(row);
    put(std::move(row));
  }
}

void Catalog::rewrite(Connection& db) const {
  db.script("DELETE FROM rigs; DELETE FROM rigs_copy");
  for (const RigRow& row : rows()) write_rig_row(db, row);
}

RigRow Catalog::row(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = rows_.find(name);
  if (found != rows_.end()) return found->second;
  return {.id = std::ssize(rows_) + 1, .name = std::string(name)};
}

std::vector<RigRow> Catalog::rows() const {
  const std::scoped_lock lock(mutex_);
  std::vector<RigRow> all;
  all.reserve(rows_.size());
  for (const auto& [name, row] : rows_) all.push_back(row);
  return all;
}

std::vector<std::string> Catalog::live_names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, row] : rows_) {
    if (row.live) names.push_back(name);
  }
  return names;
}

std::size_t Catalog::live_count() const {
  const std::scoped_lock lock(mutex_);
  return live_count_;
}

std::uint64_t Catalog::changes() const {
  const std::scoped_lock lock(mutex_);
  return changes_;
}

void Catalog::set_suspect(std::string_view name, bool suspect) const {
  const std::scoped_lock lock(mutex_);
  if (suspect) {
    suspects_.emplace(name);
  } else {
    suspects_.erase(std::string(name));
  }
}

bool Catalog::is_suspect(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  return suspects_.contains(name);
}

void Catalog::put(RigRow row) {
  const std::scoped_lock lock(mutex_);
  RigRow& kept = rows_[row.name];
  live_count_ = live_count_ + (row.live ? 1 : 0) - (kept.live ? 1 : 0);
  changes_ += row.revision - kept.revision;
  kept = std::move(row);
}

}  // namespace rigcast::store
