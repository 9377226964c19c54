#include "server/cluster/remote/creation.h"

#include <random>
#include <thread>

#include "rigcast/internal/peer.pb.h"

namespace rigcast::cluster {
namespace {

// False if the name has a rig.
bool ask_to_vacate(Peers& peers, const Peer& holder, const std::string& rig) {
  internal::VacateNameRequest request;
  request.set_rig(rig);
  internal::VacateNameResponse response;
  const auto call = peers.open(holder, "VacateName");
  call->write_last(request);
  call->read_only(response);
  return !response.has_a_rig();
}

}  // namespace

void create_rig_here(Owners& owners, Peers& peers, const std::string& rig,
                     const std::function<void()>& load, std::chrono::milliseconds limit) {
  const Uptime give_up_at = uptime() + limit;
  std::random_device random;
  while (true) {
    try {
      const std::optional<Peer> holder = owners.locate(rig).peer;
      if (holder && !ask_to_vacate(peers, *holder, rig)) return;
      if (holder) owners.doubt(holder->id);
      return load();
    } catch (const std::runtime_error& error) {
      const api::StatusCode code = api::status_of(error, "loading").code;
      if (code == api::StatusCode::kAlreadyExists) return;
      if (code != api::StatusCode::kUnavailable || uptime() > give_up_at) throw;
    }
    // Servers that start together with one file would otherwise take the name from each other.
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 200));
  }
}

}  // namespace rigcast::cluster
