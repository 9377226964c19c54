#include "access/gate.h"

#include <gmock/gmock.h>

#include <future>

#include "support/errors.h"
#include "support/paths.h"

namespace rigcast::access {
namespace {

Caller admit(Gate& gate, const Claim& claim) {
  return Gate::Pass(gate, claim, [] {}).caller();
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
  EXPECT_EQ(admit(gate, {.method = "UpdatePose", .user = "someone"}).name, "someone");
  EXPECT_EQ(admit(gate, {.method = "UpdatePose"}).name, "anonymous");
  EXPECT_REFUSED(admit(gate, {.method = "GetPose", .user = std::string(129, 'a')}), "128 bytes");
  EXPECT_REFUSED(admit(gate, {.method = "Unlisted"}), "no role");
}

TEST_F(GateWithTokens, NamesTheCallerByTheTokenAlone) {
  EXPECT_EQ(admit(gate, {"GetPose", viewer, "editor"}).name, "viewer");
  EXPECT_REFUSED(admit(gate, {"GetPose", "", "editor"}), "needs a token");
  EXPECT_REFUSED(admit(gate, {"GetPose", viewer.substr(7)}), "needs a token");
  EXPECT_REFUSED(admit(gate, {"GetPose", viewer + "0"}), "unknown");
}

TEST_F(GateWithTokens, HoldsEachToTheirRole) {
  EXPECT_REFUSED(admit(gate, {"UpdatePose", viewer}), "the role 'edit'");
  EXPECT_EQ(admit(gate, {"UpdatePose", editor}).role, Role::kEdit);
  EXPECT_REFUSED(admit(gate, {"Unlisted", editor}), "no role");
}

TEST_F(GateWithTokens, ChangesApplyToTheNextCall) {
  revoke_token(file, "viewer");
  const std::string successor = "Bearer " + create_token(file, "viewer", Role::kView);
  EXPECT_REFUSED(admit(gate, {"GetPose", viewer}), "revoked");
  EXPECT_EQ(admit(gate, {"GetPose", successor}).name, "viewer");
}

TEST_F(GateWithTokens, RevokingEndsThatTokensCallsAlone) {
  std::promise<void> ended;
  const Gate::Pass kept(gate, {"WatchRig", editor}, [] { ADD_FAILURE(); });
  const Gate::Pass lost(gate, {"WatchRig", viewer}, [&] { ended.set_value(); });
  {
    const Gate::Pass over(gate, {"WatchRig", viewer}, [] { ADD_FAILURE(); });
  }
  revoke_token(file, "viewer");
  EXPECT_EQ(ended.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
}

TEST_F(GateWithTokens, ClosesWhileTheFileIsUnreadable) {
  const std::string good = test::read_file(file);
  folder.write("tokens", good + "nonsense\n");
  EXPECT_REFUSED(admit(gate, {"GetPose", editor}), "unknown");
  std::filesystem::remove(file);
  EXPECT_REFUSED(admit(gate, {"GetPose", editor}), "unknown");
  EXPECT_REFUSED(Gate(file).uses_tokens(), "cannot be read");
  folder.write("tokens", good);
  EXPECT_EQ(admit(gate, {"GetPose", editor}).name, "editor");
}

}  // namespace
}  // namespace rigcast::access
