#include "client/export.h"

#include <gmock/gmock.h>

#include <Eigen/Core>
#include <filesystem>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

using testing::HasSubstr;

class Export : public testing::Test {
 protected:
  void SetUp() override {
    folder_.write("in/tip.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto model = folder_.write("in/arm.rig", std::string(kPlanarArm) + R"(
      nodes { name: "tip" parent: "tool" shapes { mesh { file: "tip.obj" } } }
      clips { name: "bend" tracks { joint: "elbow" times: [0, 2] values: [0, 2] } })");
    std::filesystem::create_directory(out(""));
    ok({"load", model});
    ok({"set", "arm", "shoulder=0.5"});
  }

  [[nodiscard]] std::string out(const std::string& name) const {
    return folder_.path() / "out" / name;
  }

  Finished ok(const std::vector<std::string>& arguments) {
    Finished finished = server_.cli(arguments);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished;
  }

  // In the current pose, or one second into a clip.
  [[nodiscard]] Eigen::Vector3d tool(const std::string& rig, const std::string& clip = "") const {
    v1::ComputeFkRequest request;
    request.set_rig(rig);
    if (!clip.empty()) {
      request.mutable_clip()->set_name(clip);
      request.mutable_clip()->set_time(1);
    }
    const v1::Vector3 at =
        server_.connect().call<v1::ComputeFkResponse>(request).frames().at("tool").position();
    return {at.x(), at.y(), at.z()};
  }

  [[nodiscard]] std::set<std::string> written() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(out(""))) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  TempDir folder_;
  Server server_;
};

TEST_F(Export, RigLoadsBackWithItsPoseAndAssets) {
  EXPECT_THAT(ok({"export", "arm", out("my bräs.RIG")}).out, HasSubstr("and 1 file in"));
  EXPECT_THAT(written(), testing::ElementsAre("my bräs.RIG", "my_br__s_assets"));
  std::filesystem::remove_all(folder_.path() / "in");
  EXPECT_EQ(ok({"load", out("my bräs.RIG"), "--name", "copy"}).err, "");
  EXPECT_EQ(tool("copy"), tool("arm"));
  EXPECT_EQ(tool("copy", "bend"), tool("arm", "bend"));

  ok({"export", "arm", out("rest.rig"), "--rest"});
  ok({"load", out("rest.rig")});
  EXPECT_EQ(tool("rest"), Eigen::Vector3d(2, 0, 0));
}

TEST_F(Export, GlbLoadsBackTurnedToYUp) {
  EXPECT_THAT(ok({"export", "arm", out("copy.glb")}).err,
              HasSubstr("warning: glTF holds no joint"));
  ok({"load", out("copy.glb")});
  for (const std::string clip : {"", "bend"}) {
    const Eigen::Vector3d at = tool("arm", clip);
    EXPECT_LT((tool("copy", clip) - Eigen::Vector3d(at.x(), at.z(), -at.y())).norm(), 1e-6);
  }
}

TEST_F(Export, BvhAndCsvGiveTheClipBack) {
  EXPECT_THAT(ok({"--json", "export", "arm", out("copy.bvh"), "--fps", "10"}).out,
              HasSubstr(R"("name":"copy.bvh")"));
  ok({"load", out("copy.bvh")});
  EXPECT_LT((tool("copy", "0") - tool("arm", "bend")).norm(), 1e-6);

  ok({"export", "arm", out("again.csv"), "--clip", "bend", "--degrees"});
  EXPECT_THAT(read_file(out("again.csv")), testing::StartsWith("time,elbow (deg)\n0,0\n2,114.59"));
  ok({"clip", "add", "arm", out("again.csv")});
  EXPECT_LT((tool("arm", "again") - tool("arm", "bend")).norm(), 1e-12);
}

TEST_F(Export, AFileLargerThanAMessageArrivesWhole) {
  ok({"export", "arm", out("dense.bvh"), "--fps", "10000"});
  EXPECT_GT(std::filesystem::file_size(out("dense.bvh")), std::size_t{4} << 20);
  EXPECT_EQ(ok({"load", out("dense.bvh")}).err, "");
  EXPECT_LT((tool("dense", "0") - tool("arm", "bend")).norm(), 1e-6);
}

TEST_F(Export, AFailureLeavesTheOldFileAndNothingElse) {
  folder_.write("out/old.glb", "old");
  folder_.write("out/old.rig", "old");
  folder_.write("out/old_assets", "not a folder");
  const auto expect_failure = [&](const std::vector<std::string>& arguments, const char* text) {
    const Finished finished = server_.cli(arguments);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, HasSubstr(text));
  };
  expect_failure({"export", "arm", out("old.glb"), "--clip", "bent"}, "did you mean 'bend'");
  expect_failure({"export", "leg", out("old.glb")}, "no rig 'leg'");
  expect_failure({"export", "arm", out("old.rig")}, "cannot write");
  expect_failure({"export", "arm", out("new.fbx")}, "must end in .rig, .urdf, .glb, .bvh or .csv");
  expect_failure({"export", "arm", out("absent/new.glb")}, "there is no folder");

  v1::ExportRigRequest request;
  request.set_rig("arm");
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(
      client::export_rig(server_.connect(), out("old.glb"), request, {.stop = stop.get_token()}),
      client::RpcError);

  EXPECT_THAT(written(), testing::ElementsAre("old.glb", "old.rig", "old_assets"));
  EXPECT_EQ(read_file(out("old.glb")), "old");
  EXPECT_EQ(read_file(out("old.rig")), "old");
}

}  // namespace
}  // namespace rigcast::test
