#include "server/cluster/remote/listing.h"

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "rigcast/internal/peer.pb.h"

namespace rigcast::cluster {
namespace {

using InfoByOwner = std::map<std::pair<journal::ServerId, std::string>, v1::RigInfo>;

InfoByOwner ask_owners(const Membership& membership, Peers& peers, state::Registry& registry) {
  InfoByOwner known;
  for (const v1::RigInfo& rig : registry.loaded().known())
    known[{membership.id(), rig.name()}] = rig;
  std::mutex mutex;
  peers.ask_all("DescribeOwned", internal::DescribeOwnedRequest(),
                [&](const Peer& peer, PeerCall& call) {
                  internal::DescribeOwnedResponse response;
                  call.read_only(response);
                  const std::lock_guard lock(mutex);
                  for (const v1::RigInfo& rig : response.rigs()) known[{peer.id, rig.name()}] = rig;
                });
  return known;
}

v1::RigInfo stored_info(const journal::Listing& listing, state::Registry& registry) {
  v1::RigInfo info;
  const bool has_summary = !listing.summary.empty() && info.ParseFromString(listing.summary);
  info.set_name(listing.rig);
  info.set_revision(listing.revision);
  info.set_sequence(listing.revision);
  if (has_summary) return info;
  // It was last changed in format 1 of a data folder, or its summary is damaged.
  try {
    if (const auto now = registry.find(listing.rig)) return state::describe(*now);
  } catch (const std::runtime_error& error) {
    if (api::status_of(error, "").code == api::StatusCode::kDataLoss) info.set_damage(error.what());
  }
  return info;
}

}  // namespace

std::vector<v1::RigInfo> list_all_rigs(journal::Directory& directory, const Membership& membership,
                                       Peers& peers, state::Registry& registry) {
  const std::vector<journal::Listing> listings = directory.listings();
  const InfoByOwner known = ask_owners(membership, peers, registry);
  std::vector<v1::RigInfo> all;
  for (const journal::Listing& listing : listings) {
    const auto found = known.find({listing.owner, listing.rig});
    if (found == known.end() || found->second.revision() < listing.revision) {
      all.push_back(stored_info(listing, registry));
    } else if (!found->second.structure_hash().empty() || !found->second.damage().empty()) {
      all.push_back(found->second);  // Otherwise it has been deleted since.
    }
  }
  return all;
}

}  // namespace rigcast::cluster
