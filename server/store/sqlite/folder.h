#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>

namespace rigcast::store {

// A data folder, created if need be, that no other server may open while this lives. The kernel
// holds the lock, so it ends with the process however that ends.
//
// It also notices two losses that SQLite takes for normal. An empty file is a new database to it,
// and a write-ahead log that is damaged or gone is one that ends early. So while a server runs, a
// file beside the database counts the changes that have been acknowledged.
class Folder {
 public:
  explicit Folder(const std::filesystem::path& path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  // Absolute, so that SQLite cannot take it for a URI.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // To be called once the database is open, with the number of changes that it has ever stored.
  // Fails with kDataLoss if more were acknowledged.
  void begin_counting(std::uint64_t changes);
  // Not synced, since a count that falls behind raises no false alarm.
  void count(std::uint64_t changes) const;

 private:
  struct Descriptor {
    int number = -1;
    ~Descriptor() { ::close(number); }
  };

  std::filesystem::path path_;
  Descriptor folder_;
  Descriptor lock_;
  Descriptor counter_;
};

// These fail with kDataLoss, as a Folder does.
void require_database_not_cut(const std::filesystem::path& folder);
void require_changes_kept(std::uint64_t acknowledged, std::uint64_t stored);

// 0 if the folder was closed cleanly, or its count is itself damaged.
std::uint64_t acknowledged_changes(const std::filesystem::path& folder);

}  // namespace rigcast::store
