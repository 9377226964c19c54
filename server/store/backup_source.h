#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace rigcast::journal {

// A store that can give a copy of all that it holds. Thread-safe.
class BackupSource {
 public:
  // Receives the next chunk of a backup, and the size of the whole in bytes.
  using BackupSink = std::function<void(std::string_view chunk, std::uint64_t total_size)>;

  virtual ~BackupSource() = default;

  // Passes a copy, as of one moment, to `sink` in chunks of at most 1 MiB. Writes go on meanwhile.
  // `check` is called often while the copy is made, and may throw to stop.
  virtual void backup(const BackupSink& sink, const std::function<void()>& check) = 0;
};

}  // namespace rigcast::journal
