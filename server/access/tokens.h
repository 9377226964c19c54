#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/access/role.h"

// The token file. Each line is "ROLE HASH NAME"; blank lines and those that start with # are
// skipped. A secret is 256 random bits, so a plain SHA-256 is as hard to reverse as a slow hash.
namespace rigcast::access {

inline constexpr std::size_t kMaxUserNameBytes = 128;

struct Token {
  std::string name;
  Role role = Role::kView;
  // Of the secret, in lower-case hex.
  std::string hash;

  bool operator==(const Token&) const = default;
};

std::vector<Token> read_tokens(const std::filesystem::path& file);

// Adds a token, creating the file if need be, and returns its secret, which is stored nowhere.
std::string create_token(const std::filesystem::path& file, const std::string& name, Role role);

void revoke_token(const std::filesystem::path& file, const std::string& name);

// Null if none matches. The time taken does not depend on how nearly `secret` matches any.
const Token* find_token(const std::vector<Token>& tokens, std::string_view secret);

}  // namespace rigcast::access
