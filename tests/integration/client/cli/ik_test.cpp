#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

TEST_F(Cli, IkChangesNothingUnlessApplied) {
  EXPECT_THAT(out({"ik", "arm", "tool", "--position", "1,1,0", "--rpy", "0,0,90", "--degrees"}),
              AllOf(ContainsRegex("^reached"), ContainsRegex("elbow +(90|89.99)")));
  EXPECT_EQ(value("elbow"), 0);
  out({"ik", "arm", "tool", "--position", "-0.5,1,0", "--apply"});
  EXPECT_THAT(position("tool"), is_near(-0.5, 1, 0));
}

TEST_F(Cli, AGoalOutOfReachHasItsOwnStatusAndSaysWhatIsLeft) {
  const Words far = {"ik", "arm", "tool", "--position", "0,5,0"};
  EXPECT_THAT(out(far, "", 3), ContainsRegex("tool at 0,5,0 +out of reach +3 "));
  Words careful = far;
  careful.insert(careful.end(), {"--apply", "--only-if-reached"});
  EXPECT_FALSE(json<v1::ApplyIkResponse>(careful, "", 3).applied());
  EXPECT_EQ(value("shoulder"), 0);
}

TEST_F(Cli, GoalFlagsBelongToTheNodeBeforeThem) {
  const auto answer = json<v1::SolveIkResponse>(
      {"ik", "arm", "tool", "--position", "1,1,0", "--priority", "1", "--and", "lower",
       "--position", "-0.6,-0.8,0", "--and", "head", "--aim", "1,0,0", "--stop-at", "lift"},
      "", 3);
  ASSERT_EQ(answer.goals_size(), 3);
  EXPECT_FALSE(answer.goals(0).reached());
  EXPECT_TRUE(answer.goals(1).reached());
  EXPECT_TRUE(answer.goals(2).reached());
  EXPECT_FALSE(answer.joints().contains("lift"));
}

TEST_F(Cli, IkTakesEveryKindOfGoal) {
  out({"ik", "arm", "upper", "--align", "y", "--axis", "x", "--apply"});
  EXPECT_NEAR(value("shoulder"), kPi / 2, 1e-4);
  out({"ik", "arm", "--center-of-mass", "0,-0.5,0", "--apply"});
  EXPECT_NEAR(value("shoulder"), -kPi / 2, 1e-4);
  out({"ik", "arm", "tool", "--position", "1,1,7", "--slack", "0,0,free", "--relative-to", "upper",
       "--apply"});
  EXPECT_NEAR(value("elbow"), kPi / 2, 1e-4);
  out({"ik", "arm", "lower", "--pole", "0,-3,0", "--upper", "upper", "--lower", "tool"});
}

TEST_F(Cli, IkTakesLocksCapsSeedsAndMethods) {
  const Words reach = {"ik", "arm", "tool", "--position", "1,1,0"};
  const auto with = [&](const Words& more, int status) {
    Words words = reach;
    words.insert(words.end(), more.begin(), more.end());
    return json<v1::SolveIkResponse>(words, "", status);
  };
  with({"--lock", "elbow"}, 3);
  EXPECT_THAT(with({"--max-turn", "elbow=45", "--degrees"}, 3).blocking_joints(),
              ::testing::Contains("elbow"));
  const auto bent_back = with({"--seed", "shoulder=1.4", "--seed", "elbow=-1.4", "--search",
                               "local", "--method", "pseudo-inverse", "--trace"},
                              0);
  EXPECT_NEAR(bent_back.joints().at("elbow").value(), -kPi / 2, 1e-4);
  EXPECT_GT(bent_back.trace_size(), 1);
  EXPECT_EQ(with({"--solutions", "8"}, 0).solutions_size(), 2);
}

TEST_F(Cli, IkRefusesFlagsThatItWouldOtherwiseIgnore) {
  EXPECT_THAT(failure({"ik", "arm", "tool"}), HasSubstr("--position"));
  EXPECT_THAT(failure({"ik", "arm", "tool", "--position", "1,1"}), HasSubstr("takes X,Y,Z"));
  EXPECT_THAT(failure({"ik", "arm", "tool", "--position", "1,1,0", "--aim", "1,0,0"}),
              HasSubstr("--and"));
  EXPECT_THAT(failure({"ik", "arm", "tool", "--position", "1,1,0", "--position", "1,0,0"}),
              HasSubstr("twice"));
  EXPECT_THAT(failure({"ik", "arm", "tool", "--position", "1,1,0", "--request-id", "r"}),
              HasSubstr("needs --apply"));
}

}  // namespace
}  // namespace rigcast::test
