#include <gmock/gmock.h>

#include <sstream>

#include "tests/harness/process.h"

namespace rigcast::test {
namespace {

// No engine runs these files in CI, so at least they must keep up with the program.
TEST(DeployFiles, GiveTheServerOnlyFlagsThatItHas) {
  const std::string help = run({program_path("rigcast-server"), "--help"}).out;
  for (const char* file :
       {"systemd/rigcast-server.service", "systemd/network.conf", "container/Dockerfile",
        "kubernetes/statefulset.yaml", "cluster/compose.yaml", "cluster/servers.yaml"}) {
    const std::string text = read_file(source_dir() / "deploy" / file);
    const auto last_stage = text.find("\nENTRYPOINT");
    const Finished flags = run({"grep", "-oE", "--", "--[a-z][a-z-]*"}, {},
                               text.substr(last_stage == std::string::npos ? 0 : last_stage));
    EXPECT_NE(flags.out, "") << file;
    std::istringstream lines(flags.out);
    for (std::string flag; std::getline(lines, flag);) {
      EXPECT_THAT(help, ::testing::HasSubstr("\n  " + flag + " ")) << file;
    }
  }
}

TEST(DeployFiles, NameTheImageOfThisVersion) {
  for (const char* file :
       {"container/Dockerfile", "container/compose.yaml", "kubernetes/kustomization.yaml",
        "cluster/compose.yaml", "cluster/kustomization.yaml"}) {
    EXPECT_THAT(read_file(source_dir() / "deploy" / file), ::testing::HasSubstr(RIGCAST_VERSION))
        << file;
  }
}

}  // namespace
}  // namespace rigcast::test
