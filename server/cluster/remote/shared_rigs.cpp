#include "server/cluster/remote/shared_rigs.h"

#include <utility>

#include "server/cluster/remote/listing.h"

namespace rigcast::cluster {

SharedRigs::SharedRigs(state::Registry& registry, journal::Directory& directory,
                       const Membership& membership, Owners& owners, Peers& peers)
    : registry_(registry),
      directory_(directory),
      membership_(membership),
      owners_(owners),
      peers_(peers) {
  registry_.share_through(this);
}

SharedRigs::~SharedRigs() {
  relays_.clear();  // Their threads use the registry.
  registry_.share_through(nullptr);
}

journal::Epoch SharedRigs::held_epoch(const std::string& rig) const {
  return owners_.held_epoch(rig);
}

journal::Epoch SharedRigs::require(const std::string& rig) {
  const Place place = owners_.locate(rig, Owners::Unused::kClaim);
  if (place.epoch == 0) throw state::NotOwner(rig);
  return place.epoch;
}

std::optional<std::shared_ptr<const state::Snapshot>> SharedRigs::copy_of(const std::string& rig) {
  const Place place = owners_.locate(rig);
  if (place.epoch != 0) return std::nullopt;
  return place.peer ? copies_.fetch(rig, *place.peer) : nullptr;
}

std::unique_ptr<state::Watch> SharedRigs::relay(const std::string& rig, const std::string& user,
                                                std::function<void()> wake) {
  const Place place = owners_.locate(rig, Owners::Unused::kClaim);
  if (!place.peer) return nullptr;
  const auto [joined, report] = join_relay(rig, *place.peer, user);
  return joined->open_watch(user, report, std::move(wake));
}

std::pair<std::shared_ptr<Relay>, std::uint64_t> SharedRigs::join_relay(const std::string& rig,
                                                                        const Peer& owner,
                                                                        const std::string& user) {
  const std::lock_guard lock(relays_mutex_);
  for (auto [entry, end] = relays_.equal_range(rig); entry != end; ++entry) {
    if (entry->second->owner_id() != owner.id) continue;
    if (const auto report = entry->second->add_watcher(user)) return {entry->second, *report};
  }
  const auto fresh = std::make_shared<Relay>(rig, owner, peers_, registry_.structures());
  relays_.emplace(rig, fresh);
  return {fresh, fresh->add_watcher(user).value()};
}

std::vector<v1::RigInfo> SharedRigs::list() {
  return list_all_rigs(directory_, membership_, peers_, registry_);
}

void SharedRigs::tidy() {
  copies_.drop_unused();
  const std::lock_guard lock(relays_mutex_);
  std::erase_if(relays_, [](const auto& entry) { return entry.second->has_ended(); });
}

std::size_t SharedRigs::relay_count() const {
  const std::lock_guard lock(relays_mutex_);
  return relays_.size();
}

}  // namespace rigcast::cluster
