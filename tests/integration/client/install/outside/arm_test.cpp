// It includes every installed header, so that one which needs an internal header fails here.
#include <rigcast/client/batch.h>
#include <rigcast/client/drag.h>
#include <rigcast/client/export.h>
#include <rigcast/client/transfer.h>
#include <rigcast/client/watch.h>
#include <rigcast/testing/server_test.h>

namespace {

namespace v1 = rigcast::v1;

struct Arm : rigcast::testing::ServerTest {
  Arm() : ServerTest({"examples/arm.rig"}) {}
};

TEST_F(Arm, ReachesTheShelf) {
  v1::SolveIkRequest request;
  request.set_rig("arm");
  v1::Goal& goal = *request.add_goals();
  goal.set_node("tool");
  goal.mutable_pose()->mutable_position()->set_x(0.4);
  goal.mutable_pose()->mutable_position()->set_z(0.3);
  EXPECT_EQ(client().call<v1::SolveIkResponse>(request).outcome(), v1::OUTCOME_REACHED);
}

using EmptyServer = rigcast::testing::ServerTest;

TEST_F(EmptyServer, LoadsAndExportsAFile) {
  EXPECT_EQ(rigcast::client::load_rig(client(), EXAMPLES "/hand.rig").rig().name(), "hand");
  v1::ExportRigRequest request;
  request.set_rig("hand");
  rigcast::client::export_rig(client(), "hand.glb", request);
  EXPECT_GT(std::filesystem::file_size("hand.glb"), 0U);

  request.set_rig("arm");
  EXPECT_THROW(rigcast::client::export_rig(client(), "arm.glb", request),
               rigcast::client::RpcError);
}

}  // namespace
