#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/common/rows.h"
#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// Writes the row to both tables of rigs.
void write_rig_row(Connection& db, const RigRow& row);

// The tables of rigs, verified once and then kept in memory. Thread-safe.
class Catalog {
 public:
  // Takes each row from the table that has it sound. Fails with kDataLoss if neither has.
  explicit Catalog(Connection& db);

  // Whether either table lacked a row that the other had.
  [[nodiscard]] bool was_damaged() const { return was_damaged_; }
  void rewrite(Connection& db) const;

  // A name never used gets revision 0, and the next free id.
  [[nodiscard]] RigRow row(std::string_view name) const;
  [[nodiscard]] std::vector<RigRow> rows() const;
  [[nodiscard]] std::vector<std::string> live_names() const;
  [[nodiscard]] std::size_t live_count() const;
  // All the appends that the folder has ever stored.
  [[nodiscard]] std::uint64_t changes() const;

  // To be called once the row is committed.
  void put(RigRow row);

  // The rigs in which damage has been found since their last snapshot. This is not stored.
  void set_suspect(std::string_view name, bool suspect) const;
  [[nodiscard]] bool is_suspect(std::string_view name) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, RigRow, std::less<>> rows_;
  mutable std::set<std::string, std::less<>> suspects_;
  std::size_t live_count_ = 0;
  std::uint64_t changes_ = 0;
  bool was_damaged_ = false;
};

}  // namespace rigcast::store
