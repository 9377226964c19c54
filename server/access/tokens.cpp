#include "server/access/tokens.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "common/base/error.h"
#include "common/base/text.h"
#include "server/access/locked_file.h"

namespace rigcast::access {
namespace {

constexpr std::size_t kHashDigits = 2 * SHA256_DIGEST_LENGTH;

std::string hash_secret(std::string_view secret) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// The prefix lets people and secret scanners tell what it is.
std::string make_secret() {
  std::array<unsigned char, 32> bits{};
  if (RAND_bytes(bits.data(), bits.size()) != 1) {
    fail(ErrorCode::kInternal, "the system has no source of random numbers");
  }
  return fmt::format("rigcast_{:02x}", fmt::join(bits, ""));
}

void check_token_name(const std::string& name) {
  const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7f; };
  if (name.empty() || name.size() > kMaxUserNameBytes || name.starts_with(' ') ||
      name.ends_with(' ') || std::ranges::any_of(name, is_control)) {
    refuse("a token's name must be 1 to {} bytes, with no control character and no space at an end",
           kMaxUserNameBytes);
  }
}

// The message never quotes the line, in case someone has pasted a secret into it.
Token parse_token(const std::string& line, int number) {
  std::istringstream words(line);
  std::string rights;
  Token token;
  std::getline(words >> rights >> token.hash >> std::ws, token.name);
  const std::string role = rights.substr(0, rights.find(','));
  const std::optional<Limits> limits = parse_limits(std::string_view(rights).substr(role.size()));
  token.name.erase(token.name.find_last_not_of(" \t\r") + 1);
  if (!parse_role(role) || !limits || token.hash.size() != kHashDigits || token.name.empty() ||
      token.hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    refuse("line {} is not 'ROLE HASH NAME' as 'rigcast-server token create' writes it", number);
  }
  token.role = *parse_role(role);
  token.limits = *limits;
  return token;
}

std::vector<Token> parse_lines(std::istream& text) {
  std::vector<Token> tokens;
  std::string line;
  for (int number = 1; std::getline(text, line); ++number) {
    line = std::string(without_byte_order_mark(line));
    const std::size_t first = line.find_first_not_of(" \t\r");
    if (first != std::string::npos && line[first] != '#') {
      tokens.push_back(parse_token(line, number));
    }
  }
  if (!text.eof()) {
    fail(ErrorCode::kFailedPrecondition,
         "it cannot be read ({}); 'rigcast-server token create' makes one",
         std::generic_category().message(errno));
  }
  return tokens;
}

}  // namespace

std::vector<Token> parse_tokens(const std::string& text) {
  std::istringstream lines(text);
  return parse_lines(lines);
}

std::string format_tokens(const std::vector<Token>& tokens) {
  std::string text = "# rigcast tokens: role, SHA-256 of the secret, name\n";
  for (const Token& token : tokens) {
    text += fmt::format("{}{} {} {}\n", role_name(token.role), format_limits(token.limits),
                        token.hash, token.name);
  }
  return text;
}

std::string issue_secret(Token& token) {
  std::string secret = make_secret();
  token.hash = hash_secret(secret);
  return secret;
}

std::vector<Token> read_tokens(const std::filesystem::path& file) {
  return in_context("token file", file.native(), [&] {
    std::ifstream text(file);
    return parse_lines(text);
  });
}

std::string create_token(const std::filesystem::path& file, const std::string& name, Role role,
                         const Limits& limits) {
  check_token_name(name);
  const LockedFile locked(file);
  std::vector<Token> tokens = locked.exists() ? read_tokens(file) : std::vector<Token>{};
  if (std::ranges::count(tokens, name, &Token::name) > 0) {
    fail(ErrorCode::kAlreadyExists, "there is already a token named '{}'; revoke it first", name);
  }
  tokens.push_back({.name = name, .role = role, .limits = limits});
  std::string secret = issue_secret(tokens.back());
  locked.replace(format_tokens(tokens));
  return secret;
}

void revoke_token(const std::filesystem::path& file, const std::string& name) {
  const LockedFile locked(file);
  std::vector<Token> tokens = read_tokens(file);
  if (std::erase_if(tokens, [&](const Token& token) { return token.name == name; }) == 0) {
    fail(ErrorCode::kNotFound, "no token is named '{}'; see 'rigcast-server token list'", name);
  }
  locked.replace(format_tokens(tokens));
}

const Token* find_token(const std::vector<Token>& tokens, std::string_view secret) {
  const std::string hash = hash_secret(secret);
  const Token* found = nullptr;
  for (const Token& token : tokens) {
    if (CRYPTO_memcmp(token.hash.data(), hash.data(), kHashDigits) == 0) {
      found = &token;
    }
  }
  return found;
}

}  // namespace rigcast::access
