#include <grpcpp/client_context.h>

#include <future>

#include "client/transfer.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "tests/integration/cluster/faults/faults.h"

namespace rigcast::test {
namespace {

TEST(ClusterFaults, AChangeWhoseReplyIsLostAfterItsCommitAppliesOnce) {
  Testbed testbed(Postgres::Standby::kSynchronous);
  const std::vector<client::Client> servers = testbed.connect("ann");
  Machine& owner = testbed.machine(0);
  // Through the owner and through another, with no request id of the client's own.
  for (const int through : {0, 1}) {
    const double value = 1234.5678 + through;
    lose_reply_to_change(owner, value);
    const auto context = servers[through].new_context();
    v1::UpdatePoseResponse response;
    const grpc::Status status =
        v1::PoseService::Stub(servers[through].channel())
            .UpdatePose(context.get(), set_counters(kCountersRig, {{"a", value}}), &response);
    ASSERT_TRUE(status.ok()) << status.error_message();
    EXPECT_EQ(lost_replies(owner), 1 + through);
    EXPECT_EQ(response.revision(), 2 + through);
    const CountersAt state = read_counters(servers[2], kCountersRig);
    EXPECT_EQ(state.revision, 2 + through);
    EXPECT_EQ(state.values.at("a"), value);
  }
}

TEST(ClusterFaults, TheLargestUploadCostsNoServerItsLease) {
  constexpr std::size_t kBytes = std::size_t{256} << 20;
  Testbed testbed(Postgres::Standby::kSynchronous);
  const std::vector<std::uint64_t> leases = testbed.lease_ids();
  const std::vector<client::Client> servers = testbed.connect("ann");
  auto upload = std::async(std::launch::async, [&] {
    return client::upload_asset(servers[0], std::string(kBytes, 'x'));
  });
  std::uint64_t revision = 1;
  while (upload.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    ++revision;
    ASSERT_EQ(submit(servers[1], set_counters(kCountersRig, {{"a", revision}})), revision);
  }
  EXPECT_EQ(upload.get().size(), 64);
  EXPECT_EQ(testbed.lease_ids(), leases);
  EXPECT_EQ(testbed.primary().sql("SELECT sum(length(bytes)) > 256 << 20 FROM rigcast.chunks"),
            "t");
}

}  // namespace
}  // namespace rigcast::test
