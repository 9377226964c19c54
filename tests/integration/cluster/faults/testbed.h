#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "tests/harness/history/writer.h"
#include "tests/harness/postgres.h"
#include "tests/harness/proxy.h"
#include "tests/harness/server.h"

namespace rigcast::test {

inline constexpr const char* kCountersRig = "counters";

// A server whose every connection to the databases, and from the other servers, can be broken.
struct Machine {
  Machine(const Postgres& first, const Postgres& second, std::vector<std::string> flags);

  std::array<Proxy, 2> to_databases;
  Proxy from_peers;
  Server server;
};

// Three servers, a primary and a standby. The first server has loaded kCountersRig.
class Testbed {
 public:
  static constexpr std::size_t kMachines = 3;

  explicit Testbed(Postgres::Standby kind, const std::vector<std::string>& flags = {});

  [[nodiscard]] Machine& machine(std::size_t index) { return *machines_.at(index); }
  [[nodiscard]] Postgres& primary() { return *primary_; }
  [[nodiscard]] Postgres& standby() { return *standby_; }

  // The old primary, which must be down, is then standby().
  void promote_standby();

  // One for each machine. They never try a call again by themselves.
  [[nodiscard]] std::vector<client::Client> connect(const std::string& user) const;

  // These two wait until all three servers have a lease, and one of them the rig.
  [[nodiscard]] std::size_t owner() const;
  [[nodiscard]] std::vector<std::uint64_t> lease_ids() const;

 private:
  std::unique_ptr<Postgres> primary_;
  std::unique_ptr<Postgres> standby_;
  std::vector<std::unique_ptr<Machine>> machines_;
};

// Whether a client should send the call again, since it may or may not have been served.
bool leaves_outcome_open(const client::RpcError& error);

// Sends a call to one of the servers by chance, and again to another for as long as its outcome is
// open. Each attempt waits for `timeout`.
CounterWriter::Send through_any_of(std::vector<client::Client> servers, unsigned seed,
                                   std::chrono::milliseconds timeout);

}  // namespace rigcast::test
