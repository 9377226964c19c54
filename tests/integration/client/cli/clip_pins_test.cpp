#include "tests/integration/client/cli/fixture.h"
#include "tests/support/paths.h"

namespace rigcast::test {
namespace {

class CliShot : public Cli {
 protected:
  CliShot() { server.load("man", read_file(source_dir() / "examples/humanoid.rig")); }
};

TEST_F(CliShot, AddsListsAndRemovesAClipsPins) {
  out({"pin", "add", "man", "left_foot", "--clip", "wave", "--from", "6f", "--to", "1"});
  EXPECT_THAT(out({"pin", "list", "man", "--clip", "wave"}), ContainsRegex("left_foot +0.2 +1\n"));
  EXPECT_THAT(out({"pin", "list", "man"}), Not(HasSubstr("left_foot")));
  EXPECT_THAT(failure({"pin", "add", "man", "head", "--clip", "wave", "--from", "0"}),
              HasSubstr("--to"));
  EXPECT_THAT(failure({"pin", "add", "man", "head", "--aim", "1,0,0", "--axis", "x", "--clip",
                       "wave", "--from", "0", "--to", "1"}),
              HasSubstr("takes only"));
  out({"pin", "remove", "man", "--all", "--clip", "wave"});
  EXPECT_THAT(out({"pin", "list", "man", "--clip", "wave"}), Not(HasSubstr("left_foot")));
}

TEST_F(CliShot, TakesTimesAsTheTimelineShowsThem) {
  out({"clip", "create", "man", "shot"});
  out({"key", "set", "man", "shot", "20f"});
  out({"key", "copy", "man", "shot", "0.6667", "48f", "--fps", "24"});
  out({"key", "move", "man", "shot", "0.6667", "15f"});
  out({"key", "ease", "man", "shot", "--step"});
  EXPECT_EQ(out({"key", "list", "man", "shot"}), "0.5\n2\n");
  EXPECT_THAT(failure({"key", "set", "man", "shot", "twof"}), HasSubstr("two"));
}

}  // namespace
}  // namespace rigcast::test
