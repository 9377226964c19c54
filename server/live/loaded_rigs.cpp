#include "server/live/loaded_rigs.h"

#include <malloc.h>

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/model/validate.h"
#include "server/live/live_rig.h"
#include "server/rigs/not_owner.h"

namespace rigcast::state {
namespace {

// Apart from its structure, which rigs can share.
std::size_t own_bytes(const Version& version) {
  constexpr std::size_t kRigBytes = 8192;
  constexpr std::size_t kItemBytes = 640;
  constexpr std::size_t kPosesKept = 2;
  if (!version.exists()) return 0;
  return kRigBytes + kPosesKept * version.stored.pose->size() * sizeof(double) +
         version.stored.items->size() * kItemBytes;
}

// Whoever watches, drags, streams to or changes a rig holds it. New users need the map's lock.
bool is_idle(const std::shared_ptr<LiveRig>& live) {
  if (live.use_count() != 1) return false;
  const auto latest = live->feed().latest();
  return !latest->playback && !latest->recording && latest->marker_list->markers().empty();
}

v1::RigInfo bare_info(const std::string& rig, const journal::Head& head) {
  v1::RigInfo info;
  info.set_name(rig);
  info.set_revision(head.revision);
  info.set_sequence(head.revision);
  return info;
}

}  // namespace

LoadedRigs::LoadedRigs(journal::Journal& journal, const Archive& archive, MemoryBudget& budget,
                       Make make)
    : journal_(journal), archive_(archive), budget_(budget), make_(std::move(make)) {}

std::shared_ptr<LiveRig> LoadedRigs::peek(const std::string& rig) const {
  const std::shared_lock lock(mutex_);
  const auto found = slots_.find(rig);
  if (found == slots_.end()) return nullptr;
  found->second->last_use = ++uses_;
  return found->second->live;
}

std::shared_ptr<LoadedRigs::Slot> LoadedRigs::slot_of(const std::string& rig) {
  require_name(rig, "rig");
  const std::lock_guard lock(mutex_);
  if (slots_.size() >= sweep_at_) {
    // A name without a rig is kept only while it is in use.
    std::erase_if(slots_, [&](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->live.use_count() <= 1 &&
             !journal_.head(entry.first).exists;
    });
    sweep_at_ = 2 * (slots_.size() + 1);
  }
  std::shared_ptr<Slot>& slot = slots_[rig];
  if (!slot) slot = std::make_shared<Slot>();
  return slot;
}

std::shared_ptr<LiveRig> LoadedRigs::open(const std::string& rig) {
  if (auto live = peek(rig)) return live;
  const std::shared_ptr<Slot> slot = slot_of(rig);
  const std::lock_guard opening(slot->opening);
  if (auto live = peek(rig)) return live;
  try {
    return read_into(*slot, rig);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) fail(error.code(), "rig '{}': {}", rig, error.what());
    const journal::Head head = journal_.head(rig);
    v1::RigInfo info = bare_info(rig, head);
    info.set_sequence(std::max(info.sequence(), sequence_of(*slot)));
    info.set_damage(error.what());
    const std::lock_guard lock(mutex_);
    slot->info = std::move(info);
    slot->epoch = head.epoch;
    damaged_.insert(rig);
    fail(ErrorCode::kDataLoss,
         "rig '{}' cannot be read: {}; take it back with 'rigcast revert RIG --last-sound', or "
         "replace or delete it",
         rig, error.what());
  }
}

std::uint64_t LoadedRigs::sequence_of(const Slot& slot) const {
  const std::shared_lock lock(mutex_);
  return slot.sequence;
}

std::shared_ptr<LiveRig> LoadedRigs::read_into(Slot& slot, const std::string& rig) {
  const journal::Head head = journal_.head(rig);
  Version version = head.exists ? archive_.read(rig, head.revision)
                                : Version{.name = rig, .revision = head.revision};
  version.epoch = head.epoch;
  MemoryBudget::Hold memory = head.exists ? budget_.take(own_bytes(version)) : nullptr;
  std::shared_ptr<LiveRig> live = make_(std::move(version), sequence_of(slot));
  const std::lock_guard lock(mutex_);
  slot.last_use = ++uses_;
  slot.epoch = head.epoch;
  slot.memory = std::move(memory);
  slot.info.reset();
  damaged_.erase(rig);
  return slot.live = std::move(live);
}

bool LoadedRigs::change_unread(const std::string& rig,
                               const std::function<void(LiveRig&)>& change) {
  if (peek(rig)) return false;
  const std::shared_ptr<Slot> slot = slot_of(rig);
  const std::lock_guard opening(slot->opening);
  const journal::Head head = journal_.head(rig);
  if (peek(rig) || !head.exists) return false;
  std::shared_ptr<LiveRig> live =
      make_({.name = rig, .revision = head.revision, .unread = true, .epoch = head.epoch},
            sequence_of(*slot));
  change(*live);
  if (live->feed().latest()->unread) return true;  // It was a retry.
  const std::lock_guard lock(mutex_);
  slot->info.reset();
  damaged_.erase(rig);
  slot->epoch = head.epoch;
  slot->live = std::move(live);
  return true;
}

void LoadedRigs::count_memory(const std::string& rig) {
  const std::shared_ptr<LiveRig> live = peek(rig);
  if (!live) return;
  MemoryBudget::Hold memory = budget_.count(own_bytes(*live->feed().latest()));
  const std::lock_guard lock(mutex_);
  const auto found = slots_.find(rig);
  if (found != slots_.end() && found->second->live == live)
    found->second->memory = std::move(memory);
}

void LoadedRigs::forget_damage() {
  const std::lock_guard lock(mutex_);
  for (const std::string& rig : std::exchange(damaged_, {})) slots_.at(rig)->info.reset();
}

void LoadedRigs::remember(const std::string& rig, const v1::RigInfo& info) {
  const std::shared_ptr<Slot> slot = slot_of(rig);
  const std::lock_guard lock(mutex_);
  if (!slot->live && !slot->info) slot->info = info;
}

void LoadedRigs::drop_older(const std::string& rig, journal::Epoch epoch) {
  std::shared_ptr<LiveRig> dropped;
  {
    const std::lock_guard lock(mutex_);
    const auto found = slots_.find(rig);
    if (found == slots_.end() || found->second->epoch >= epoch) return;
    Slot& slot = *found->second;
    dropped = std::move(slot.live);
    slot.memory = nullptr;
    slot.info.reset();
    damaged_.erase(rig);
    // One that is being read into must stay, or the name could come to have two.
    if (found->second.use_count() == 1) slots_.erase(found);
  }
  if (dropped) dropped->feed().close(std::make_exception_ptr(NotOwner(rig)));
}

void LoadedRigs::drop_lost(const std::function<journal::Epoch(const std::string&)>& held_epoch) {
  std::map<std::string, journal::Epoch> lost;
  {
    const std::shared_lock lock(mutex_);
    for (const auto& [rig, slot] : slots_) {
      const journal::Epoch held = held_epoch(rig);
      if (held == 0 || held > slot->epoch) lost.emplace(rig, slot->epoch);
    }
  }
  for (const auto& [rig, epoch] : lost) drop_older(rig, epoch + 1);
}

std::optional<v1::RigInfo> LoadedRigs::info_of(const Slot& slot) {
  return slot.live ? state::describe(*slot.live->feed().latest()) : slot.info;
}

std::vector<v1::RigInfo> LoadedRigs::known() const {
  const std::shared_lock lock(mutex_);
  std::vector<v1::RigInfo> all;
  for (const auto& [rig, slot] : slots_) {
    if (std::optional<v1::RigInfo> info = info_of(*slot)) all.push_back(*std::move(info));
  }
  return all;
}

bool LoadedRigs::drop_idle() {
  std::shared_ptr<LiveRig> dropped;
  {
    const std::lock_guard lock(mutex_);
    Slot* oldest = nullptr;
    for (const auto& [name, slot] : slots_) {
      // One that is damaged on disk may be whole only in memory.
      if ((oldest == nullptr || slot->last_use < oldest->last_use) && is_idle(slot->live) &&
          !journal_.head(name).needs_snapshot)
        oldest = slot.get();
    }
    if (oldest == nullptr) return false;
    oldest->info = state::describe(*oldest->live->feed().latest());
    oldest->sequence = oldest->info->sequence();
    oldest->memory = nullptr;
    dropped = std::move(oldest->live);
  }
  // A rig is many small blocks, which the allocator would otherwise keep from the system.
  constexpr std::size_t kWorthReturningBytes = std::size_t{16} << 20;
  const std::size_t before = budget_.used_bytes();
  dropped.reset();
  if (before > budget_.used_bytes() + kWorthReturningBytes) malloc_trim(0);
  return true;
}

v1::RigInfo LoadedRigs::describe(const std::string& rig, std::size_t& budget_bytes) {
  constexpr std::size_t kReplayBytes = std::size_t{128} << 10;  // What a replay is counted as.
  const auto in_memory = [&]() -> std::optional<v1::RigInfo> {
    const std::shared_lock lock(mutex_);
    const auto found = slots_.find(rig);
    return found == slots_.end() ? std::nullopt : info_of(*found->second);
  };
  if (std::optional<v1::RigInfo> info = in_memory()) return *std::move(info);

  const journal::Head head = journal_.head(rig);
  v1::RigInfo info = bare_info(rig, head);
  if (!head.summary.empty()) {
    parse_stored(head.summary, info);
    info.set_sequence(head.revision);
    if (budget_bytes < kReplayBytes) return info;
    budget_bytes -= kReplayBytes;
    if (archive_.looks_sound(rig, budget_bytes)) {
      remember(rig, info);
      return info;
    }
  }
  try {
    info = state::describe(*open(rig)->feed().latest());
    // A rig from format 1 has to be read for its first listing, and never again.
    if (head.summary.empty()) journal_.summarise(rig, info.revision(), info.SerializeAsString());
  } catch (const Error&) {
    remember(rig, info);
  }
  return in_memory().value_or(info);
}

std::size_t LoadedRigs::loaded_count() const {
  const std::shared_lock lock(mutex_);
  return std::ranges::count_if(slots_, [](const auto& entry) {
    return entry.second->live && entry.second->live->feed().latest()->exists();
  });
}

std::size_t LoadedRigs::damaged_count() const {
  const std::shared_lock lock(mutex_);
  return damaged_.size();
}

}  // namespace rigcast::state
