#include "rigcast/v1/rig_service.pb.h"
#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

constexpr std::string_view kTriangleObj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

std::string urdf_with_mesh(const std::string& mesh) {
  return R"(<robot name="r"><link name="body"><visual><geometry><mesh filename=")" + mesh +
         R"("/></geometry></visual></link></robot>)";
}

std::string bvh_turning_to(const std::string& degrees) {
  return "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
         "End Site\n{\nOFFSET 1 0 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0\n" +
         degrees + " 0 0\n";
}

TEST_F(Cli, LoadsListsReplacesAndDeletes) {
  const std::string file = folder.write("other.rig", kPlanarArm);
  EXPECT_THAT(out({"load", file}), HasSubstr("loaded 'other': 6 nodes, 4 joints"));
  EXPECT_THAT(failure({"load", file}), HasSubstr("other"));
  out({"load", file, "--replace", "--floating"});
  const auto listed = json<v1::ListRigsResponse>({"list"});
  ASSERT_EQ(listed.rigs_size(), 2);
  EXPECT_EQ(listed.rigs(1).dof_count(), listed.rigs(0).dof_count() + 6);
  out({"delete", "other"});
  EXPECT_THAT(out({"list"}), AllOf(HasSubstr("arm"), Not(HasSubstr("other"))));
  EXPECT_THAT(failure({"load", folder.path() / "absent.urdf"}), HasSubstr("absent.urdf"));
}

TEST_F(Cli, ARigMayBeNamedLikeACommand) {
  server.load("list", kPlanarArm);
  EXPECT_THAT(out({"show", "list"}), HasSubstr("list: 6 nodes"));
  EXPECT_THAT(out({"pose", "list", "list"}), HasSubstr("POSE"));
}

TEST_F(Cli, LoadsFilesWithOddNames) {
  folder.write("mes modèles/pièces/tête 1.OBJ", kTriangleObj);
  const auto file = folder.write("mes modèles/Bras [v2].URDF", urdf_with_mesh("pièces/tête 1.OBJ"));
  const auto loaded = json<v1::LoadRigResponse>({"load", file});
  EXPECT_EQ(loaded.rig().name(), "Bras [v2]");
  EXPECT_THAT(loaded.warnings(), ::testing::IsEmpty());
  EXPECT_EQ(out({"vertices", "Bras [v2]"}), "x,y,z\n0,0,0\n1,0,0\n0,1,0\n");
  const auto latin1 = folder.write("mod\xE8le/t\xEAte.urdf", urdf_with_mesh("absent.stl"));
  EXPECT_THAT(out({"load", latin1, "--name", "old"}), HasSubstr("loaded 'old'"));
}

TEST_F(Cli, FindsPackagesOrWarnsOfThePathsTried) {
  const TempDir packages;
  packages.write("kit/part.obj", kTriangleObj);
  const auto file = folder.write("robot.urdf", urdf_with_mesh("package://kit/part.obj"));
  const Finished without = server.cli({"load", file});
  EXPECT_EQ(without.status, 0);
  EXPECT_THAT(without.err, AllOf(HasSubstr("warning"), HasSubstr(folder.path() / "kit/part.obj")));
  const Finished with = server.cli({"load", file, "--replace", "--package-path", packages.path()});
  EXPECT_EQ(with.status, 0);
  EXPECT_EQ(with.err, "");
}

TEST_F(Cli, ShowsTheTreeWithLimitsAndValues) {
  out({"set", "arm", "elbow=0.5"});
  EXPECT_THAT(out({"show", "arm"}),
              AllOf(ContainsRegex("│ └ lower +elbow +revolute +-2.5 to 2.5 +0.5\n"),
                    HasSubstr("\n│   └ tool\n")));
  EXPECT_THAT(out({"show", "arm", "--degrees"}),
              AllOf(HasSubstr("-143.239449 to 143.239449"), HasSubstr(" 0 to 2 ")));
}

TEST_F(Cli, ShowsALongChainInLinearSpace) {
  constexpr int kLength = 2000;
  std::string chain = R"(nodes { name: "n0" })";
  for (int i = 1; i < kLength; ++i) {
    chain +=
        "nodes { name: 'n" + std::to_string(i) + "' parent: 'n" + std::to_string(i - 1) + "' }";
  }
  server.load("chain", chain);
  const std::string tree = out({"show", "chain"});
  EXPECT_THAT(tree, HasSubstr("[1999] n1999"));
  EXPECT_LT(tree.size(), 100U * kLength);
}

TEST_F(Cli, FkTakesOverridesPointsAndReferences) {
  EXPECT_THAT(out({"fk", "arm", "tool", "--set", "elbow=90", "--degrees"}),
              ContainsRegex("tool +1,1,0 +0,0,0.707107,0.707107 +0,0,90\n"));
  EXPECT_EQ(value("elbow"), 0);
  const auto reply = json<v1::ComputeFkResponse>(
      {"fk", "arm", "tool", "--point", "0,0.5,0", "--relative-to", "upper", "--jacobian"});
  const v1::Frame& frame = reply.frames().at("tool");
  EXPECT_DOUBLE_EQ(frame.position().y(), 0.5);
  EXPECT_THAT(frame.jacobian().joints(), ::testing::Contains("elbow"));
  EXPECT_THAT(out({"fk", "arm", "tool", "--jacobian", "--matrix"}),
              AllOf(ContainsRegex("shoulder +0 +2 +0 +0 +0 +1\n"), ContainsRegex("1 +0 +0 +2\n")));
}

TEST_F(Cli, AddsListsAndSamplesClips) {
  out({"load", folder.write("dancer.bvh", bvh_turning_to("10"))});
  out({"clip", "add", "dancer", folder.write("turn.bvh", bvh_turning_to("90"))});
  EXPECT_THAT(out({"clip", "list", "dancer"}), ContainsRegex("\nturn +0 +1 "));
  EXPECT_THAT(out({"fk", "dancer", "hips_end", "--clip", "turn", "--time", "1"}),
              ContainsRegex("hips_end +0,1,0 "));
  EXPECT_THAT(failure({"fk", "dancer", "--time", "1"}), HasSubstr("--time needs --clip"));
}

}  // namespace
}  // namespace rigcast::test
