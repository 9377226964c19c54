#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/access/tokens.h"
#include "server/store/directory.h"

namespace rigcast::access {

// The tokens and shares of all the servers of one database, as last read from it. It is used from
// one thread at a time, and fails as the directory does.
class SharedLists {
 public:
  // The first server also makes up the secret by which they all know each other.
  explicit SharedLists(journal::Directory& directory);

  // Reads what has changed, and returns whether anything has.
  bool pull();

  [[nodiscard]] const std::string& peer_secret() const { return peer_secret_; }
  // Nothing until some server has been given a token file.
  [[nodiscard]] const std::optional<std::vector<Token>>& tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Token>& shares() const { return shares_; }

  // Whether tokens() came from a file that was written after this one.
  [[nodiscard]] bool is_newer_than(const std::filesystem::path& token_file) const;

  // Replaces the tokens of all servers with those that were read from the file.
  void put_tokens(const std::vector<Token>& tokens, const std::filesystem::path& token_file);

  // False, having changed nothing, if another server has changed them since they were read.
  [[nodiscard]] bool put_shares(const std::vector<Token>& shares);

 private:
  bool put(const std::string& name, const std::string& text);

  journal::Directory& directory_;
  std::map<std::string, std::uint64_t> versions_;
  std::string peer_secret_;
  std::optional<std::vector<Token>> tokens_;
  std::int64_t tokens_written_ns_ = 0;  // Since 1970.
  std::vector<Token> shares_;
};

}  // namespace rigcast::access
