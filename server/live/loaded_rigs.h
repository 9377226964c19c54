#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>
#include <vector>

#include "server/rigs/history/archive.h"
#include "server/rigs/memory_budget.h"

namespace rigcast::state {

class LiveRig;

// The rigs that are in memory. One is read from the journal when it is first used, and may be
// dropped again whenever nothing about it is transient. Reading one holds up no other. Thread-safe.
class LoadedRigs {
 public:
  using Make = std::function<std::shared_ptr<LiveRig>(Version version, std::uint64_t sequence)>;

  LoadedRigs(journal::Journal& journal, const Archive& archive, MemoryBudget& budget, Make make);

  // Null unless it is in memory.
  [[nodiscard]] std::shared_ptr<LiveRig> peek(const std::string& rig) const;

  // The name need not have a rig. Fails with kDataLoss if that is damaged, and with
  // kResourceExhausted if it does not fit.
  std::shared_ptr<LiveRig> open(const std::string& rig);

  // Runs `change` on a stand-in for a rig that is not in memory; see Version::unread. False, having
  // done nothing, if the rig is in memory.
  bool change_unread(const std::string& rig, const std::function<void(LiveRig&)>& change);

  // To be called after a change, which may have made the rig larger.
  void count_memory(const std::string& rig);

  // To be called after a load, whose assets may have mended other rigs.
  void forget_damage();

  // Drops what was read under a claim before `epoch`, and ends its watches, drags and streams.
  void drop_older(const std::string& rig, journal::Epoch epoch);

  // The same for all names, given the claim that is now held on each, or 0 for none.
  void drop_lost(const std::function<journal::Epoch(const std::string& rig)>& held_epoch);

  // What is known without the journal, of the rigs that have been used.
  [[nodiscard]] std::vector<v1::RigInfo> known() const;

  // Drops the idle rig that was used least recently. False if there is none.
  bool drop_idle();

  // What a list says of a rig that exists. One that has not yet been read is looked over for
  // damage, if `budget_bytes` allows, which that is taken from.
  v1::RigInfo describe(const std::string& rig, std::size_t& budget_bytes);

  [[nodiscard]] std::size_t loaded_count() const;
  [[nodiscard]] std::size_t damaged_count() const;

 private:
  // What is known under one name. `mutex_` guards the members after the first two.
  struct Slot {
    std::mutex opening;
    std::atomic<std::uint64_t> last_use = 0;
    std::shared_ptr<LiveRig> live;
    MemoryBudget::Hold memory;
    journal::Epoch epoch = 0;         // When it was last read.
    std::uint64_t sequence = 0;       // When it was last dropped.
    std::optional<v1::RigInfo> info;  // As it was when it was dropped, or found sound or damaged.
  };

  static std::optional<v1::RigInfo> info_of(const Slot& slot);
  std::shared_ptr<Slot> slot_of(const std::string& rig);
  void remember(const std::string& rig, const v1::RigInfo& info);
  // The caller holds `slot.opening` for these two.
  std::shared_ptr<LiveRig> read_into(Slot& slot, const std::string& rig);
  [[nodiscard]] std::uint64_t sequence_of(const Slot& slot) const;

  journal::Journal& journal_;
  const Archive& archive_;
  MemoryBudget& budget_;
  const Make make_;
  mutable std::atomic<std::uint64_t> uses_ = 0;
  mutable std::shared_mutex mutex_;
  std::map<std::string, std::shared_ptr<Slot>> slots_;
  std::size_t sweep_at_ = 0;
  std::set<std::string> damaged_;  // Their slots' `info` says how.
};

}  // namespace rigcast::state
