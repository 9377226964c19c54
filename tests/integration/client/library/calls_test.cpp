#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <future>
#include <map>
#include <mutex>

#include "client/batch.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/rig_service.pb.h"
#include "tests/integration/client/library/fixture.h"

namespace rigcast::test {
namespace {

// Loses its first two answers, and notes what each attempt carried.
class FlakyService : public v1::PoseService::Service {
 public:
  grpc::Status UpdatePose(grpc::ServerContext* context, const v1::UpdatePoseRequest* request,
                          v1::UpdatePoseResponse* /*response*/) override {
    const std::lock_guard lock(mutex);
    request_ids.push_back(request->request_id());
    for (const auto& [key, value] : context->client_metadata()) {
      metadata[{key.begin(), key.end()}] = {value.begin(), value.end()};
    }
    return request_ids.size() < 3 ? grpc::Status(grpc::UNAVAILABLE, "lost") : grpc::Status::OK;
  }

  std::mutex mutex;
  std::vector<std::string> request_ids;
  std::map<std::string, std::string> metadata;
};

TEST(ClientCalls, ARetryRepeatsItsRequestIdAndCredentials) {
  FlakyService service;
  const ReservedPort port;
  const auto flaky = grpc::ServerBuilder()
                         .AddListeningPort(port.address(), grpc::InsecureServerCredentials())
                         .RegisterService(&service)
                         .BuildAndStart();
  const client::Client connection(
      {.server = port.address(), .token = "t0ken", .user = "zoë", .retry_for = kPatience});
  connection.call<v1::UpdatePoseResponse>(v1::UpdatePoseRequest());
  connection.call<v1::UpdatePoseResponse>(v1::UpdatePoseRequest());

  const std::string first = service.request_ids.at(0);
  EXPECT_NE(first, "");
  EXPECT_THAT(service.request_ids,
              ::testing::ElementsAre(first, first, first, ::testing::Ne(first)));
  EXPECT_EQ(service.metadata["authorization"], "Bearer t0ken");
  EXPECT_EQ(service.metadata["rigcast-user-bin"], "zoë");
}

TEST(ClientCalls, AServerThatNeverAnsweredIsNotWaitedFor) {
  const ReservedPort port;
  const client::Client connection({.server = port.address(), .retry_for = std::chrono::hours(1)});
  EXPECT_THAT([&] { connection.call<v1::ListRigsResponse>(v1::ListRigsRequest()); },
              fails_with(grpc::UNAVAILABLE, "start one with 'rigcast-server'"));
}

TEST(ClientCalls, BadOptionsAreRefusedBeforeConnecting) {
  const ReservedPort port;
  const TempDir folder;
  const auto connecting = [](const client::ConnectOptions& options) {
    return [options] { const client::Client unused(options); };
  };
  EXPECT_THAT(connecting({.server = "127.0.0.1"}), fails_with(grpc::INVALID_ARGUMENT, "HOST:PORT"));
  EXPECT_THAT(connecting({.server = port.address(), .token = "pasted\n"}),
              fails_with(grpc::INVALID_ARGUMENT, "token"));
  EXPECT_THAT(connecting({.server = port.address(), .ca_file = folder.path() / "absent.pem"}),
              fails_with(grpc::INVALID_ARGUMENT, "absent.pem"));
}

TEST_F(ClientLibrary, AnErrorCarriesTheServersCodeAndMessage) {
  v1::GetPoseRequest request;
  request.set_rig("leg");
  EXPECT_THAT([&] { connection.call<v1::GetPoseResponse>(request); },
              fails_with(grpc::NOT_FOUND, "'leg'"));
  EXPECT_THROW(connection.call<v1::ListRigsResponse>(request), std::logic_error);
}

TEST_F(ClientLibrary, ACallOutlastsARestartAndAppliesOnce) {
  const std::uint64_t before = set_elbow(0.5);
  server.kill();
  auto revision = std::async(std::launch::async, [&] { return set_elbow(1); });
  server.restart();
  EXPECT_EQ(revision.get(), before + 1);
}

TEST_F(ClientLibrary, AWaitingCallEndsWhenStoppedOrOutOfTime) {
  set_elbow(0.5);
  server.kill();
  const auto listing = [&](const client::CallOptions& options) {
    return [&, options] { connection.call<v1::ListRigsResponse>(v1::ListRigsRequest(), options); };
  };
  EXPECT_THAT(listing({.timeout = std::chrono::milliseconds(50)}),
              fails_with(grpc::DEADLINE_EXCEEDED, ""));
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(listing({.stop = stop.get_token()}), fails_with(grpc::CANCELLED, ""));
}

TEST_F(ClientLibrary, PagesMergeIntoTheWholeAnswer) {
  v1::DescribeRigRequest request;
  request.set_rig("arm");
  const auto whole = connection.call<v1::DescribeRigResponse>(request);
  request.set_page_size(2);
  ASSERT_EQ(connection.call<v1::DescribeRigResponse>(request).nodes_size(), 2);
  EXPECT_EQ(connection.call_paged<v1::DescribeRigResponse>(request).DebugString(),
            whole.DebugString());
}

TEST_F(ClientLibrary, ABatchWhoseReplyPassesTheMessageLimitIsSplit) {
  constexpr int kRows = 20'000;  // 6.7 MB of frames.
  v1::BatchComputeFkRequest request;
  request.set_rig("arm");
  request.add_joint_names("lift");
  for (int row = 0; row < kRows; ++row) request.add_values(row);
  std::vector<double> heights;
  client::compute_fk_batch(connection, request, kRows, [&](const auto& piece) {
    const int width = 7 * piece.nodes_size();
    for (int z = width - 5; z < piece.frames_size(); z += width) heights.push_back(piece.frames(z));
  });
  EXPECT_TRUE(std::ranges::equal(heights, request.values()));
}

}  // namespace
}  // namespace rigcast::test
