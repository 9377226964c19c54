#include <gmock/gmock.h>

#include <sstream>

#include "tests/harness/rigs.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class Completion : public ::testing::Test {
 protected:
  // What bash offers for Tab at the end of `line`.
  [[nodiscard]] std::vector<std::string> offers(const std::string& line) const {
    constexpr const char* kScript = R"(
      PATH=$1:$PATH COMP_LINE=$2 COMP_POINT=${#2}
      source "$0"
      _rigcast "${2%% *}" "${2##* }"
      for offer in "${COMPREPLY[@]}"; do echo "$offer"; done)";
    const Finished finished =
        run({"bash", "-c", kScript, source_dir() / "deploy/completion/rigcast.bash",
             program_path("rigcast").parent_path(), line},
            server.client_options());
    EXPECT_EQ(finished.err, "");
    std::vector<std::string> lines;
    std::istringstream out(finished.out);
    for (std::string offer; std::getline(out, offer);) lines.push_back(offer);
    return lines;
  }

  Server server;
};

TEST_F(Completion, OffersCommands) {
  EXPECT_THAT(offers("rigcast who"), ElementsAre("whoami"));
  EXPECT_THAT(offers("rigcast serv"), ElementsAre("servers"));
  EXPECT_THAT(offers("rigcast --user clip --json clip tr"), ElementsAre("trim"));
  EXPECT_THAT(offers("rigcast-server token "), UnorderedElementsAre("create", "list", "revoke"));
}

TEST_F(Completion, OffersTheFlagsOfTheCommandAndOfTheProgram) {
  EXPECT_THAT(offers("rigcast ik arm tool --only"), ElementsAre("--only-if-reached"));
  EXPECT_THAT(offers("rigcast list --"), Contains("--json"));
  EXPECT_THAT(offers("rigcast list --only"), IsEmpty());
  EXPECT_THAT(offers("rigcast-server --tls"), UnorderedElementsAre("--tls-cert", "--tls-key"));
}

TEST_F(Completion, OffersChoicesAndLeavesFilesToBash) {
  EXPECT_THAT(offers("rigcast-server token create x --role "), ElementsAre("view", "edit"));
  EXPECT_THAT(offers("rigcast-server --data "), IsEmpty());
  EXPECT_THAT(offers("rigcast load "), IsEmpty());
}

TEST_F(Completion, OffersTheServersRigs) {
  EXPECT_THAT(offers("rigcast show "), IsEmpty());
  server.load("arm", kPlanarArm);
  server.load("left arm", kPlanarArm);
  EXPECT_THAT(offers("rigcast show "), ElementsAre("arm", "left\\ arm"));
  EXPECT_THAT(offers("rigcast --server " + server.address() + " ik a"), ElementsAre("arm"));
  EXPECT_THAT(offers("rigcast ik arm a"), IsEmpty());
}

}  // namespace
}  // namespace rigcast::test
