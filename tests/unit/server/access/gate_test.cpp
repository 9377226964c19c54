#include "server/access/gate.h"

#include <gmock/gmock.h>

#include <future>

#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::access {
namespace {

constexpr Rule kRead{"GetPose", Role::kView};
constexpr Rule kChange{"UpdatePose", Role::kEdit};

Caller admit(Gate& gate, const Rule& rule, const Claim& claim) {
  return Gate::Pass(gate, rule, claim, [] {}).caller();
}

class GateWithTokens : public ::testing::Test {
 protected:
  test::TempDir folder;
  const std::filesystem::path file = folder.path() / "tokens";
  const std::string viewer = "Bearer " + create_token(file, "viewer", Role::kView);
  const std::string editor = "bearer " + create_token(file, "editor", Role::kEdit);
  Gate gate{file};
};

TEST(GateWithoutTokens, BelievesTheCallerAndLetsThemEdit) {
  Gate gate;
  EXPECT_EQ(admit(gate, kChange, {.user = "someone"}).name, "someone");
  EXPECT_EQ(admit(gate, kChange, {}).name, "anonymous");
  EXPECT_REFUSED(admit(gate, kRead, {.user = std::string(129, 'a')}), "128 bytes");
}

TEST_F(GateWithTokens, NamesTheCallerByTheTokenAlone) {
  EXPECT_EQ(admit(gate, kRead, {viewer, "editor"}).name, "viewer");
  EXPECT_REFUSED(admit(gate, kRead, {"", "editor"}), "needs a token");
  EXPECT_REFUSED(admit(gate, kRead, {viewer.substr(7)}), "needs a token");
  EXPECT_REFUSED(admit(gate, kRead, {viewer + "0"}), "unknown");
}

TEST_F(GateWithTokens, HoldsEachToTheirRole) {
  EXPECT_REFUSED(admit(gate, kChange, {viewer}), "the role 'edit'");
  EXPECT_EQ(admit(gate, kChange, {editor}).role, Role::kEdit);
}

TEST_F(GateWithTokens, ChangesApplyToTheNextCall) {
  revoke_token(file, "viewer");
  const std::string successor = "Bearer " + create_token(file, "viewer", Role::kView);
  EXPECT_REFUSED(admit(gate, kRead, {viewer}), "revoked");
  EXPECT_EQ(admit(gate, kRead, {successor}).name, "viewer");
}

TEST_F(GateWithTokens, RevokingEndsThatTokensCallsAlone) {
  std::promise<void> ended;
  const Gate::Pass kept(gate, kRead, {editor}, [] { ADD_FAILURE(); });
  const Gate::Pass lost(gate, kRead, {viewer}, [&] { ended.set_value(); });
  {
    const Gate::Pass over(gate, kRead, {viewer}, [] { ADD_FAILURE(); });
  }
  revoke_token(file, "viewer");
  EXPECT_EQ(ended.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
}

TEST_F(GateWithTokens, ClosesWhileTheFileIsUnreadable) {
  const std::string good = test::read_file(file);
  folder.write("tokens", good + "nonsense\n");
  EXPECT_REFUSED(admit(gate, kRead, {editor}), "unknown");
  std::filesystem::remove(file);
  EXPECT_REFUSED(admit(gate, kRead, {editor}), "unknown");
  EXPECT_REFUSED(Gate(file).uses_tokens(), "cannot be read");
  folder.write("tokens", good);
  EXPECT_EQ(admit(gate, kRead, {editor}).name, "editor");
}

}  // namespace
}  // namespace rigcast::access
