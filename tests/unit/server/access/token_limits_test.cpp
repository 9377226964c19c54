#include "server/access/token_limits.h"

#include <gmock/gmock.h>

#include <future>

#include "common/base/duration.h"
#include "server/access/gate.h"
#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::access {
namespace {

using namespace std::chrono_literals;

TEST(TokenLimits, SurviveTheFileWhateverARigIsCalled) {
  const test::TempDir folder;
  const Limits limits{.rigs = {"arm", "a b,rig=c%41 #ü"}, .expires = Time(1'800'000'000s)};
  create_token(folder.path() / "tokens", "lab", Role::kEdit, limits);
  EXPECT_EQ(read_tokens(folder.path() / "tokens").at(0).limits, limits);
}

// Release 0.1 reads a line's first word as the role, and refuses the file if it is no role.
TEST(TokenLimits, LeaveNoWordThatAnOlderServerTakesForARole) {
  const auto first_word = [](const Limits& limits) {
    const std::string text = format_tokens({{"lab", Role::kEdit, std::string(64, 'a'), limits}});
    const std::string line = text.substr(text.find('\n') + 1);
    return line.substr(0, line.find(' '));
  };
  EXPECT_EQ(first_word({}), "edit");
  EXPECT_EQ(first_word({.rigs = {"an arm"}}), "edit,rig=an%20arm");
  EXPECT_EQ(first_word({.expires = Time(1'800'000'000s)}), "edit,expires=2027-01-15T08:00:00Z");
}

TEST(TokenLimits, AreNeverPassedOver) {
  const test::TempDir folder;
  for (const std::string rights :
       {"edit,", "edit,rig", "edit,rig=", "edit,rig=%4", "edit,rig=%zz", "edit,host=lab",
        "edit,expires=tomorrow", "edit,expires=2027-04-31T00:00:00Z", ",rig=arm"}) {
    const auto file = folder.write("tokens", rights + " " + std::string(64, 'a') + " lab\n");
    EXPECT_REFUSED(read_tokens(file), "line 1") << rights;
  }
}

TEST(TokenLimits, TakeLengthsOfTimeWithAUnit) {
  EXPECT_EQ(parse_duration("90s"), 90s);
  EXPECT_EQ(parse_duration("30m"), 30min);
  EXPECT_EQ(parse_duration("7d"), 168h);
  for (const char* text : {"", "7", "d", "0s", "-1h", "1.5h", "1hh", "3654d", "99999999999999s"}) {
    EXPECT_REFUSED(parse_duration(text), "length of time") << text;
  }
}

class GateWithLimits : public ::testing::Test {
 protected:
  static constexpr Rule kRule{"GetPose", Role::kView};

  test::TempDir folder;
  const std::filesystem::path file = folder.path() / "tokens";
  const std::string desk = "Bearer " + create_token(file, "desk", Role::kEdit);
  Gate gate{file, folder.path() / "shares"};
  const Gate::Pass creator{gate, kRule, {desk}, [] { ADD_FAILURE(); }};
};

TEST_F(GateWithLimits, ExpiryEndsATokensCalls) {
  const std::string brief =
      "Bearer " + create_token(file, "brief", Role::kView, {.expires = time_after(3s)});
  std::promise<void> ended;
  const Gate::Pass pass(gate, kRule, {brief}, [&] { ended.set_value(); });
  ASSERT_EQ(ended.get_future().wait_for(60s), std::future_status::ready);
  EXPECT_TRUE(pass.caller().limits.has_expired());
  EXPECT_REFUSED(Gate::Pass(gate, kRule, {brief}, [] {}), "expired");
}

TEST_F(GateWithLimits, SharesMadeAtOnceAreAllKept) {
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        EXPECT_TRUE(gate.knows("Bearer " + gate.create_share(creator.caller(), {"arm"}).second));
      });
    }
  }
  EXPECT_EQ(Gate(file, folder.path() / "shares").shares().size(), 4);
}

TEST_F(GateWithLimits, AShareThatCannotBeStoredIsNotMade) {
  Gate homeless(file, folder.path() / "absent/shares");
  EXPECT_REFUSED(homeless.create_share(creator.caller(), {"arm"}), "cannot write");
  EXPECT_TRUE(homeless.shares().empty());
}

}  // namespace
}  // namespace rigcast::access
