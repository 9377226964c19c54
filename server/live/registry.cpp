#include "server/live/registry.h"

#include <optional>
#include <utility>

#include "common/base/error.h"
#include "common/model/name_index.h"
#include "common/model/validate.h"
#include "server/live/live_rig.h"

namespace rigcast::state {

// Keeps two loads from both taking the last free place, without making either wait for the other.
class Registry::Place {
 public:
  explicit Place(Registry& registry) : registry_(registry) {
    const std::lock_guard lock(registry_.places_mutex_);
    if (registry_.count() + registry_.places_taken_ >= registry_.options_.max_rigs) {
      fail(ErrorCode::kResourceExhausted, "the server holds its limit of {} rigs; delete one first",
           registry_.options_.max_rigs);
    }
    ++registry_.places_taken_;
  }

  ~Place() {
    const std::lock_guard lock(registry_.places_mutex_);
    --registry_.places_taken_;
  }

  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;

 private:
  Registry& registry_;
};

Registry::Registry(journal::Journal& journal, journal::AssetStore& assets, RegistryOptions options)
    : journal_(journal),
      assets_(assets),
      options_(std::move(options)),
      memory_(options_.max_memory_bytes,
              [this] {
                return (ownership_ != nullptr && ownership_->drop_copy()) || loaded_.drop_idle();
              }),
      structures_(assets, memory_),
      archive_(journal, assets, structures_, options_.max_history),
      loaded_(journal, archive_, memory_, [this](Version version, std::uint64_t sequence) {
        return std::make_shared<LiveRig>(std::move(version), sequence, archive_, solvers_,
                                         marker_quota_, options_.clock);
      }) {}

void Registry::fail_for_unknown(const std::string& rig) const {
  if (rig.empty()) refuse("the request names no rig");
  const std::vector<std::string> all = journal_.rigs();
  if (all.empty()) fail(ErrorCode::kNotFound, "no rig '{}'; none is loaded yet", rig);
  NameIndex names("rig");
  for (const std::string& name : all) names.add(name, 0);
  (void)names.at(rig);
  fail(ErrorCode::kNotFound, "no rig '{}'; it is still being loaded", rig);
}

journal::Epoch Registry::own(const std::string& rig) {
  if (ownership_ == nullptr) return 0;
  require_name(rig, "rig");
  const journal::Epoch epoch = ownership_->require(rig);
  loaded_.drop_older(rig, epoch);
  return epoch;
}

void Registry::drop_lost_rigs() {
  loaded_.drop_lost([this](const std::string& rig) { return ownership_->held_epoch(rig); });
}

std::shared_ptr<LiveRig> Registry::open(const std::string& rig) {
  const journal::Epoch epoch = own(rig);
  std::shared_ptr<LiveRig> live = loaded_.open(rig);
  if (live->epoch() != epoch) throw NotOwner(rig);
  return live;
}

std::shared_ptr<const Snapshot> Registry::find(const std::string& rig) {
  if (ownership_ != nullptr) {
    if (auto copy = ownership_->copy_of(rig)) return *std::move(copy);
  }
  // In a shared store, what is in memory may be from an earlier claim.
  const std::shared_ptr<LiveRig> live = ownership_ == nullptr ? loaded_.peek(rig) : nullptr;
  if (!live && !exists(rig)) return nullptr;
  auto latest = (live ? live : open(rig))->feed().latest();
  return latest->exists() ? latest : nullptr;
}

std::shared_ptr<const Snapshot> Registry::snapshot(const std::string& rig) {
  if (auto found = find(rig)) return found;
  fail_for_unknown(rig);
}

std::shared_ptr<LiveRig> Registry::obtain(const std::string& rig) {
  if (!exists(rig)) fail_for_unknown(rig);
  return open(rig);
}

std::shared_ptr<const Snapshot> Registry::present(const std::string& rig) {
  auto latest = snapshot(rig);
  const bool is_copy = ownership_ != nullptr && latest->epoch == 0;
  if (!latest->playing() || is_copy) return latest;
  auto moved = open(rig)->present();
  return moved->exists() ? moved : latest;
}

void Registry::with_rig(const std::string& rig, const std::function<void(LiveRig&)>& work) {
  const std::shared_ptr<LiveRig> live = obtain(rig);
  in_context("rig", rig, [&] { work(*live); });
  frame_timer_.add(live);
}

std::vector<v1::RigInfo> Registry::list() {
  if (ownership_ != nullptr) return ownership_->list();
  // Each list looks over some more of the rigs that nobody has used, so that damage shows early.
  std::size_t budget_bytes = std::size_t{32} << 20;
  std::vector<v1::RigInfo> all;
  for (const std::string& name : journal_.rigs()) {
    v1::RigInfo info = loaded_.describe(name, budget_bytes);
    // It may have been deleted since, or not be published yet.
    if (info.structure_hash().empty() && loaded_.peek(name)) continue;
    all.push_back(std::move(info));
  }
  return all;
}

Receipt Registry::change(const Command& command, v1::ChangeKind kind, const Compute& compute) {
  if (kind != v1::CHANGE_KIND_LOAD && !exists(command.rig)) {
    if (std::optional<Receipt> earlier = archive_.recall(command, kind)) return std::move(*earlier);
    fail_for_unknown(command.rig);
  }
  own(command.rig);
  Receipt receipt;
  const auto make_change = [&](LiveRig& rig) {
    std::optional<Place> place;
    receipt = in_context("rig", command.rig, [&] {
      return rig.change(command, kind, [&](const Snapshot& now) {
        if (!now.exists() && !now.unread) place.emplace(*this);
        return compute(now);
      });
    });
  };
  if (kind == v1::CHANGE_KIND_DELETE && loaded_.change_unread(command.rig, make_change))
    return receipt;

  std::shared_ptr<LiveRig> rig;
  try {
    rig = open(command.rig);
  } catch (const Error& error) {
    const bool mends = kind == v1::CHANGE_KIND_LOAD || kind == v1::CHANGE_KIND_RESTORE;
    if (error.code() != ErrorCode::kDataLoss || !mends ||
        !loaded_.change_unread(command.rig, make_change))
      throw;
  }
  if (rig) make_change(*rig);
  loaded_.count_memory(command.rig);
  if (kind == v1::CHANGE_KIND_LOAD) loaded_.forget_damage();
  return receipt;
}

bool Registry::is_slow_to_watch(const std::string& rig) const {
  const std::shared_ptr<LiveRig> live = loaded_.peek(rig);
  if (!live) return ownership_ != nullptr || exists(rig);
  const auto latest = live->feed().latest();
  if (ownership_ != nullptr && (!latest->exists() || latest->epoch != ownership_->held_epoch(rig)))
    return true;
  return latest->playing() && live->has_slow_frames();
}

std::unique_ptr<Watch> Registry::watch(const std::string& rig, const std::string& user,
                                       std::function<void()> wake) {
  if (ownership_ != nullptr) {
    require_name(rig, "rig");
    if (auto relayed = ownership_->relay(rig, user, wake)) return relayed;
  }
  return watch_owned(rig, {{user, 1}}, std::move(wake));
}

std::unique_ptr<Watch> Registry::watch_owned(const std::string& rig, Watchers watchers,
                                             std::function<void()> wake) {
  const std::shared_ptr<LiveRig> live = open(rig);
  auto watch = std::make_unique<Watch>(std::shared_ptr<Feed>(live, &live->feed()),
                                       std::move(watchers), std::move(wake));
  // A clip that has played to nobody is behind, and the watch must open on the present.
  if (live->feed().latest()->playing() && live->tick()) frame_timer_.add(live);
  return watch;
}

}  // namespace rigcast::state
