#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>

#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

namespace rigcast::test {

using ::testing::HasSubstr;

// Matches a callable that throws RpcError.
inline auto fails_with(grpc::StatusCode code, const std::string& text) {
  return ::testing::Throws<client::RpcError>(
      ::testing::AllOf(::testing::Property(&client::RpcError::code, code),
                       ::testing::Property(&client::RpcError::what, HasSubstr(text))));
}

// A server that holds kPlanarArm as "arm".
class ClientLibrary : public ::testing::Test {
 protected:
  ClientLibrary() { server.load("arm", kPlanarArm); }

  // Returns the revision.
  std::uint64_t set_elbow(double angle_rad) const {
    v1::UpdatePoseRequest request;
    request.set_rig("arm");
    (*request.mutable_joints())["elbow"].set_value(angle_rad);
    return connection.call<v1::UpdatePoseResponse>(request).revision();
  }

  [[nodiscard]] v1::GetPoseResponse pose() const {
    v1::GetPoseRequest request;
    request.set_rig("arm");
    return connection.call<v1::GetPoseResponse>(request);
  }

  Server server;
  client::Client connection = server.connect();
};

}  // namespace rigcast::test
