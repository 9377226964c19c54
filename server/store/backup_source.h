#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::journal {

struct Damage {
  std::string rig;  // Empty if it belongs to no one rig.
  std::string description;
};

inline std::string describe(const Damage& damage) {
  return damage.rig.empty() ? damage.description
                            : "rig '" + damage.rig + "': " + damage.description;
}

inline constexpr std::size_t kMaxDamageListed = 1'000;

// What was found by reading all of a store.
struct Verdict {
  std::vector<Damage> damage;
  std::uint64_t rigs = 0;
  std::uint64_t revisions = 0;
  std::uint64_t assets = 0;
};

// A store that can verify and copy all that it holds. Writes go on meanwhile. `check` is called
// often, and may throw to stop. Thread-safe.
class BackupSource {
 public:
  // Receives the next chunk of a backup, and the size of the whole in bytes.
  using BackupSink = std::function<void(std::string_view chunk, std::uint64_t total_size)>;

  virtual ~BackupSource() = default;

  // Passes a copy, as of one moment, to `sink` in chunks of at most 1 MiB. If anything stored is
  // damaged it fails with kDataLoss, after passing the copy if one could be made.
  virtual void backup(const BackupSink& sink, const std::function<void()>& check) = 0;

  virtual Verdict verify(const std::function<void()>& check) = 0;
};

}  // namespace rigcast::journal
