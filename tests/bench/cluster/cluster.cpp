#include "tests/bench/cluster/cluster.h"

#include <utility>

#include "common/base/error.h"
#include "rigcast/v1/cluster_service.pb.h"

namespace rigcast::bench {

MeasuredCluster::MeasuredCluster(int others) {
  start_server(
      {test::source_dir() / "examples/humanoid.rig", test::source_dir() / "examples/arm.rig"});
  for (int i = 0; i < others; ++i) start_server({});
  require_same_owner();
}

void MeasuredCluster::require_same_owner() const {
  const auto reply = client::Client({.server = owner().address})
                         .call<v1::ListServersResponse>(v1::ListServersRequest());
  for (const v1::ServerInfo& server : reply.servers()) {
    if (server.answering() && std::cmp_equal(server.rig_count(), reply.rigs_size())) return;
  }
  fail(ErrorCode::kAborted, "the rigs changed their owner; run this on a quieter machine");
}

void MeasuredCluster::start_server(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--database", database_.url()});
  test::Server& server = processes_.emplace_back(std::move(arguments));
  servers_.push_back({server.address(), server.process().pid()});
}

}  // namespace rigcast::bench
