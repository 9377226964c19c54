#include "server/access/tokens.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::access {
namespace {

using std::filesystem::perms;

class TokenFile : public ::testing::Test {
 protected:
  test::TempDir folder;
  const std::filesystem::path file = folder.path() / "tokens";
};

TEST_F(TokenFile, HoldsNoSecretAndIsPrivate) {
  const std::string secret = create_token(file, "Zoë at home", Role::kEdit);
  EXPECT_THAT(test::read_file(file), ::testing::Not(::testing::HasSubstr(secret.substr(8, 16))));
  EXPECT_EQ(std::filesystem::status(file).permissions(), perms::owner_read | perms::owner_write);
  const std::vector<Token> tokens = read_tokens(file);
  ASSERT_EQ(find_token(tokens, secret), tokens.data());
  EXPECT_EQ(tokens[0].name, "Zoë at home");
  EXPECT_EQ(tokens[0].role, Role::kEdit);
  for (const std::string& wrong : {std::string(), secret + "0", secret.substr(1), tokens[0].hash}) {
    EXPECT_EQ(find_token(tokens, wrong), nullptr);
  }
}

TEST_F(TokenFile, RevokingKeepsTheOthersAndThePermissions) {
  const std::string first = create_token(file, "first", Role::kView);
  const std::string second = create_token(file, "second", Role::kView);
  const perms shared = perms::owner_read | perms::owner_write | perms::group_read;
  std::filesystem::permissions(file, shared);
  revoke_token(file, "first");
  EXPECT_EQ(find_token(read_tokens(file), first), nullptr);
  EXPECT_NE(find_token(read_tokens(file), second), nullptr);
  EXPECT_EQ(std::filesystem::status(file).permissions(), shared);
  EXPECT_REFUSED(revoke_token(file, "first"), "no token is named 'first'");
}

TEST_F(TokenFile, RefusesNamesThatWouldNotReadBack) {
  create_token(file, "taken", Role::kView);
  EXPECT_REFUSED(create_token(file, "taken", Role::kEdit), "already");
  for (const std::string& name :
       std::vector<std::string>{"", " a", "a ", "a\nedit", std::string(129, 'a')}) {
    EXPECT_REFUSED(create_token(file, name, Role::kView), "a token's name");
  }
  EXPECT_EQ(read_tokens(file).size(), 1);
}

TEST_F(TokenFile, LosesNoneOfSeveralMadeAtOnce) {
  std::vector<std::jthread> makers(8);
  for (std::size_t i = 0; i < makers.size(); ++i) {
    makers[i] = std::jthread([this, i] { create_token(file, std::to_string(i), Role::kView); });
  }
  makers.clear();
  EXPECT_EQ(read_tokens(file).size(), 8);
}

TEST_F(TokenFile, ReadsAsAnEditorMaySaveIt) {
  const std::string hash(64, 'a');
  folder.write("tokens", "\xEF\xBB\xBFview\t" + hash + "  wall screen \r\n\r\n  # note\r\n");
  EXPECT_THAT(read_tokens(file), ::testing::ElementsAre(Token{"wall screen", Role::kView, hash}));
  for (const std::string& line : {"admin " + hash + " a", "view " + hash, "view a" + hash + " a"}) {
    folder.write("tokens", "\n" + line);
    EXPECT_REFUSED(read_tokens(file), "line 2");
  }
  EXPECT_REFUSED(read_tokens(folder.path() / "absent"), "cannot be read");
  EXPECT_REFUSED(read_tokens(folder.path()), "cannot be read");
}

}  // namespace
}  // namespace rigcast::access
