#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

TEST_F(Cli, AddsChangesReparentsAndRemovesNodes) {
  out({"node", "add", "arm", "lid", "--parent", "tool", "--translation", "0,0,1", "--joint",
       "revolute", "--axis", "y", "--range", "-45,90", "--degrees", "--shape", "box=1,2,3",
       "--shape", "sphere { radius: 1 }"});
  EXPECT_THAT(position("lid"), is_near(2, 0, 1));
  EXPECT_THAT(out({"show", "arm", "--degrees"}), ContainsRegex("lid +revolute +-45 to 90"));

  out({"node", "change", "arm", "lid", "--translation", "0,3,0", "--no-joint"});
  EXPECT_FALSE(pose().joints().contains("lid"));
  out({"node", "reparent", "arm", "lid", "upper", "--keep-world"});
  EXPECT_THAT(position("lid"), is_near(2, 3, 0));
  out({"node", "reparent", "arm", "lid", "lower"});
  EXPECT_THAT(position("lid"), is_near(3, 3, 0));
  out({"node", "remove", "arm", "lid"});
  EXPECT_THAT(out({"show", "arm"}), Not(HasSubstr("lid")));
}

TEST_F(Cli, SetsAndRemovesLimits) {
  out({"limits", "arm", "elbow", "--range", "10,", "--degrees"});
  out({"limits", "arm", "lift", "--range", "-1,1", "--degrees"});
  out({"limits", "arm", "head", "--swing", "40", "--twist", "-20,20", "--degrees"});
  EXPECT_THAT(out({"show", "arm", "--degrees"}), AllOf(HasSubstr("10 to inf"), HasSubstr("-1 to 1"),
                                                       HasSubstr("swing 40; twist -20 to 20")));
  failure({"limits", "arm", "elbow"});
  out({"limits", "arm", "elbow", "--none"});
  out({"set", "arm", "elbow=-3"});
}

TEST_F(Cli, EditsSendTheFilesThatTheyName) {
  out({"part", "set", "arm", "twin", folder.write("twin.rig", kPlanarArm)});
  out({"node", "add", "arm", "left", "--part", "twin", "--translation", "0,5,0"});
  out({"node", "change", "arm", "tool", "--in-part", "twin", "--translation", "2,0,0"});
  EXPECT_THAT(position("left/tool"), is_near(3, 5, 0));
  failure({"part", "remove", "arm", "twin"});
  out({"node", "remove", "arm", "left"});
  out({"part", "remove", "arm", "twin"});

  const std::string mesh = folder.write("fin.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  out({"material", "set", "arm", "red", "--color", "1,0,0"});
  out({"node", "change", "arm", "tool", "--material", "red", "--shape", "mesh=" + mesh});
  EXPECT_EQ(out({"vertices", "arm", "tool"}), "x,y,z\n2,0,0\n3,0,0\n2,1,0\n");
  failure({"material", "remove", "arm", "red"});
  out({"node", "change", "arm", "tool", "--material", ""});
  out({"material", "remove", "arm", "red"});
}

TEST_F(Cli, AListOfEditsAppliesWhollyOrNotAtAll) {
  const std::string add = "edits { add_node { name: 'probe' parent: 'tool' } }\n";
  EXPECT_THAT(failure({"edit", "arm", "-"}, add + "edits { remove_node { node: 'nose' } }"),
              HasSubstr("nose"));
  EXPECT_THAT(failure({"edit", "arm", "-"}, add + "edits { remove_nod {} }"), HasSubstr("line 2"));
  EXPECT_THAT(out({"show", "arm"}), Not(HasSubstr("probe")));
  out({"edit", "arm", folder.write("edits.txt", add + "edits { remove_node { node: 'lift' } }")});
  EXPECT_THAT(out({"show", "arm"}), AllOf(HasSubstr("probe"), Not(HasSubstr("lift"))));
}

}  // namespace
}  // namespace rigcast::test
