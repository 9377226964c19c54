#include "server/access/shared_lists.h"

#include <algorithm>
#include <chrono>
#include <sstream>

#include "common/base/error.h"

namespace rigcast::access {
namespace {

constexpr const char* kSecretDocument = "peer secret";
// A token file, after a first line of "# " and the time at which it was written.
constexpr const char* kTokensDocument = "tokens";

std::int64_t written_ns(const std::filesystem::path& file) {
  std::error_code gone;
  const auto time = std::filesystem::last_write_time(file, gone);
  if (gone) return 0;
  return std::chrono::nanoseconds(std::chrono::file_clock::to_sys(time).time_since_epoch()).count();
}

}  // namespace

SharedLists::SharedLists(journal::Directory& directory) : directory_(directory) {
  pull();
  if (peer_secret_.empty()) {
    Token unused;
    put(kSecretDocument, issue_secret(unused));
  }
}

bool SharedLists::pull() {
  const std::map<std::string, journal::Document> changed = directory_.documents(versions_);
  for (const auto& [name, document] : changed) {
    if (name == kSecretDocument) {
      peer_secret_ = document.text;
    } else if (name == kTokensDocument) {
      tokens_ = in_context("the database's", name, [&] { return parse_tokens(document.text); });
      char hash_sign = 0;
      std::istringstream(document.text) >> hash_sign >> tokens_written_ns_;
    } else if (name == journal::kSharesDocument) {
      shares_ = in_context("the database's", name, [&] { return parse_tokens(document.text); });
    }
    versions_[name] = document.version;
  }
  return !changed.empty();
}

bool SharedLists::is_newer_than(const std::filesystem::path& token_file) const {
  return tokens_ && tokens_written_ns_ > written_ns(token_file);
}

void SharedLists::put_tokens(const std::vector<Token>& tokens,
                             const std::filesystem::path& token_file) {
  pull();
  while (tokens_ != tokens) {
    const std::int64_t time_ns = std::max(written_ns(token_file), tokens_written_ns_ + 1);
    if (put(kTokensDocument, fmt::format("# {}\n{}", time_ns, format_tokens(tokens)))) return;
  }
}

bool SharedLists::put_shares(const std::vector<Token>& shares) {
  return put(journal::kSharesDocument, format_tokens(shares));
}

bool SharedLists::put(const std::string& name, const std::string& text) {
  const auto known = versions_.find(name);
  const bool stored =
      directory_.put_document(name, text, known == versions_.end() ? 0 : known->second);
  pull();
  return stored;
}

}  // namespace rigcast::access
