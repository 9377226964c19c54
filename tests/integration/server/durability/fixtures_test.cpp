// tests/fixtures/README.md says how these files were made.

#include <gmock/gmock.h>

#include <cmath>

#include "client/transfer.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/harness/history/counters.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

template <class Request>
Request about_sampler() {
  Request request;
  request.set_rig("sampler");
  return request;
}

class Release01 : public ::testing::Test {
 protected:
  void open_data_folder() {
    server.kill();
    std::filesystem::remove_all(server.data_dir());
    std::filesystem::copy(fixtures / "data", server.data_dir());
    server.restart();
  }

  void expect_position(const std::string& node, const std::vector<double>& expected) {
    const v1::Vector3 at = client.call<v1::ComputeFkResponse>(fk).frames().at(node).position();
    EXPECT_THAT((std::vector{at.x(), at.y(), at.z()}), Pointwise(DoubleNear(1e-12), expected))
        << node;
  }

  // What sampler.rig says, whatever the pose.
  void expect_whole_rig() {
    const v1::RigInfo info =
        client.call<v1::DescribeRigResponse>(about_sampler<v1::DescribeRigRequest>()).rig();
    EXPECT_EQ(info.node_count(), 15);
    EXPECT_EQ(info.pose_size(), 31);
    fk.mutable_clip()->set_name("hop");
    fk.mutable_clip()->set_time(1);
    expect_position("puppet", {2, 0, 0.5});
    expect_position("right/knuckle", {2, -0.1, 1.25});
    expect_position("weight", {-0.375, 0, 1.25});

    v1::Rig rig;
    ASSERT_TRUE(rig.ParseFromString(client::download_asset(client, info.structure_hash())));
    EXPECT_EQ(rig.materials(0).color().a(), 0.5);
    EXPECT_EQ(client::download_asset(client, rig.materials(1).texture().hash()),
              read_file(fixtures / "checker.png"));
    v1::Mesh mesh;
    ASSERT_TRUE(
        mesh.ParseFromString(client::download_asset(client, rig.nodes(3).shapes(0).mesh().hash())));
    EXPECT_THAT(mesh.primitives(0).positions(), ElementsAre(0, 0, 0, 0.5, 0, 0, 0, 0.25, 0));
  }

  double value_of(const std::string& joint) {
    return read_counters(client, "sampler").values.at(joint);
  }

  const std::filesystem::path fixtures = source_dir() / "tests/fixtures/0.1";
  Server server;
  const client::Client client = server.connect();
  v1::ComputeFkRequest fk = about_sampler<v1::ComputeFkRequest>();
};

TEST_F(Release01, RigFileOpensWhole) {
  EXPECT_THAT(client::load_rig(client, fixtures / "sampler.rig").warnings(), ElementsAre());
  expect_whole_rig();
}

TEST_F(Release01, DataFolderKeepsItsRigsAssetsAndPose) {
  open_data_folder();
  EXPECT_EQ(client.call<v1::ListRigsResponse>(v1::ListRigsRequest()).rigs_size(), 1);
  expect_position("tip", {2 * std::cos(1), 2 * std::sin(1), 1.5});
  expect_whole_rig();
  server.load("gone", counters_rig());
  EXPECT_EQ(read_counters(client, "gone").revision, 3);
}

TEST_F(Release01, DataFolderKeepsItsPinAndNamedPose) {
  open_data_folder();
  const auto pins = client.call<v1::ListPinsResponse>(about_sampler<v1::ListPinsRequest>());
  ASSERT_EQ(pins.pins_size(), 1);
  EXPECT_EQ(pins.pins(0).goal().node(), "tip");
  EXPECT_EQ(pins.pins(0).goal().pose().position().z(), 1.75);
  ASSERT_EQ(server.cli({"pose", "apply", "sampler", "raised"}).status, 0);
  EXPECT_EQ(value_of("lift"), 0.75);
}

TEST_F(Release01, DataFolderKeepsAHistoryThatStillWorks) {
  open_data_folder();
  const auto history =
      client.call<v1::ListHistoryResponse>(about_sampler<v1::ListHistoryRequest>());
  std::vector<std::string> users;
  for (const v1::Change& change : history.changes()) users.push_back(change.user());
  EXPECT_THAT(users, ElementsAre("first", "second", "second", "second", "first", "first", "first"));

  ASSERT_EQ(server.cli({"redo", "sampler", "--user", "second"}).status, 0);
  EXPECT_EQ(value_of("spin"), 7);
  ASSERT_EQ(server.cli({"undo", "sampler", "--user", "first"}).status, 0);
  EXPECT_EQ(value_of("lift"), 0.75);
  ASSERT_EQ(server.cli({"revert", "sampler", "1"}).status, 0);
  EXPECT_EQ(value_of("lift"), 0.25);
  EXPECT_EQ(value_of("slew"), 0);
}

TEST(Format2, OpensWholeWithItsPatches) {
  Server server;
  server.kill();
  std::filesystem::remove_all(server.data_dir());
  std::filesystem::copy(source_dir() / "tests/fixtures/format-2", server.data_dir());
  server.restart();
  EXPECT_THAT(server.cli({"verify"}).out, ::testing::StartsWith("sound: 1 rig, 10 revisions"));
  EXPECT_EQ(read_counters(server.connect(), "sampler").values.at("lift"), 0.625);
  const auto keys = [&] { return server.cli({"key", "list", "sampler", "hop"}).out; };
  EXPECT_THAT(keys(), ::testing::HasSubstr("7.5"));
  ASSERT_EQ(server.cli({"undo", "sampler", "--user", "third"}).status, 0);
  EXPECT_THAT(keys(), ::testing::AllOf(::testing::HasSubstr("6.5"),
                                       ::testing::Not(::testing::HasSubstr("7.5"))));
}

}  // namespace
}  // namespace rigcast::test
