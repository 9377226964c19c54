#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include <numbers>
#include <string>
#include <vector>

#include "rigcast/v1/kinematics_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

namespace rigcast::test {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

inline constexpr double kPi = std::numbers::pi;

template <class Message>
Message from_json(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(text, &message).ok()) << text;
  return message;
}

// A server that holds kPlanarArm as "arm".
class Cli : public ::testing::Test {
 protected:
  Cli() { server.load("arm", kPlanarArm); }

  // The standard output of a command that ends with `status`.
  std::string out(const Words& words, std::string_view input = "", int status = 0) const {
    const Finished finished = server.cli(words, input);
    EXPECT_EQ(finished.status, status) << ::testing::PrintToString(words) << finished.err;
    return finished.out;
  }

  // The standard error of a command that fails and prints no result.
  std::string failure(const Words& words, std::string_view input = "") const {
    const Finished finished = server.cli(words, input);
    EXPECT_EQ(finished.status, 1) << ::testing::PrintToString(words);
    EXPECT_EQ(finished.out, "");
    return finished.err;
  }

  template <class Message>
  Message json(Words words, std::string_view input = "", int status = 0) const {
    words.emplace_back("--json");
    return from_json<Message>(out(words, input, status));
  }

  [[nodiscard]] v1::GetPoseResponse pose() const {
    v1::GetPoseRequest request;
    request.set_rig("arm");
    return server.connect().call<v1::GetPoseResponse>(request);
  }

  [[nodiscard]] double value(const std::string& joint) const {
    return pose().joints().at(joint).value();
  }

  [[nodiscard]] std::vector<double> position(const std::string& node) const {
    v1::ComputeFkRequest request;
    request.set_rig("arm");
    const v1::Vector3 at =
        server.connect().call<v1::ComputeFkResponse>(request).frames().at(node).position();
    return {at.x(), at.y(), at.z()};
  }

  Server server;
  TempDir folder;
};

inline auto is_near(double x, double y, double z) {
  return ::testing::Pointwise(::testing::DoubleNear(1e-4), std::vector{x, y, z});
}

}  // namespace rigcast::test
