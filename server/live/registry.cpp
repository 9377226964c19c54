#include "server/live/registry.h"

#include <utility>

#include "common/base/error.h"
#include "common/model/name_index.h"
#include "common/model/validate.h"
#include "server/live/live_rig.h"

namespace rigcast::state {

Registry::Registry(journal::Journal& journal, journal::AssetStore& assets, RegistryOptions options)
    : journal_(journal),
      assets_(assets),
      options_(std::move(options)),
      structures_(assets),
      archive_(journal, structures_, options_.max_history) {
  for (const std::string& name : journal.rigs()) {
    Version version =
        in_context("stored rig", name, [&] { return archive_.read(name, journal.revision(name)); });
    rigs_.emplace(name, std::make_shared<LiveRig>(std::move(version), archive_, solvers_,
                                                  marker_quota_, options_.clock));
  }
}

std::shared_ptr<const Snapshot> Registry::snapshot(const std::string& rig) const {
  if (auto found = find(rig)) return found;
  if (rig.empty()) refuse("the request names no rig");

  const std::vector<std::shared_ptr<const Snapshot>> all = list();
  if (all.empty()) fail(ErrorCode::kNotFound, "no rig '{}'; none is loaded yet", rig);
  NameIndex names("rig");
  for (std::size_t i = 0; i < all.size(); ++i) names.add(all[i]->name, static_cast<int>(i));
  return all[names.at(rig)];
}

std::shared_ptr<const Snapshot> Registry::present(const std::string& rig) {
  auto latest = snapshot(rig);
  if (!latest->playing()) return latest;
  auto moved = obtain(rig)->present();
  return moved->exists() ? moved : latest;
}

void Registry::with_rig(const std::string& rig, const std::function<void(LiveRig&)>& work) {
  (void)snapshot(rig);
  const std::shared_ptr<LiveRig> live = obtain(rig);
  in_context("rig", rig, [&] { work(*live); });
  frame_timer_.add(live);
}

std::shared_ptr<const Snapshot> Registry::find(const std::string& rig) const {
  const std::shared_lock lock(mutex_);
  const auto found = rigs_.find(rig);
  if (found == rigs_.end()) return nullptr;
  auto latest = found->second->feed().latest();
  return latest->exists() ? latest : nullptr;
}

std::vector<std::shared_ptr<const Snapshot>> Registry::list() const {
  std::vector<std::shared_ptr<const Snapshot>> all;
  const std::shared_lock lock(mutex_);
  for (const auto& [name, rig] : rigs_) {
    if (auto latest = rig->feed().latest(); latest->exists()) all.push_back(std::move(latest));
  }
  return all;
}

Receipt Registry::change(const Command& command, v1::ChangeKind kind, const Compute& compute) {
  std::unique_lock loading(loading_, std::defer_lock);
  if (kind == v1::CHANGE_KIND_LOAD) loading.lock();

  if (!find(command.rig)) {
    if (std::optional<Receipt> earlier = archive_.recall(command, kind)) return std::move(*earlier);
    if (kind != v1::CHANGE_KIND_LOAD) {
      (void)snapshot(command.rig);
    } else if (list().size() >= options_.max_rigs) {
      fail(ErrorCode::kResourceExhausted, "the server holds its limit of {} rigs; delete one first",
           options_.max_rigs);
    }
  }
  const std::shared_ptr<LiveRig> rig = obtain(command.rig);
  return in_context("rig", command.rig, [&] { return rig->change(command, kind, compute); });
}

std::unique_ptr<Watch> Registry::watch(const std::string& rig, std::string user,
                                       std::function<void()> wake) {
  const std::shared_ptr<LiveRig> live = obtain(rig);
  auto watch = std::make_unique<Watch>(std::shared_ptr<Feed>(live, &live->feed()), std::move(user),
                                       std::move(wake));
  // A clip that has played to nobody is behind, and the watch must open on the present.
  if (live->feed().latest()->playing() && live->tick()) frame_timer_.add(live);
  return watch;
}

std::shared_ptr<LiveRig> Registry::obtain(const std::string& rig) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto found = rigs_.find(rig); found != rigs_.end()) return found->second;
  }
  require_name(rig, "rig");
  const std::lock_guard lock(mutex_);
  if (const auto found = rigs_.find(rig); found != rigs_.end()) return found->second;

  // A name without a rig is kept only while it is in use. New users need the lock held here.
  std::erase_if(rigs_, [](const auto& entry) {
    return entry.second.use_count() == 1 && !entry.second->feed().latest()->exists();
  });
  Version absent;
  absent.name = rig;
  absent.revision = journal_.revision(rig);
  return rigs_[rig] = std::make_shared<LiveRig>(std::move(absent), archive_, solvers_,
                                                marker_quota_, options_.clock);
}

}  // namespace rigcast::state
