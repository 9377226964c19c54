#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/cluster/remote/copies.h"
#include "server/cluster/remote/relay.h"
#include "server/live/registry.h"

namespace rigcast::cluster {

// Lets a registry share its store, for as long as this lives.
class SharedRigs final : public state::Ownership {
 public:
  SharedRigs(state::Registry& registry, journal::Directory& directory, const Membership& membership,
             Owners& owners, Peers& peers);
  ~SharedRigs() override;
  SharedRigs(const SharedRigs&) = delete;
  SharedRigs& operator=(const SharedRigs&) = delete;

  [[nodiscard]] journal::Epoch held_epoch(const std::string& rig) const override;
  journal::Epoch require(const std::string& rig) override;
  std::optional<std::shared_ptr<const state::Snapshot>> copy_of(const std::string& rig) override;
  std::unique_ptr<state::Watch> relay(const std::string& rig, const std::string& user,
                                      std::function<void()> wake) override;
  std::vector<v1::RigInfo> list() override;
  bool drop_copy() override { return copies_.drop_one(); }

  // Frees the relays that have ended, and the copies that nobody has used lately.
  void tidy();
  [[nodiscard]] std::size_t relay_count() const;

 private:
  std::pair<std::shared_ptr<Relay>, std::uint64_t> join_relay(const std::string& rig,
                                                              const Peer& owner,
                                                              const std::string& user);

  state::Registry& registry_;
  journal::Directory& directory_;
  const Membership& membership_;
  Owners& owners_;
  Peers& peers_;
  Copies copies_{peers_, registry_.structures()};
  mutable std::mutex relays_mutex_;
  std::multimap<std::string, std::shared_ptr<Relay>> relays_;
};

}  // namespace rigcast::cluster
