#include "server/cluster/cluster.h"

#include <optional>
#include <utility>

#include "server/cluster/remote/creation.h"
#include "server/cluster/routing/router.h"
#include "server/cluster/upkeep.h"
#include "server/logs/logs.h"

namespace rigcast::cluster {
namespace {

constexpr std::chrono::seconds kTimeToCommit{3};
constexpr std::chrono::seconds kTimeToFinish{10};

}  // namespace

struct Cluster::Parts {
  Parts(api::Backend& backend, journal::Directory& shared, const Options& options)
      : registry(backend.registry),
        directory(shared),
        membership(directory, options),
        peers(options, backend.gate.peer_secret(), membership, owners),
        routes{membership, owners, peers, Patience(membership, options)} {}

  state::Registry& registry;
  journal::Directory& directory;
  Membership membership;
  Owners owners{directory, membership};
  Peers peers;
  SharedRigs rigs{registry, directory, membership, owners, peers};
  Routes routes;
  OpenCalls calls{membership};
  const std::vector<api::Method> methods = routed_methods(routes, calls);
  std::optional<Upkeep> upkeep;
};

Cluster::Cluster(api::Backend& backend, journal::Directory& directory, const Options& options)
    : parts_(std::make_unique<Parts>(backend, directory, options)) {
  backend.routed_methods = &parts_->methods;
  backend.directory = &directory;
  backend.server_id = [this] { return parts_->membership.id(); };
}

Cluster::~Cluster() = default;

std::vector<metrics::Reading> Cluster::readings() const {
  const Parts& parts = *parts_;
  return {
      {"rigcast_cluster_lease_held", "1 while this server's lease runs.",
       [&] { return parts.membership.id() != 0 ? 1 : 0; }},
      {"rigcast_cluster_peers", "Other servers whose leases run.",
       [&] { return parts.membership.peers().size(); }},
      {"rigcast_cluster_rigs_owned", "Names that this server has claimed.",
       [&] { return parts.directory.held_names().size(); }},
      {"rigcast_cluster_relays", "Rigs of other servers that are watched here.",
       [&] { return parts.rigs.relay_count(); }},
      {"rigcast_cluster_forwarded_total", "Calls and streams passed on to a rig's owner.",
       [&] { return parts.routes.forwarded_calls.load(); }},
  };
}

Cluster::Tenure::Tenure(Cluster& cluster, const std::string& address,
                        std::function<void(bool)> on_health)
    : cluster_(cluster), on_health_(std::move(on_health)) {
  Parts& parts = *cluster_.parts_;
  parts.membership.join(address);
  parts.upkeep.emplace(Upkeep::Parts{parts.registry, parts.directory, parts.membership,
                                     parts.owners, parts.peers, parts.rigs, parts.calls},
                       [this] { report_health(); });
  logs::info("joined", {{"id", parts.membership.id()},
                        {"advertise", address},
                        {"peers", parts.membership.peers().size()}});
}

void Cluster::Tenure::set_ready(bool ready) {
  {
    const std::lock_guard lock(health_mutex_);
    is_ready_ = ready;
  }
  report_health();
}

void Cluster::Tenure::report_health() {
  const std::lock_guard lock(health_mutex_);
  on_health_(is_ready_ && cluster_.parts_->membership.id() != 0);
}

void Cluster::Tenure::create(const std::string& rig, const std::function<void()>& load) const {
  Parts& parts = *cluster_.parts_;
  create_rig_here(parts.owners, parts.peers, rig, load, parts.routes.patience.limit());
}

Cluster::Tenure::~Tenure() {
  Parts& parts = *cluster_.parts_;
  parts.upkeep.reset();
  set_ready(false);
  parts.calls.end_sessions();
  parts.calls.await(OpenCalls::Kind::kWriter, kTimeToCommit);
  parts.membership.refresh();
  // With nobody to take the rigs, the calls under way still need them.
  if (!parts.membership.peers().empty()) parts.membership.leave();
  parts.calls.await(OpenCalls::Kind::kCall, kTimeToFinish);
}

}  // namespace rigcast::cluster
