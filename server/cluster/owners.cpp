#include "server/cluster/owners.h"

#include <functional>
#include <utility>

#include "common/model/limits.h"
#include "server/api/status.h"
#include "server/logs/logs.h"
#include "server/rigs/not_owner.h"

namespace rigcast::cluster {

journal::Epoch Owners::held_epoch(const std::string& rig) const {
  // In this order, a claim from a lapsed lease cannot be taken for one from the next.
  return membership_.id() != 0 ? directory_.held_epoch(rig) : 0;
}

Place Owners::locate(const std::string& rig, Unused unused) {
  if (rig.empty() || rig.size() > kMaxNameBytes) return {};
  if (std::optional<Place> place = known_place(rig)) return *std::move(place);
  const state::NameLocks::Lock claiming(claiming_, rig);
  if (std::optional<Place> place = known_place(rig)) return *std::move(place);
  return claim(rig, unused);
}

std::optional<Place> Owners::known_place(const std::string& rig) const {
  if (const journal::Epoch epoch = held_epoch(rig)) return Place{.epoch = epoch};
  const std::lock_guard lock(mutex_);
  const auto found = peers_by_rig_.find(rig);
  if (found == peers_by_rig_.end() || membership_.has_gone(found->second)) return std::nullopt;
  return Place{.peer = found->second};
}

Place Owners::claim(const std::string& rig, Unused unused) {
  membership_.require_database();
  const std::optional<journal::Owner> owner = directory_.claim(rig, unused == Unused::kClaim);
  if (!owner) return {};
  if (const journal::Epoch epoch = held_epoch(rig)) {
    logs::write(logs::Level::kDebug, "rig claimed", {{"rig", rig}, {"epoch", epoch}});
    return {.epoch = epoch};
  }
  if (owner->server == 0 && membership_.has_left()) return {.peer = heir_of(rig)};
  const Peer peer{owner->server, owner->address, uptime()};
  if (peer.id == 0 || membership_.has_gone(peer)) throw state::NotOwner(rig);
  const std::lock_guard lock(mutex_);
  return {.peer = peers_by_rig_[rig] = peer};
}

// A server that has left cannot claim, but any other does when it is asked for the rig.
Peer Owners::heir_of(const std::string& rig) const {
  const std::vector<Peer> peers = membership_.peers();
  if (peers.empty()) throw api::StatusError(api::stopping_status());
  return peers[std::hash<std::string>()(rig) % peers.size()];
}

void Owners::doubt(journal::ServerId server) {
  const std::lock_guard lock(mutex_);
  std::erase_if(peers_by_rig_, [&](const auto& entry) { return entry.second.id == server; });
}

void Owners::forget_old() {
  const Uptime oldest = uptime() - std::chrono::minutes(5);
  const std::lock_guard lock(mutex_);
  std::erase_if(peers_by_rig_, [&](const auto& entry) { return entry.second.seen_at < oldest; });
}

}  // namespace rigcast::cluster
