#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rigcast/v1/cluster_service.pb.h"
#include "tests/harness/calls.h"
#include "tests/harness/postgres.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

namespace rigcast::test {

// CALL through a given client.
#define CALL_AT(client, Method, text) \
  (client).call<v1::Method##Response>(from_text<v1::Method##Request>(text))

// Real servers on a private PostgreSQL. Each test starts those that it needs.
class ClusterTest : public ::testing::Test {
 protected:
  Server& add_server(std::vector<std::string> flags = {}, Environment environment = {}) {
    flags.insert(flags.begin(), {"--database", database.url()});
    return *servers.emplace_back(
        std::make_unique<Server>(std::move(flags), std::move(environment)));
  }

  // The first owns kPlanarArm, as "arm" at revision 1.
  void start_with_arm(int count, const std::vector<std::string>& flags = {}) {
    for (int i = 0; i < count; ++i) add_server(flags);
    servers[0]->load("arm", kPlanarArm);
  }

  // It never tries again, so what it sees is the server's doing.
  [[nodiscard]] client::Client at(std::size_t server, const std::string& user = "ann",
                                  const std::string& token = "") const {
    return servers.at(server)->connect({.token = token, .user = user, .retry_for = {}});
  }

  // Its address, or nothing.
  static std::string owner_of(const client::Client& client, const std::string& rig) {
    const auto listed = CALL(ListServers, "");
    for (const v1::RigOwner& owner : listed.rigs()) {
      for (const v1::ServerInfo& server : listed.servers()) {
        if (owner.rig() == rig && owner.server_id() == server.id()) return server.address();
      }
    }
    return "";
  }

  static std::uint64_t bend_elbow(const client::Client& client, double angle_rad,
                                  const std::string& request_id = "") {
    v1::UpdatePoseRequest request;
    request.set_rig("arm");
    request.set_request_id(request_id);
    (*request.mutable_joints())["elbow"].set_value(angle_rad);
    return client.call<v1::UpdatePoseResponse>(request).revision();
  }

  static double elbow(const client::Client& client) {
    return CALL(GetPose, "rig: 'arm'").joints().at("elbow").value();
  }

  // `words` are the action, the name and flags. Returns the first line that it prints.
  [[nodiscard]] std::string token_command(std::vector<std::string> words) const {
    words.insert(words.begin(), {program_path("rigcast-server"), "token"});
    words.insert(words.end(), {"--tokens", token_file});
    const Finished done = run(words);
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out.substr(0, done.out.find('\n'));
  }

  TempDir files;
  const std::string token_file = files.path() / "tokens";
  Postgres database;
  std::vector<std::unique_ptr<Server>> servers;
};

// The status of a call that may fail.
template <class Call>
grpc::StatusCode code_of(Call call) {
  try {
    call();
    return grpc::OK;
  } catch (const client::RpcError& error) {
    return error.code();
  }
}

}  // namespace rigcast::test
