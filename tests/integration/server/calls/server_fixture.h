#pragma once

#include <string>
#include <vector>

#include "tests/harness/calls.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

namespace rigcast::test {

// A real server, with kPlanarArm loaded as "arm" at revision 1, and a connection for "ann".
class ServerTest : public ::testing::Test {
 protected:
  explicit ServerTest(std::vector<std::string> arguments = {}) : server(std::move(arguments)) {
    server.load("arm", kPlanarArm);
  }

  [[nodiscard]] client::Client connect_as(const std::string& user) const {
    client::ConnectOptions options;
    options.user = user;
    return server.connect(options);
  }

  std::uint64_t bend_elbow(double angle_rad) {
    v1::UpdatePoseRequest request;
    request.set_rig("arm");
    (*request.mutable_joints())["elbow"].set_value(angle_rad);
    return client.call<v1::UpdatePoseResponse>(request).revision();
  }

  double elbow() { return CALL(GetPose, "rig: 'arm'").joints().at("elbow").value(); }

  Server server;
  client::Client client = connect_as("ann");
};

}  // namespace rigcast::test
