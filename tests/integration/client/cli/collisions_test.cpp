#include "rigcast/v1/collision_service.pb.h"
#include "rigcast/v1/ik_service.pb.h"
#include "tests/integration/client/cli/fixture.h"
#include "tests/support/paths.h"

namespace rigcast::test {
namespace {

using ::testing::StartsWith;

// A ball that slides over a floor, and a block that stands on it at x = 1.
constexpr std::string_view kBallAndBlock = R"(
  nodes { name: "rail" joint { name: "x" prismatic { axis { x: 1 } limits { lower: -3 upper: 3 } }
                               max_speed: 1 } }
  nodes { name: "ball" parent: "rail" shapes { sphere { radius: 0.1 } }
          joint { name: "y" prismatic { axis { y: 1 } limits { lower: -3 upper: 3 } }
                  max_speed: 1 } }
  nodes { name: "block" transform { translation { x: 1 } }
          shapes { box { size { x: 0.4 y: 0.4 z: 0.4 } } } }
  clips { name: "through" tracks { joint: "x" times: [0, 2] values: [0, 2] } }
)";

class CliCollisions : public Cli {
 protected:
  CliCollisions() { server.load("toy", kBallAndBlock); }
};

TEST_F(CliCollisions, ACheckGivesTheNearestPairOrWhatCollides) {
  EXPECT_EQ(out({"collide", "toy"}), "free; nearest are ball and block, 0.7 apart\n");
  EXPECT_THAT(out({"collide", "toy", "--set", "x=0.75"}, "", 3),
              AllOf(StartsWith("colliding: 1 pair\n"), ContainsRegex("ball +block +0.05")));
  EXPECT_THAT(out({"collide", "toy", "--margin", "0.71"}, "", 3), StartsWith("colliding"));
  EXPECT_THAT(out({"collide", "toy", "--clip", "through"}, "", 3), HasSubstr("first at 0.7 s"));
  EXPECT_THAT(out({"collide", "toy", "--clip", "through", "--time", "2"}), StartsWith("free"));
}

TEST_F(CliCollisions, ObstaclesComeFromFlagsAndFiles) {
  const auto depth_in = [&](const std::string& flag, const std::string& value) {
    const auto reply = json<v1::CheckCollisionsResponse>({"collide", "toy", flag, value}, "", 3);
    EXPECT_EQ(reply.contacts().at(0).obstacle(), "the wall");
    return reply.contacts().at(0).depth();
  };
  // Pitched by a quarter turn, a plane is solid toward -x.
  EXPECT_NEAR(depth_in("--obstacle", "the wall:plane@-0.07,0,0,0,1.5707963,0"), 0.03, 1e-6);
  EXPECT_NEAR(depth_in("--obstacles", folder.write("room.txt", R"(
    obstacles { name: "the wall" shape { sphere { radius: 1 } transform { translation { y: 1.08 } } } })")),
              0.02, 1e-6);
  EXPECT_NEAR(depth_in("--obstacles", folder.write("room.JSON",
                                                   "\xEF\xBB\xBF"
                                                   R"(
    {"obstacles": [{"name": "the wall", "shape": {"plane": {}}}]})")),
              0.1, 1e-6);
}

TEST_F(CliCollisions, BadObstaclesAreRefused) {
  const auto refusal = [&](const std::string& flag, const std::string& value) {
    return failure({"collide", "toy", flag, value});
  };
  EXPECT_THAT(refusal("--obstacle", "pea:sphere=0"), HasSubstr("pea"));
  EXPECT_THAT(refusal("--obstacle", "box=1,1,1@1,2"), HasSubstr("@X,Y,Z"));
  EXPECT_THAT(refusal("--obstacle", "mesh=cup.stl"), HasSubstr("rigcast node add"));
  EXPECT_THAT(refusal("--obstacles", folder.write("empty.txt", "")), HasSubstr("no obstacles"));
  EXPECT_THAT(refusal("--margin", "-1"), HasSubstr("margin"));
}

TEST_F(CliCollisions, RowsGetAVerdictEach) {
  const std::string rows = "x,y\n0,0\n0.75,0\n1,1\n";
  EXPECT_EQ(out({"collide", "toy", "--csv", "-"}, rows, 3), "colliding\n0\n1\n0\n");
  EXPECT_EQ(out({"collide", "toy", "--csv", "-", "--contacts"}, rows, 3),
            "colliding,node,other,depth,clearance\n0,ball,block,0,0.7\n1,ball,block,0.05,0\n"
            "0,ball,block,0,0.7\n");
}

TEST_F(CliCollisions, ExclusionsAreMadeListedAndTakenBack) {
  out({"set", "toy", "x=1"});
  out({"exclude", "toy", "--overlapping", "--now"});
  EXPECT_THAT(out({"exclude", "toy"}), ContainsRegex("ball +block"));
  EXPECT_EQ(out({"collide", "toy"}), "free\n");
  out({"exclude", "toy", "block", "ball", "--remove"});
  out({"collide", "toy"}, "", 3);
  EXPECT_THAT(failure({"exclude", "toy", "ball"}), HasSubstr("both nodes"));
  EXPECT_THAT(failure({"exclude", "toy", "ball", "blok"}), HasSubstr("blok"));
}

TEST_F(CliCollisions, IkNamesWhatIsInTheWayOnlyIfAsked) {
  out({"ik", "toy", "ball", "--position", "0.9,0,0"});
  EXPECT_THAT(out({"ik", "toy", "ball", "--position", "0.9,0,0", "--collisions"}, "", 3),
              AllOf(StartsWith("collision"), HasSubstr("in the way: ball and block")));
}

TEST_F(CliCollisions, APlanIsPrintedOrKeptAndSaysWhyItFails) {
  EXPECT_THAT(out({"plan", "toy", "--to", "x=2", "--to", "y=0"}),
              AllOf(StartsWith("time,x,y\n0,0,0\n"), ::testing::EndsWith(",2,0\n")));
  out({"plan", "toy", "ball", "--position", "2,0,0", "--clip", "round"});
  EXPECT_THAT(out({"collide", "toy", "--clip", "round"}), StartsWith("free"));

  const auto outcome = [&](Words words) {
    words.insert(words.begin(), {"plan", "toy"});
    return json<v1::PlanMotionResponse>(words, "", 3).outcome();
  };
  EXPECT_EQ(outcome({"--to", "x=1"}), v1::PLAN_OUTCOME_GOAL_COLLIDES);
  EXPECT_EQ(outcome({"--from", "x=1", "--to", "x=2"}), v1::PLAN_OUTCOME_START_COLLIDES);
  EXPECT_EQ(outcome({"--to", "x=2", "--max-draws", "200"}), v1::PLAN_OUTCOME_NO_WAY_FOUND);
  EXPECT_THAT(failure({"plan", "toy"}), HasSubstr("say where to go"));
}

TEST_F(CliCollisions, AnSrdfBringsPosesToPlanBetween) {
  const std::filesystem::path examples = source_dir() / "examples";
  out({"load", examples / "workcell.rig", "--srdf", examples / "workcell.srdf"});
  EXPECT_THAT(out({"exclude", "workcell"}), ContainsRegex("arm/left_finger +arm/right_finger"));
  out({"pose", "apply", "workcell", "lower_shelf"});
  EXPECT_GT(
      json<v1::PlanMotionResponse>({"plan", "workcell", "--pose", "upper_shelf"}).iterations(), 0);
}

}  // namespace
}  // namespace rigcast::test
