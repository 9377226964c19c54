#include <algorithm>
#include <vector>

#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"

namespace rigcast::api {
namespace {

struct Topology {
  journal::ServerId own_id = 0;
  std::vector<journal::Member> servers;
  std::vector<journal::Listing> rigs;
};

Topology read_topology(const Backend& backend) {
  if (backend.directory != nullptr)
    return {backend.server_id(), backend.directory->members(), backend.directory->listings()};
  Topology alone{.servers = {{.address = "", .release = RIGCAST_VERSION}}, .rigs = {}};
  for (const v1::RigInfo& rig : backend.registry.list()) alone.rigs.emplace_back().rig = rig.name();
  return alone;
}

void write_servers(const Backend& backend, const Topology& topology,
                   v1::ListServersResponse& response) {
  for (const journal::Member& member : topology.servers) {
    v1::ServerInfo& server = *response.add_servers();
    server.set_id(member.id);
    server.set_address(member.address);
    server.set_server_version(member.release);
    if (member.id != 0) *server.mutable_join_time() = state::to_timestamp(member.joined_at);
    server.set_rig_count(std::ranges::count(topology.rigs, member.id, &journal::Listing::owner));
    server.set_answering(member.id == topology.own_id);
  }
  if (backend.directory == nullptr) return;
  const journal::Replication replication = backend.directory->replication();
  response.mutable_database()->set_synchronous_standbys(replication.synchronous_standbys);
  response.mutable_database()->set_asynchronous_standbys(replication.other_standbys);
}

}  // namespace

void list_servers(const Call& call, const v1::ListServersRequest& request,
                  v1::ListServersResponse& response) {
  const Topology topology = read_topology(call.backend());
  if (request.page_token().empty()) write_servers(call.backend(), topology, response);
  Page page(request.page_size());
  for (const journal::Listing& listing : topology.rigs) {
    if (listing.rig < request.page_token()) continue;
    v1::RigOwner owner;
    owner.set_rig(listing.rig);
    if (std::ranges::count(topology.servers, listing.owner, &journal::Member::id) > 0)
      owner.set_server_id(listing.owner);
    if (!page.admit(owner.ByteSizeLong())) return response.set_next_page_token(listing.rig);
    *response.add_rigs() = std::move(owner);
  }
}

}  // namespace rigcast::api
