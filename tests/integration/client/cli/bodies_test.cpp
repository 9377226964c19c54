#include "rigcast/v1/humanoid_service.pb.h"
#include "tests/integration/client/cli/fixture.h"
#include "tests/support/paths.h"

namespace rigcast::test {
namespace {

class CliBodies : public Cli {
 protected:
  CliBodies() {
    for (const char* name : {"man", "twin"})
      server.load(name, read_file(source_dir() / "examples/humanoid.rig"));
  }

  [[nodiscard]] double angle_rad(const std::string& rig, const std::string& joint) const {
    return json<v1::GetPoseResponse>({"get", rig}).joints().at(joint).value();
  }
};

TEST_F(CliBodies, ShowsAndCorrectsTheBoneMap) {
  EXPECT_THAT(out({"bones", "arm"}), HasSubstr("not a humanoid"));
  EXPECT_THAT(out({"bones", "man"}),
              AllOf(HasSubstr("recognised by names"), ContainsRegex("hips +pelvis")));
  out({"bones", "man", "head="});
  EXPECT_THAT(out({"bones", "man"}), ContainsRegex("head +- +corrected"));
  out({"bones", "man", "--reset"});
  EXPECT_THAT(out({"bones", "man"}), ContainsRegex("head +head"));
  EXPECT_THAT(failure({"bones", "man", "head"}), HasSubstr("ROLE=NODE"));
  EXPECT_THAT(failure({"bones", "man", "left_foot=right_hand"}), HasSubstr("makes no body"));
}

TEST_F(CliBodies, RelaxesAndMirrors) {
  out({"set", "man", "left_elbow=2"});
  out({"mirror", "man", "--from", "left"});
  EXPECT_NEAR(angle_rad("man", "right_elbow"), 2, 1e-9);
  out({"ik", "man", "--natural", "--apply"});
  EXPECT_LT(angle_rad("man", "right_elbow"), 1);
  EXPECT_THAT(failure({"mirror", "man", "--from", "up"}), HasSubstr("left or right"));
}

TEST_F(CliBodies, RetargetsPosesAndClipsAndFollows) {
  out({"set", "man", "left_elbow=1.2"});
  EXPECT_THAT(out({"retarget", "twin", "man"}), ContainsRegex("left_elbow.* 1\\.(19|2)"));
  out({"retarget", "twin", "man", "--follow", "--for", "1"});
  EXPECT_NEAR(angle_rad("twin", "left_elbow"), 0.3, 1e-9);
  out({"retarget", "twin", "man", "--apply"});
  EXPECT_NEAR(angle_rad("twin", "left_elbow"), 1.2, 0.01);
  EXPECT_THAT(failure({"retarget", "twin", "arm", "--follow"}), HasSubstr("not a humanoid"));

  EXPECT_THAT(out({"clip", "add", "twin", "--from", "man", "--clip", "wave", "--retarget", "--name",
                   "hello"}),
              HasSubstr("hello"));
  EXPECT_THAT(server.cli({"bake", "clip", "twin", "hello", "--lock-feet", "--name", "held"}).err,
              HasSubstr("locked 2 foot contacts"));
  EXPECT_THAT(failure({"clip", "add", "twin"}), HasSubstr("either a FILE"));
}

}  // namespace
}  // namespace rigcast::test
