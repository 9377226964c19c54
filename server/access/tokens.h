#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/access/role.h"
#include "server/access/token_limits.h"

// The token file. Each line is "ROLE HASH NAME"; blank lines and those that start with # are
// skipped. A secret is 256 random bits, so a plain SHA-256 is as hard to reverse as a slow hash.
//
// Limits are joined to the role, as in "view,rig=arm". Release 0.1 knows no such role and refuses
// the file, so it cannot take a limited token for an unlimited one.
namespace rigcast::access {

inline constexpr std::size_t kMaxUserNameBytes = 128;

struct Token {
  std::string name;
  Role role = Role::kView;
  // Of the secret, in lower-case hex.
  std::string hash;
  Limits limits{};

  bool operator==(const Token&) const = default;
};

std::vector<Token> read_tokens(const std::filesystem::path& file);

// The text of a token file.
std::vector<Token> parse_tokens(const std::string& text);
std::string format_tokens(const std::vector<Token>& tokens);

// Gives the token the hash of a new secret, and returns that secret.
std::string issue_secret(Token& token);

// Adds a token, creating the file if need be, and returns its secret, which is stored nowhere.
std::string create_token(const std::filesystem::path& file, const std::string& name, Role role,
                         const Limits& limits = {});

void revoke_token(const std::filesystem::path& file, const std::string& name);

// Null if none matches. The time taken does not depend on how nearly `secret` matches any.
const Token* find_token(const std::vector<Token>& tokens, std::string_view secret);

}  // namespace rigcast::access
