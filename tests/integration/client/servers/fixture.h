#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "tests/integration/client/library/fixture.h"

namespace rigcast::test {

// Three servers that each hold kPlanarArm as "arm". They share nothing, so a change shows which of
// them took it, and a reply's `rig_id` which of them gave it.
class ListedServers : public ::testing::Test {
 protected:
  ListedServers() {
    for (const Server& server : servers) server.load("arm", kPlanarArm);
  }

  Server& current() {
    return *std::ranges::find(servers, connection.current_server(), &Server::address);
  }

  std::array<Server, 3> servers;
  const std::string list =
      fmt::format("{},{},{}", servers[0].address(), servers[1].address(), servers[2].address());
  const client::Client connection{{.server = list, .retry_for = kPatience}};
};

inline v1::UpdatePoseRequest bending_elbow(double angle_rad) {
  v1::UpdatePoseRequest request;
  request.set_rig("arm");
  (*request.mutable_joints())["elbow"].set_value(angle_rad);
  return request;
}

inline v1::GetPoseResponse arm_pose(const client::Client& client,
                                    const client::CallOptions& options = {}) {
  v1::GetPoseRequest request;
  request.set_rig("arm");
  return client.call<v1::GetPoseResponse>(request, options);
}

inline double elbow_at(const Server& server) {
  return arm_pose(server.connect()).joints().at("elbow").value();
}

}  // namespace rigcast::test
