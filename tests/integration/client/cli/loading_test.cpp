#include "rigcast/v1/rig_service.pb.h"
#include "tests/harness/xacro.h"
#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

class CliLoading : public Cli {
 protected:
  // Runs in `folder`, with this PATH.
  [[nodiscard]] Finished run_with(const std::string& search_path, Words words,
                                  std::string_view input = "") const {
    words.insert(words.begin(), program_path("rigcast"));
    ProcessOptions options = server.client_options();
    options.environment["PATH"] = search_path;
    options.folder = folder.path();
    return run(words, options, input);
  }

  [[nodiscard]] Finished with_xacro(Words words, std::string_view input = "") const {
    return run_with(xacro.search_path(), std::move(words), input);
  }

  StandInXacro xacro;
  std::string post = folder.write("my robots/post.urdf.xacro", kXacroPost);
};

TEST_F(CliLoading, XacroGetsItsArgumentsWithoutAShell) {
  const Finished done = with_xacro(
      {"load", post, "--package-path", ".", "tip:=1 2 3", "--replace", "say:=$(id); `id` *"});
  EXPECT_THAT(done.out, HasSubstr("loaded 'post'"));
  EXPECT_THAT(done.err, HasSubstr("xacro says: $(id); `id` *\n"));
  EXPECT_THAT(out({"fk", "post", "tip"}), HasSubstr(" 1,2,3 "));
}

TEST_F(CliLoading, XacroOutputLiesWhereItsFileDoes) {
  folder.write("my robots/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  folder.write("my robots/-plate.xacro", R"xml(<robot><link name="a"><visual>
    <origin xyz="$(arg tip)"/><geometry><mesh filename="a.obj"/></geometry></visual></link></robot>)xml");
  EXPECT_EQ(with_xacro({"load", "my robots/-plate.xacro", "--name", "plate"}).err, "");
  EXPECT_EQ(out({"vertices", "plate"}), "x,y,z\n0,0,1\n1,0,1\n0,1,1\n");
}

TEST_F(CliLoading, XacroFailuresSayWhy) {
  const auto error_of = [](const Finished& done) {
    EXPECT_EQ(done.status, 1);
    return done.err;
  };
  EXPECT_THAT(error_of(with_xacro({"load", post, "status:=2", "say:=no such macro"})),
              AllOf(HasSubstr("xacro failed on"), HasSubstr("no such macro")));
  EXPECT_THAT(error_of(with_xacro({"load", post, ":=1"})), HasSubstr("name:=value"));
  EXPECT_THAT(error_of(with_xacro({"load", "a.urdf", "tip:=1"})), HasSubstr("only a .xacro file"));
  EXPECT_THAT(error_of(run_with("/absent", {"load", post})), HasSubstr("pip install xacro"));
  folder.write("plain.xacro", "<robot xmlns:xacro='x'><link name='a'/></robot>");
  EXPECT_THAT(run_with("/absent", {"load", "plain.xacro"}).out, HasSubstr("loaded 'plain'"));
}

TEST_F(CliLoading, XacroRunsForAPartThatTheUserNamesButNotForOneThatAFileNames) {
  const std::string part = "{ name: 'p' file: 'my robots/post.urdf.xacro' }";
  folder.write("cell.rig", "parts " + part + " nodes { name: 'n' part: 'p' }");
  EXPECT_THAT(with_xacro({"load", "cell.rig"}).err, HasSubstr("run xacro first"));
  EXPECT_THAT(with_xacro({"edit", "arm", "-"}, "edits { set_part " + part + " }").err,
              HasSubstr("run xacro first"));
  EXPECT_FALSE(xacro.has_run());

  EXPECT_EQ(with_xacro({"part", "set", "arm", "p", post, "tip:=0 0 5"}).err, "");
  out({"node", "add", "arm", "n", "--part", "p"});
  EXPECT_THAT(position("n/tip"), is_near(0, 0, 5));
}

TEST_F(CliLoading, AUrdfOnStandardInputNamesItsRigAndFindsMeshesFromTheWorkingFolder) {
  folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const Finished done = with_xacro({"load", "-"}, R"(<?xml version="1.0"?><!-- <robot name="no"> -->
    <robot xmlns:name="x" name = 'plate 1.0'><link name="a"><visual><geometry><mesh filename="a.obj"/>
    </geometry></visual></link></robot>)");
  EXPECT_EQ(done.err, "");
  EXPECT_EQ(out({"vertices", "plate 1.0"}), "x,y,z\n0,0,0\n1,0,0\n0,1,0\n");
  EXPECT_THAT(failure({"load", "-"}, ""), HasSubstr("it is empty"));
}

TEST_F(CliLoading, SafetyLimitsApplyOnRequest) {
  const std::string urdf = folder.write("r.urdf", R"(<robot><link name="a"/><link name="b"/>
    <joint name="j" type="revolute"><parent link="a"/><child link="b"/><limit lower="-1" upper="1"/>
    <safety_controller soft_lower_limit="-0.5" soft_upper_limit="0.5"/></joint></robot>)");
  EXPECT_THAT(server.cli({"load", urdf}).err, HasSubstr("--safety-limits"));
  EXPECT_EQ(server.cli({"load", urdf, "--replace", "--safety-limits"}).err, "");
  EXPECT_THAT(out({"show", "r"}), HasSubstr("-0.5 to 0.5"));
  out({"part", "set", "arm", "p", urdf, "--safety-limits"});
  out({"node", "add", "arm", "n", "--part", "p"});
  EXPECT_THAT(out({"show", "arm"}), HasSubstr("-0.5 to 0.5"));
}

TEST_F(CliLoading, ALimitThatMakesNoSenseIsRefusedInARigFile) {
  for (const std::string joint :
       {"revolute { limits { lower: nan upper: 1 } }",
        "prismatic { limits { lower: inf upper: -inf } }", "planar { turn_limits { upper: nan } }",
        "ball { limits { swing: nan } }", "ball { limits { swing: 90 } }",
        "free { limits { twist { upper: -inf } } }"}) {
    const auto file = folder.write("a.rig", "nodes { name: 'j' joint { " + joint + " } }");
    EXPECT_THAT(failure({"load", file}), AllOf(HasSubstr("joint 'j'"), HasSubstr("limit")))
        << joint;
  }
}

}  // namespace
}  // namespace rigcast::test
