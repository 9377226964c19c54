#include "tests/integration/cluster/faults/testbed.h"

#include <stdexcept>
#include <thread>
#include <utility>

#include "rigcast/v1/cluster_service.pb.h"

namespace rigcast::test {
namespace {

std::vector<std::string> with_routes(std::vector<std::string> flags,
                                     const std::array<Proxy, 2>& to_databases,
                                     const Proxy& from_peers) {
  flags.insert(
      flags.end(),
      {"--database", Postgres::url_of({to_databases[0].address(), to_databases[1].address()}),
       "--advertise", from_peers.address()});
  return flags;
}

v1::ListServersResponse list_when_whole(const client::Client& client) {
  v1::ListServersResponse listed;
  const auto is_whole = [&] {
    try {
      // A rig has no owner until it is asked for.
      read_counters(client, kCountersRig);
      listed = client.call<v1::ListServersResponse>(v1::ListServersRequest());
    } catch (const client::RpcError& error) {
      if (!leaves_outcome_open(error)) throw;
      return false;
    }
    return listed.servers_size() == Testbed::kMachines && listed.rigs(0).has_server_id();
  };
  if (!wait_until(is_whole)) throw std::runtime_error("no recovery from " + listed.DebugString());
  return listed;
}

}  // namespace

Machine::Machine(const Postgres& first, const Postgres& second, std::vector<std::string> flags)
    : to_databases{Proxy(first.address()), Proxy(second.address())},
      server(with_routes(std::move(flags), to_databases, from_peers)) {
  from_peers.set_target(server.address());
}

Testbed::Testbed(Postgres::Standby kind, const std::vector<std::string>& flags)
    : primary_(std::make_unique<Postgres>()),
      standby_(std::make_unique<Postgres>(*primary_, kind)),
      machines_(kMachines) {
  for (auto& machine : machines_) machine = std::make_unique<Machine>(*primary_, *standby_, flags);
  machines_[0]->server.load(kCountersRig, counters_rig());
}

void Testbed::promote_standby() {
  standby_->promote();
  std::swap(primary_, standby_);
}

std::vector<client::Client> Testbed::connect(const std::string& user) const {
  std::vector<client::Client> clients;
  clients.reserve(kMachines);
  for (const auto& machine : machines_) {
    clients.push_back(machine->server.connect({.user = user, .retry_for = {}}));
  }
  return clients;
}

std::size_t Testbed::owner() const {
  const v1::ListServersResponse listed = list_when_whole(machines_[0]->server.connect());
  for (const v1::ServerInfo& server : listed.servers()) {
    for (std::size_t index = 0; index < kMachines; ++index) {
      if (server.id() == listed.rigs(0).server_id() &&
          server.address() == machines_[index]->from_peers.address()) {
        return index;
      }
    }
  }
  throw std::runtime_error("the owner is none of the servers in " + listed.DebugString());
}

std::vector<std::uint64_t> Testbed::lease_ids() const {
  const v1::ListServersResponse listed = list_when_whole(machines_[0]->server.connect());
  std::vector<std::uint64_t> ids(kMachines);
  std::ranges::transform(listed.servers(), ids.begin(), &v1::ServerInfo::id);
  return ids;
}

bool leaves_outcome_open(const client::RpcError& error) {
  return error.code() == grpc::UNAVAILABLE || error.code() == grpc::DEADLINE_EXCEEDED;
}

CounterWriter::Send through_any_of(std::vector<client::Client> servers, unsigned seed,
                                   std::chrono::milliseconds timeout) {
  return [servers = std::move(servers), random = std::mt19937(seed), timeout](
             const auto& request, auto& response) mutable {
    const auto give_up_at = std::chrono::steady_clock::now() + kPatience;
    while (true) {
      try {
        return servers[random() % servers.size()].call(request, response, {.timeout = timeout});
      } catch (const client::RpcError& error) {
        if (!leaves_outcome_open(error) || std::chrono::steady_clock::now() > give_up_at) throw;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  };
}

}  // namespace rigcast::test
