#include <fmt/format.h>

#include <cmath>
#include <set>

#include "client/transfer.h"
#include "common/wire/assets.h"
#include "rigcast/v1/clip_service.pb.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/integration/server/calls/server_fixture.h"

namespace rigcast::test {
namespace {

using Calls = ServerTest;

constexpr std::string_view kNodding = R"(HIERARCHY
ROOT neck
{
  OFFSET 0 0 0
  CHANNELS 3 Zrotation Xrotation Yrotation
  End Site
  {
    OFFSET 0 1 0
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0
90 0 0
)";

TEST_F(Calls, FkGivesAPointRelativeToANodeWithItsJacobian) {
  bend_elbow(0.5);
  const auto reply = CALL(ComputeFk, R"(rig: "arm" nodes: "tool" point { x: 1 } relative_to: "upper"
      joints { key: "shoulder" value { value: 9 } } with_jacobian: true with_matrix: true)");
  EXPECT_EQ(reply.revision(), 2);
  const v1::Frame& tool = reply.frames().at("tool");
  EXPECT_NEAR(tool.position().x(), 1 + 2 * std::cos(0.5), 1e-12);
  EXPECT_NEAR(tool.rotation().z(), std::sin(0.25), 1e-12);
  EXPECT_NEAR(tool.matrix(13), std::sin(0.5), 1e-12);
  ASSERT_THAT(tool.jacobian().joints(), ::testing::ElementsAre("elbow"));
  EXPECT_NEAR(tool.jacobian().values(1), 2 * std::cos(0.5), 1e-12);
}

TEST_F(Calls, ErrorsHaveTheirCodeAndNameTheCause) {
  EXPECT_STATUS(CALL(GetPose, "rig: 'arn'"), NOT_FOUND, "no rig 'arn'; did you mean 'arm'?");
  EXPECT_STATUS(CALL(GetPose, ""), INVALID_ARGUMENT, "names no rig");
  EXPECT_STATUS(CALL(ComputeFk, "rig: 'arm' nodes: 'tol'"), NOT_FOUND,
                "rig 'arm': no node 'tol'; did you mean 'tool'?");
  EXPECT_STATUS(CALL(UpdatePose, "rig: 'arm' joints { key: 'elbow' value { value: nan } }"),
                INVALID_ARGUMENT, "elbow");
  EXPECT_STATUS(CALL(UpdatePose, "rig: 'arm' expected_revision: 0"), ABORTED, "revision 1");
  EXPECT_STATUS(CALL(Undo, "rig: 'arm'"), FAILED_PRECONDITION, "nothing to undo");
  EXPECT_STATUS(CALL(LoadRig, "rig: 'arm' description {}"), ALREADY_EXISTS, "'arm'");
  EXPECT_STATUS(CALL(GetPose, "rig: 'arm' page_token: 'x'"), INVALID_ARGUMENT, "page token");
  EXPECT_STATUS(CALL(GetPose, "rig: '" + std::string(100'000, 'x') + "'"), NOT_FOUND, "no rig");
  EXPECT_EQ(CALL(GetPose, "rig: 'arm'").revision(), 1);
}

TEST_F(Calls, ALoadAsksForTheFilesItNeedsAndChangesNothingMeanwhile) {
  const std::string request =
      "rig: 'statue' description { nodes { name: 'a' shapes { mesh { file: '/models/a.obj' } } } "
      "} ";
  EXPECT_THAT(CALL(LoadRig, request).needed_files(),
              ::testing::ElementsAre("file:///models/a.obj"));
  EXPECT_EQ(CALL(ListRigs, "").rigs_size(), 1);
  const auto loaded = CALL(LoadRig, request + R"(files {
      name: "file:///models/a.obj" content: "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n" })");
  EXPECT_EQ(loaded.rig().node_count(), 1);
  EXPECT_THAT(CALL(ComputeVertices, "rig: 'statue'").positions(),
              ::testing::ElementsAre(0, 0, 0, 1, 0, 0, 0, 2, 0));
}

TEST_F(Calls, EditsApplyWhollyOrNotAtAll) {
  bend_elbow(0.5);
  const std::string add = "rig: 'arm' edits { add_node { name: 'pen' parent: 'tool' } } ";
  EXPECT_STATUS(CALL(EditRig, add + "edits { remove_node { node: 'tail' } }"), NOT_FOUND, "'tail'");
  EXPECT_EQ(CALL(DescribeRig, "rig: 'arm'").nodes_size(), 6);
  EXPECT_EQ(CALL(EditRig, add).rig().node_count(), 7);
  EXPECT_EQ(elbow(), 0.5);
}

TEST_F(Calls, APageTokenDoesNotOutliveItsStructure) {
  const std::string token = CALL(DescribeRig, "rig: 'arm' page_size: 2").next_page_token();
  const std::string second = fmt::format("rig: 'arm' page_token: '{}'", token);
  bend_elbow(0.5);
  EXPECT_EQ(CALL(DescribeRig, second).nodes(0).name(), "lower");
  CALL(EditRig, "rig: 'arm' edits { remove_node { node: 'tool' } }");
  EXPECT_STATUS(CALL(DescribeRig, second), ABORTED, "start again");
}

TEST_F(Calls, HistoryAndNamedPosesAreListedInPages) {
  bend_elbow(0.5);
  CALL(SaveNamedPose, "rig: 'arm' name: 'bent' joints: 'elbow'");
  CALL(SaveNamedPose, "rig: 'arm' name: 'again'");
  CALL(UpdatePose, "rig: 'arm' reset: true");
  EXPECT_EQ(CALL(GetPose, "rig: 'arm' named_pose: 'bent'").joints().at("elbow").value(), 0.5);

  const auto poses = CALL(ListNamedPoses, "rig: 'arm' page_size: 1 page_token: 'b'");
  EXPECT_EQ(poses.poses(0).joint_count(), 1);
  EXPECT_EQ(CALL(ListNamedPoses, "rig: 'arm' page_size: 1").next_page_token(), "bent");
  const auto history = client.call_paged<v1::ListHistoryResponse>(
      from_text<v1::ListHistoryRequest>("rig: 'arm' page_size: 2"));
  ASSERT_EQ(history.changes_size(), 5);
  EXPECT_EQ(history.changes(0).user(), "ann");
  EXPECT_EQ(history.changes(4).revision(), 1);
  EXPECT_EQ(CALL(Undo, "rig: 'arm'").change().target_revision(), 5);
  EXPECT_EQ(elbow(), 0.5);
}

TEST_F(Calls, ABvhIsAddedAsAFurtherClipToARigWithItsJoints) {
  const TempDir folder;
  client::load_rig(client, folder.write("head.bvh", kNodding));
  const auto nod = folder.write("nod.bvh", kNodding);
  const auto to = [](const std::string& rig) {
    return from_text<v1::AddClipRequest>("rig: '" + rig + "'");
  };
  EXPECT_EQ(client::add_clip(client, nod, to("head")).clip().end_time(), 0.5);
  EXPECT_STATUS(client::add_clip(client, nod, to("head")), ALREADY_EXISTS, "'nod'");
  EXPECT_STATUS(client::add_clip(client, nod, to("arm")), INVALID_ARGUMENT, "neck");
  server.restart();
  EXPECT_EQ(CALL(ListClips, "rig: 'head'").clips(1).name(), "nod");
  const auto fk = CALL(ComputeFk, "rig: 'head' clip { name: 'nod' time: 0.5 }");
  EXPECT_NEAR(fk.frames().at("neck_end").position().x(), -1, 1e-9);
}

TEST_F(Calls, AThirtyMegabyteMeshTravelsBothWaysWithDefaultSettings) {
  constexpr int kVertices = 2'000'001;
  v1::Mesh mesh;
  v1::Mesh::Primitive& primitive = *mesh.add_primitives();
  for (int i = 0; i < kVertices; ++i) {
    for (const int coordinate : {i % 1000, i / 1000, i % 3}) primitive.add_positions(coordinate);
    primitive.add_indices(i);
  }
  const std::string bytes = mesh.SerializeAsString();
  ASSERT_GT(bytes.size(), 29'900'000);
  const std::string hash = client::upload_asset(client, bytes);
  EXPECT_EQ(hash, wire::content_hash(bytes));
  server.load("big", "nodes { name: 'a' }");
  CALL(EditRig,
       "rig: 'big' edits { add_node { name: 'b' shapes { mesh { hash: '" + hash + "' } } } }");
  EXPECT_TRUE(client::download_asset(client, hash) == bytes);

  const auto page = CALL(ComputeVertices, "rig: 'big'");
  EXPECT_EQ(page.vertex_count(), kVertices);
  const auto next =
      CALL(ComputeVertices, "rig: 'big' page_size: 1 page_token: '" + page.next_page_token() + "'");
  const int first = page.positions_size() / 3;
  EXPECT_THAT(next.positions(), ::testing::ElementsAre(first % 1000, first / 1000, first % 3));
}

TEST_F(Calls, AHundredThousandNodesComeInPagesOfLessThanFourMegabytes) {
  constexpr int kNodes = 100'000;
  v1::LoadRigRequest load;
  load.set_rig("rope");
  for (int i = 0; i < kNodes; ++i) {
    v1::Node& node = *load.mutable_description()->add_nodes();
    node.set_name(fmt::format("a_link_of_the_rope_{}", i));
    if (i > 0) node.set_parent(fmt::format("a_link_of_the_rope_{}", i - 1));
    node.mutable_transform()->mutable_translation()->set_x(1);
    node.mutable_joint()->mutable_ball();
  }
  client.call<v1::LoadRigResponse>(load);

  const auto count_items = [&](auto request, auto response, auto size) {
    request.set_rig("rope");
    int items = 0;
    int pages = 0;
    do {
      client.call(request, response);
      EXPECT_LT(response.ByteSizeLong(), 4'000'000);
      items += (response.*size)();
      ++pages;
      request.set_page_token(response.next_page_token());
    } while (!request.page_token().empty());
    EXPECT_GT(pages, 1);
    return items;
  };
  EXPECT_EQ(count_items(v1::DescribeRigRequest(), v1::DescribeRigResponse(),
                        &v1::DescribeRigResponse::nodes_size),
            kNodes);
  EXPECT_EQ(count_items(v1::ComputeFkRequest(), v1::ComputeFkResponse(),
                        &v1::ComputeFkResponse::frames_size),
            kNodes);
  EXPECT_EQ(
      count_items(v1::GetPoseRequest(), v1::GetPoseResponse(), &v1::GetPoseResponse::joints_size),
      kNodes);
  EXPECT_STATUS(
      CALL(ComputeFk, "rig: 'rope' nodes: 'a_link_of_the_rope_99999' with_jacobian: true"),
      RESOURCE_EXHAUSTED, "a reply holds");

  // A change between the pieces of a pose waits until that pose is whole.
  RawWatch watch(client, "rig: 'rope' credits: 1");
  v1::WatchRigResponse piece = watch.read();
  CALL(UpdatePose, "rig: 'rope' reset: true");
  int numbers = piece.pose_size();
  while (piece.more()) {
    watch.send("credits: 1");
    piece = watch.read();
    EXPECT_EQ(piece.revision(), 1);
    EXPECT_EQ(piece.pose_offset(), numbers);
    numbers += piece.pose_size();
  }
  EXPECT_GT(piece.pose_offset(), 0);
  EXPECT_EQ(numbers, 4 * kNodes);
  watch.send("credits: 1");
  EXPECT_EQ(watch.read().revision(), 2);
}

}  // namespace
}  // namespace rigcast::test
