#include "server/cluster/remote/copies.h"

#include <algorithm>
#include <utility>

#include "server/cluster/peers/shared_state.h"

namespace rigcast::cluster {

std::shared_ptr<const state::Snapshot> Copies::fetch(const std::string& rig, const Peer& owner) {
  Copy copy = last_copy(rig);
  internal::FetchStateRequest request;
  request.set_rig(rig);
  request.set_epoch(copy.epoch);
  request.set_revision(copy.snapshot->revision);
  request.set_sequence(copy.snapshot->sequence);
  internal::FetchStateResponse response;
  const auto call = peers_.open(owner, "FetchState");
  call->write_last(request);
  call->read_only(response);
  if (!response.has_state()) return copy.snapshot;

  auto now = in_context(
      "rig", rig, [&] { return read_state(rig, response.state(), *copy.snapshot, structures_); });
  const std::lock_guard lock(mutex_);
  if (!now->exists()) {
    copies_.erase(rig);
    return nullptr;
  }
  // It may displace a newer one, which costs only the next fetch.
  copies_[rig] = {response.epoch(), now, uptime()};
  return now;
}

Copies::Copy Copies::last_copy(const std::string& rig) {
  const std::lock_guard lock(mutex_);
  const auto found = copies_.find(rig);
  if (found == copies_.end()) return {};
  found->second.used_at = uptime();
  return found->second;
}

bool Copies::drop_one() {
  const std::lock_guard lock(mutex_);
  if (copies_.empty()) return false;
  copies_.erase(std::ranges::min_element(copies_, {},
                                         [](const auto& entry) { return entry.second.used_at; }));
  return true;
}

void Copies::drop_unused() {
  const Uptime oldest = uptime() - std::chrono::minutes(5);
  const std::lock_guard lock(mutex_);
  std::erase_if(copies_, [&](const auto& entry) { return entry.second.used_at < oldest; });
}

}  // namespace rigcast::cluster
