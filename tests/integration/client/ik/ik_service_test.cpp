#include "rigcast/v1/ik_service.pb.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <future>
#include <limits>
#include <stop_token>
#include <string>
#include <vector>

#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"
#include "tests/integration/client/background_work.h"

namespace rigcast::test {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

template <class Message>
Message from_text(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

constexpr const char* kToolProblem =
    R"(problem { rig: "arm" goals { node: "tool" pose { position {} } } })";

// Points that the tool can reach, on a spiral.
template <class Request>
Request spiral(int rows) {
  auto request = from_text<Request>(kToolProblem);
  for (int row = 0; row < rows; ++row) {
    const double share = static_cast<double>(row) / rows;
    request.add_targets((1 + 0.9 * share) * std::cos(2 * share));
    request.add_targets((1 + 0.9 * share) * std::sin(2 * share));
    request.add_targets(0);
  }
  return request;
}

double tool_miss(double shoulder, double elbow, double x, double y) {
  return std::hypot(std::cos(shoulder) + std::cos(shoulder + elbow) - x,
                    std::sin(shoulder) + std::sin(shoulder + elbow) - y);
}

class IkServiceTest : public ::testing::Test {
 protected:
  IkServiceTest() { server.load("arm", kPlanarArm); }

  template <class Response>
  void expect_refusal(const google::protobuf::Message& request, grpc::StatusCode code,
                      const std::string& text) {
    try {
      client.call<Response>(request);
      ADD_FAILURE() << "accepted, where we expected: " << text;
    } catch (const client::RpcError& error) {
      EXPECT_EQ(error.code(), code);
      EXPECT_THAT(error.what(), HasSubstr(text));
    }
  }

  Server server;
  client::Client client = server.connect();
};

TEST_F(IkServiceTest, SolvesOneGoalAndExplainsOneOutOfReach) {
  auto request = from_text<v1::SolveIkRequest>(
      R"(rig: "arm" goals { node: "tool" pose { position { x: 1 y: 1 } } }
         seed { key: "elbow" value { value: -1 } })");
  const auto near = client.call<v1::SolveIkResponse>(request);
  EXPECT_EQ(near.outcome(), v1::OUTCOME_REACHED);
  EXPECT_EQ(near.joints().size(), 2);
  EXPECT_NEAR(near.joints().at("shoulder").value(), M_PI / 2, 1e-3);
  EXPECT_NEAR(near.joints().at("elbow").value(), -M_PI / 2, 1e-3);
  EXPECT_GT(near.revision(), 0);
  EXPECT_GT(near.seconds(), 0);

  request.mutable_goals(0)->mutable_pose()->mutable_position()->set_x(7);
  const auto far = client.call<v1::SolveIkResponse>(request);
  EXPECT_EQ(far.outcome(), v1::OUTCOME_OUT_OF_REACH);
  EXPECT_NEAR(far.goals(0).position_error(), std::sqrt(50) - 2, 1e-4);
}

TEST_F(IkServiceTest, RefusesWhatIsPastALimit) {
  auto request = from_text<v1::BatchSolveIkRequest>(kToolProblem).problem();
  request.set_max_iterations(100'001);
  EXPECT_THAT([&] { client.call<v1::SolveIkResponse>(request); },
              ::testing::ThrowsMessage<client::RpcError>(HasSubstr("100000")));
  request.set_max_iterations(0);
  for (int i = 0; i < 64; ++i) *request.add_goals() = request.goals(0);
  EXPECT_THAT([&] { client.call<v1::SolveIkResponse>(request); },
              ::testing::ThrowsMessage<client::RpcError>(HasSubstr("64")));
  expect_refusal<v1::BatchSolveIkResponse>(spiral<v1::BatchSolveIkRequest>(100'001),
                                           grpc::RESOURCE_EXHAUSTED, "at most 100000");
}

TEST_F(IkServiceTest, ARowIsTheSameInALargeBatchAndAlone) {
  const auto request = spiral<v1::BatchSolveIkRequest>(10'000);
  const auto all = client.call<v1::BatchSolveIkResponse>(request);
  ASSERT_THAT(all.joint_names(), ElementsAre("shoulder", "elbow"));
  ASSERT_EQ(all.reached_size(), 10'000);
  EXPECT_THAT(all.reached(), Each(true));
  for (int row = 0; row < 10'000; row += 499) {
    const double* target = request.targets().data() + 3 * row;
    EXPECT_NEAR(tool_miss(all.values(2 * row), all.values(2 * row + 1), target[0], target[1]),
                all.errors(2 * row), 1e-12);
    auto one = spiral<v1::BatchSolveIkRequest>(0);
    one.mutable_targets()->Add(target, target + 3);
    EXPECT_THAT(client.call<v1::BatchSolveIkResponse>(one).values(),
                ElementsAre(all.values(2 * row), all.values(2 * row + 1)));
  }
}

TEST_F(IkServiceTest, EachRowStartsFromItsOwnSeed) {
  auto request = spiral<v1::BatchSolveIkRequest>(100);
  for (int row = 0; row < 100; ++row) {
    request.add_seeds(row % 3 == 0 ? 0 : 1.5);
    request.add_seeds(row % 3 == 0 ? 1.5 : -1.5);
  }
  const auto reply = client.call<v1::BatchSolveIkResponse>(request);
  for (int row = 0; row < 100; ++row) EXPECT_EQ(reply.values(2 * row + 1) > 0, row % 3 == 0) << row;
  request.add_seeds(0);
  expect_refusal<v1::BatchSolveIkResponse>(request, grpc::INVALID_ARGUMENT, "`seeds` has 201");
}

TEST_F(IkServiceTest, NamesTheFirstBadRow) {
  auto request = spiral<v1::BatchSolveIkRequest>(3'000);
  for (const int row : {2'999, 1'400, 1'700}) request.set_targets(3 * row, std::nan(""));
  expect_refusal<v1::BatchSolveIkResponse>(request, grpc::INVALID_ARGUMENT, "row 1400");
  request.add_targets(0);
  expect_refusal<v1::BatchSolveIkResponse>(request, grpc::INVALID_ARGUMENT, "not whole rows");
}

TEST_F(IkServiceTest, ALongBatchLetsOtherCallsThroughAndStopsWhenCancelled) {
  // Hours of work: no row can be reached, and each may take the most iterations.
  auto request = spiral<v1::BatchSolveIkRequest>(50'000);
  for (int row = 0; row < 50'000; ++row) request.set_targets(3 * row + 2, 0.01);
  request.mutable_problem()->set_max_iterations(100'000);
  std::stop_source stop;
  auto batch = std::async(std::launch::async, [&] {
    client.call<v1::BatchSolveIkResponse>(request, {.stop = stop.get_token()});
  });
  EXPECT_TRUE(wait_until([&] { return has_background_work(server); }));
  EXPECT_EQ(
      client.call<v1::SolveIkResponse>(spiral<v1::BatchSolveIkRequest>(0).problem()).goals_size(),
      1);
  EXPECT_THAT(client.call<v1::BatchSolveIkResponse>(spiral<v1::BatchSolveIkRequest>(2)).reached(),
              ElementsAre(true, true));

  stop.request_stop();
  EXPECT_THROW(batch.get(), client::RpcError);
  EXPECT_TRUE(wait_until([&] { return !has_background_work(server); }));
}

TEST_F(IkServiceTest, APathSaysWhereItBreaks) {
  auto request = spiral<v1::SolveIkPathRequest>(50);
  for (const double number : {0.0, -1.5, 0.0}) request.add_targets(number);
  const auto reply = client.call<v1::SolveIkPathResponse>(request);
  EXPECT_EQ(reply.reached_size(), 51);
  EXPECT_THAT(reply.reached(), Each(true));
  EXPECT_THAT(reply.breaks(), ElementsAre(50));
  EXPECT_LT(tool_miss(reply.values(100), reply.values(101), 0, -1.5), 1e-4);
}

TEST_F(IkServiceTest, BatchFkGivesEachRowItsFrames) {
  auto request = from_text<v1::BatchComputeFkRequest>(
      R"(rig: "arm" joint_names: ["head", "shoulder"] nodes: ["tool", "head"])");
  std::vector<double> expected;
  for (int row = 0; row < 3'001; ++row) {
    const double a = 0.001 * row;
    for (const double number : {0.0, 3.0, 0.0, 4.0, a}) request.add_values(number);
    expected.insert(expected.end(), {2 * std::cos(a), 2 * std::sin(a), 0, 0, 0, std::sin(a / 2),
                                     std::cos(a / 2), 0, 0, 0, 0, 0.6, 0, 0.8});
  }
  const auto reply = client.call<v1::BatchComputeFkResponse>(request);
  EXPECT_THAT(reply.nodes(), ElementsAre("tool", "head"));
  EXPECT_THAT(reply.frames(), Pointwise(DoubleNear(1e-12), expected));

  request.set_values(5 * 2'000 + 4, std::numeric_limits<double>::infinity());
  expect_refusal<v1::BatchComputeFkResponse>(request, grpc::INVALID_ARGUMENT, "row 2000");
  request.add_joint_names("head");
  expect_refusal<v1::BatchComputeFkResponse>(request, grpc::INVALID_ARGUMENT, "named twice");
}

TEST_F(IkServiceTest, TheLargestBatchFkFitsADefaultClient) {
  auto request = from_text<v1::BatchComputeFkRequest>(R"(rig: "arm" joint_names: "elbow")");
  request.mutable_values()->Resize(20'000, 0.5);
  expect_refusal<v1::BatchComputeFkResponse>(request, grpc::RESOURCE_EXHAUSTED, "at most 11606");
  request.mutable_values()->Truncate(11'606);
  EXPECT_LT(client.call<v1::BatchComputeFkResponse>(request).ByteSizeLong(), 4'000'000);
}

}  // namespace
}  // namespace rigcast::test
