#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace rigcast::test {

// While it lives, it stands between SQLite and the real files of every database newly opened. It
// can fail chosen operations, and it knows what would be left after a power cut.
class FaultyDisk {
 public:
  enum class Fault { kFull, kBroken };

  FaultyDisk();
  ~FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  // Writes, syncs and truncations so far.
  [[nodiscard]] int operations() const { return operations_; }

  // Fails `count` operations, from the one with this index on. A failed write stores half its data.
  void fail(Fault fault, int first, int count);
  void mend() { fail(Fault::kFull, 0, 0); }

  // Called before each operation.
  std::function<void()> before_operation;

  // Fills `folder` with each file as it was when last synced.
  void save_synced(const std::filesystem::path& folder) const;

 private:
  struct File;

  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* out);
  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset);
  static int truncate(sqlite3_file* file, sqlite3_int64 size);
  static int sync(sqlite3_file* file, int flags);
  static File& added_to(sqlite3_file* file);

  // SQLITE_OK, or the code with which the next operation fails.
  int next_outcome(int broken_code);

  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  int operations_ = 0;
  Fault fault_ = Fault::kFull;
  int first_ = 0;
  int count_ = 0;
  std::map<std::filesystem::path, std::string> synced_;
};

}  // namespace rigcast::test
