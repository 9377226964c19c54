// Speed limits, loops, streams and markers on the command line.

#include <fmt/format.h>

#include <cmath>
#include <csignal>

#include "rigcast/v1/marker_service.pb.h"
#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

std::string arc_targets(double seconds_apart) {
  std::string rows = "time,x,y,z\n";
  for (int i = 0; i <= 20; ++i) {
    rows += fmt::format("{},{},{},0\n", i * seconds_apart, 1.5 * std::cos(i / 20.0),
                        1.5 * std::sin(i / 20.0));
  }
  return rows;
}

TEST_F(Cli, ATimeStepSaysHowToAddSpeedLimitsAndThenKeepsThem) {
  const Words step = {"ik",      "arm",         "tool", "--position",
                      "0,1.5,0", "--time-step", "0.1",  "--apply"};
  EXPECT_THAT(server.cli(step).err, HasSubstr("rigcast joint RIG JOINT --max-speed"));
  out({"reset", "arm"});
  out({"joint", "arm", "shoulder", "--max-speed", "90", "--degrees"});
  EXPECT_THAT(out({"show", "arm", "--degrees"}), ContainsRegex("shoulder .* 90/s\n"));
  out(step, "", 3);
  EXPECT_NEAR(std::abs(value("shoulder")), kPi / 20, 1e-9);
  EXPECT_THAT(failure({"ik", "arm", "tool", "--position", "1,1,0", "--time-step", "0"}),
              HasSubstr("time"));
  EXPECT_THAT(failure({"joint", "arm", "elbow", "--max-speed", "-1"}), HasSubstr("max_speed"));
}

TEST_F(Cli, ADragPrintsTheJointsOfEveryLineOnRequest) {
  out({"set", "arm", "elbow=1"});
  EXPECT_THAT(out({"drag", "arm", "tool", "--joints", "--degrees", "--tolerance", "1e-10"},
                  "1.5,0.8,0\n1,1,0\n"),
              ContainsRegex("^reached .*\nreached .*elbow: 90\ndragged"));
}

TEST_F(Cli, APathOrBakeThatIsTooFastWarnsUntilItIsRetimed) {
  out({"set", "arm", "elbow=1"});
  out({"joint", "arm", "shoulder", "--max-speed", "2"});
  const std::string fast = arc_targets(0.01);
  const Finished path = server.cli({"ik", "arm", "tool", "--path", "-"}, fast);
  EXPECT_THAT(path.err, AllOf(HasSubstr("250% of the limit of 'shoulder'"), HasSubstr("warning")));
  EXPECT_THAT(path.out, HasSubstr(",break\n"));
  const Finished slow = server.cli({"ik", "arm", "tool", "--path", "-", "--retime", "40"}, fast);
  EXPECT_THAT(slow.err, AllOf(HasSubstr("100% of the limit"), Not(HasSubstr("warning"))));
  EXPECT_THAT(slow.out, HasSubstr(",break,time\n"));

  Words bake = {"bake", "path", "arm", "tool", "--csv", "-", "--name", "arc", "--replace"};
  EXPECT_THAT(server.cli(bake, fast).err, HasSubstr("over its speed limit of 2"));
  bake.insert(bake.end(), {"--retime", "40", "--speed-share", "0.5"});
  EXPECT_THAT(server.cli(bake, fast).err,
              AllOf(HasSubstr("50% of the limit"), Not(HasSubstr("warning"))));
}

TEST_F(Cli, APathsTimeColumnThatIsNoClockIsOnlyNoted) {
  const Finished path =
      server.cli({"ik", "arm", "tool", "--path", "-"}, "time,x,y,z\nnoon,1,1,0\n");
  EXPECT_EQ(path.status, 0);
  EXPECT_THAT(path.err, HasSubstr("ignored columns of standard input: time"));
}

TEST_F(Cli, ALoopIsSetShownKeptClosedAndRemoved) {
  out({"load", (source_dir() / "examples/linkage.rig").string(), "--name", "arm", "--replace"});
  out({"loop", "remove", "arm", "pin"});
  out({"set", "arm", "crank=1"});
  EXPECT_EQ(value("rocker"), 0);
  EXPECT_THAT(failure({"loop", "set", "arm", "coupler", "roker"}), HasSubstr("roker"));
  EXPECT_THAT(failure({"loop", "set", "arm", "coupler", "rocker", "--point", "3,0,0"}),
              HasSubstr("cannot close at rest"));
  out({"loop", "set", "arm", "coupler", "rocker", "--point", "0.4,0,0", "--other-point",
       "0,0,0.25"});
  EXPECT_EQ(value("crank"), 1);
  EXPECT_GT(value("rocker"), 0.2);
  EXPECT_THAT(out({"show", "arm"}),
              AllOf(ContainsRegex("coupler +points +coupler +rocker"), HasSubstr("passive")));
}

TEST_F(Cli, AFollowersValueIsTakenOnlyIfItAgrees) {
  out({"load", (source_dir() / "examples/arm.rig").string(), "--replace"});
  out({"set", "arm", "grip=0.02", "right_finger=-0.02"});
  EXPECT_EQ(value("grip"), 0.02);
  EXPECT_THAT(failure({"set", "arm", "grip=0", "right_finger=0.01"}), HasSubstr("is a mimic"));
}

TEST_F(Cli, FkGivesTheCentreOfMass) {
  out({"node", "change", "arm", "upper", "--mass", "0"});
  EXPECT_THAT(failure({"fk", "arm", "--center-of-mass"}), HasSubstr("no node has a mass"));
  out({"node", "change", "arm", "tool", "--mass", "2", "--center-of-mass", "0,1,0"});
  EXPECT_THAT(out({"fk", "arm", "tool", "--center-of-mass"}),
              HasSubstr("centre of mass 2,1,0 (2 kg)"));
}

TEST_F(Cli, AStreamShowsWhoAndWhatSurvivesARestartAndStoresNothing) {
  const auto revision = pose().revision();
  const auto watcher = server.start_cli({"watch", "arm"});
  const auto stream = server.start_cli({"stream", "arm", "--user", "robot"});
  stream->write_input(
      R"({"header": {}, "name": ["elbow", "wheel"], "position": [3, 1], "effort": [NaN, NaN]})"
      "\n");
  ASSERT_TRUE(watcher->wait_for_output("streaming: robot (quiet) (beyond limits: elbow)"));
  EXPECT_EQ(value("elbow"), 3);
  server.restart();
  ASSERT_TRUE(wait_until([&] { return value("elbow") == 3; }));
  stream->signal(SIGINT);
  const Finished finished = stream->wait();
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("passing over wheel"));
  EXPECT_EQ(value("elbow"), 0);
  EXPECT_EQ(pose().revision(), revision);
}

TEST_F(Cli, AStreamReadsATableAsPeopleSaveItAndKeepsItsLastRowOnRequest) {
  out({"stream", "arm", "--keep", "--degrees"},
      "\xEF\xBB\xBFMorning run\r\nTime;elbow;lift\r\n0;10;0\r\n\r\n0,01;22,5;1,5\r\n");
  EXPECT_DOUBLE_EQ(value("elbow"), kPi / 8);
  EXPECT_EQ(value("lift"), 1.5);
}

TEST_F(Cli, AMalformedLineOfAStreamIsNamedAndChangesNothing) {
  const auto revision = pose().revision();
  for (const char* bad :
       {"1,2", "fast", "nan", "{", R"({"name": ["elbow"], "position": []})",
        R"({"name": ["a", "a"], "position": [1, 2]})", R"({"name": [1], "position": [1]})"}) {
    EXPECT_THAT(failure({"stream", "arm", "--keep"}, fmt::format("elbow\n1\n{}\n", bad)),
                HasSubstr("line 3"))
        << bad;
  }
  EXPECT_THAT(failure({"stream", "arm"}, "1,2\n"), HasSubstr("no header"));
  EXPECT_THAT(failure({"stream", "arm"}, "elbow=1\n"), HasSubstr("no line is a joint state"));
  EXPECT_THAT(failure({"stream", "leg"}), HasSubstr("'leg'"));
  EXPECT_EQ(value("elbow"), 0);
  EXPECT_EQ(pose().revision(), revision);
}

TEST_F(Cli, MarkersAreShownListedAndRemovedWithoutARevision) {
  const auto revision = pose().revision();
  out({"marker", "points", "arm", "reach", "-"}, "X,Y,Z,r,g,b\n1,2,3,1,0.5,0\n4,5,6,0,0,1\n");
  out({"marker", "lines", "arm", "route", "-", "--color", "0,1,0"}, "0,0,0\n1,0,0\n1,1,0\n");
  out({"marker", "frames", "arm", "grasp", "-", "--node", "tool"}, "0,0,0,0,0,0,1\n");
  out({"marker", "label", "arm", "note", "50% done"});
  EXPECT_THAT(
      out({"marker", "list", "arm"}),
      ContainsRegex("grasp +frames +1.*\nnote +label.*\nreach +points +2.*\nroute +lines +3"));
  v1::GetMarkerRequest request;
  request.set_rig("arm");
  request.set_name("reach");
  EXPECT_THAT(server.connect().call<v1::GetMarkerResponse>(request).marker().points().colors(),
              ::testing::ElementsAre(0xFF8000FF, 0x0000FFFF));

  EXPECT_THAT(failure({"marker", "points", "arm", "bad", "-"}, "x,y\n1,2\n"), HasSubstr("x, y, z"));
  EXPECT_THAT(failure({"marker", "remove", "arm", "rech"}), HasSubstr("no marker 'rech'"));
  out({"marker", "remove", "arm", "reach"});
  EXPECT_EQ(out({"marker", "remove", "arm", "--all"}), "removed 3 markers\n");
  EXPECT_EQ(pose().revision(), revision);
}

}  // namespace
}  // namespace rigcast::test
