#include "server/access/gate.h"

#include <openssl/crypto.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <map>
#include <utility>

#include "common/base/error.h"
#include "server/logs/logs.h"

namespace rigcast::access {
namespace {

constexpr std::chrono::milliseconds kFollowInterval{250};
constexpr std::string_view kScheme = "Bearer ";

}  // namespace

Gate::Pass::Pass(Gate& gate, const Rule& rule, const Claim& claim, std::function<void()> end_call)
    : gate_(gate) {
  if (rule.for_peers || !claim.peer_secret.empty()) gate.require_peer(claim.peer_secret);
  if (rule.for_peers) {
    caller_ = {.name = "peer", .role = Role::kEdit};
    return;
  }
  // A server without tokens gets them when another of its database does, and must then end calls.
  std::unique_lock lock(gate.mutex_, std::defer_lock);
  if (gate.uses_tokens() || gate.shared_) lock.lock();
  if (gate.uses_tokens()) {
    caller_ = gate.authenticate(claim.authorization);
  } else if (claim.user.size() > kMaxUserNameBytes) {
    refuse("a user's name may have at most {} bytes", kMaxUserNameBytes);
  } else {
    caller_ = {.name = std::string(claim.user.empty() ? "anonymous" : claim.user),
               .role = Role::kEdit};
  }
  if (caller_.role < rule.least_role) {
    fail(ErrorCode::kPermissionDenied, "{} needs a token with the role '{}', and '{}' has '{}'",
         rule.method, role_name(rule.least_role), caller_.name, role_name(caller_.role));
  }
  if (lock) {
    entry_ = gate.admitted_.insert(gate.admitted_.end(), Admitted{&caller_, std::move(end_call)});
  }
}

Gate::Pass::~Pass() {
  if (entry_) {
    const std::scoped_lock lock(gate_.mutex_);
    gate_.admitted_.erase(*entry_);
  }
}

Gate::Gate(std::filesystem::path token_file, std::filesystem::path share_file)
    : file_(std::move(token_file)), share_file_(std::move(share_file)) {
  if (uses_tokens()) {
    file_tokens_ = tokens_ = read_tokens(file_);
    std::error_code unreachable;  // Whoever opens its folder will say why.
    if (std::filesystem::exists(share_file_, unreachable)) adopt_shares(read_tokens(share_file_));
    follower_ = std::jthread([this](const std::stop_token& stop) { follow_changes(stop); });
  }
}

Gate::Gate(std::filesystem::path token_file, journal::Directory& directory)
    : file_(std::move(token_file)),
      shared_(std::in_place, directory),
      peer_secret_(shared_->peer_secret()) {
  if (!file_.empty()) {
    file_tokens_ = read_tokens(file_);
    file_is_unshared_ = !shared_->is_newer_than(file_);
    if (!file_is_unshared_ && file_tokens_ != shared_->tokens()) {
      logs::warning("the token file is not used, since the database has the tokens of a newer one",
                    {{"file", file_.string()}, {"hint", "to use it, touch it and start again"}});
    }
  }
  exchange_lists();
  follower_ = std::jthread([this](const std::stop_token& stop) { follow_changes(stop); });
}

void Gate::require_peer(std::string_view secret) const {
  if (peer_secret_.empty() || secret.size() != peer_secret_.size() ||
      CRYPTO_memcmp(secret.data(), peer_secret_.data(), secret.size()) != 0) {
    fail(ErrorCode::kUnauthenticated,
         "this server takes such calls only from the servers of its own database; check their "
         "--database and --advertise");
  }
}

bool Gate::knows(std::string_view authorization) {
  if (!uses_tokens()) return true;
  const std::scoped_lock lock(mutex_);
  try {
    authenticate(authorization);
    return true;
  } catch (const Error&) {
    return false;
  }
}

const Token& Gate::authenticate(std::string_view authorization) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  if (authorization.size() <= kScheme.size() ||
      !std::ranges::equal(authorization.substr(0, kScheme.size()), kScheme, {}, lower, lower)) {
    fail(ErrorCode::kUnauthenticated,
         "this server needs a token: give --token or set RIGCAST_TOKEN, or send the metadata "
         "'authorization: Bearer TOKEN'");
  }
  refresh();
  const std::string_view secret = authorization.substr(kScheme.size());
  const Token* token = find_token(tokens_, secret);
  if (token == nullptr) token = find_token(shares_, secret);
  if (token != nullptr && token->limits.has_expired()) {
    fail(ErrorCode::kUnauthenticated, "the token expired at {}; ask for a new one",
         format_time(*token->limits.expires));
  }
  if (token == nullptr || !still_works(*token)) {
    fail(ErrorCode::kUnauthenticated,
         "the token is unknown or has been revoked; ask whoever runs the server for a new one");
  }
  return *token;
}

const Token* Gate::creator_of(const Token& share) const {
  const auto found = std::ranges::find(tokens_, share.limits.creator, &Token::hash);
  return found == tokens_.end() ? nullptr : &*found;
}

// A share works only while its creator could make it again.
bool Gate::still_works(const Token& token) const {
  if (token.limits.has_expired()) return false;
  if (!token.limits.is_share()) return true;
  const Token* creator = creator_of(token);
  return creator != nullptr && creator->role == Role::kEdit && !creator->limits.has_expired() &&
         std::ranges::all_of(token.limits.rigs,
                             [&](const std::string& rig) { return creator->limits.covers(rig); });
}

void Gate::refresh() {
  if (file_.empty()) return;
  struct stat status {};
  const bool exists = ::stat(file_.c_str(), &status) == 0;
  const Stamp stamp{status.st_ino, status.st_size,
                    status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
  if (exists && stamp == stamp_) {
    return;
  }
  stamp_.reset();
  try {
    // A file that has not changed must not displace the tokens of another server's newer one.
    if (std::vector<Token> tokens = read_tokens(file_); tokens != file_tokens_) {
      file_tokens_ = tokens;
      file_is_unshared_ = true;
      adopt(std::move(tokens));
    } else if (unreadable_ && !shared_) {
      adopt(std::move(tokens));
    }
    unreadable_ = false;
    // File times are coarse: a file changed just now may change again and keep its stamp.
    if (std::time(nullptr) > status.st_ctim.tv_sec + 1) {
      stamp_ = stamp;
    }
  } catch (const Error& error) {
    if (!std::exchange(unreadable_, true)) {
      logs::error(shared_ ? "the tokens stay as the database has them" : "every token is refused",
                  {{"error", error.what()}});
    }
    // One server's file must not lock the callers of all the others out of its rigs.
    if (!shared_) adopt({});
  }
}

void Gate::adopt(std::vector<Token> tokens) {
  if (tokens == tokens_) {
    return;
  }
  tokens_ = std::move(tokens);
  const int ended = end_calls_of_lost_tokens();
  logs::info("tokens changed", {{"tokens", tokens_.size()}, {"calls_ended", ended}});
}

void Gate::adopt_shares(std::vector<Token> shares) {
  std::erase_if(shares, [](const Token& token) {
    return !token.limits.is_share() || token.limits.rigs.size() != 1;
  });
  if (shares == shares_) return;
  shares_ = std::move(shares);
  if (uses_tokens()) end_calls_of_lost_tokens();
}

void Gate::synchronise() {
  const std::scoped_lock lock(writer_mutex_);
  exchange_lists();
}

void Gate::exchange_lists() {
  if (!shared_) return;
  std::unique_lock lock(mutex_);
  const auto offered = file_is_unshared_ ? file_tokens_ : std::nullopt;
  lock.unlock();
  if (offered) {
    shared_->put_tokens(*offered, file_);
  } else {
    shared_->pull();
  }
  lock.lock();
  if (offered == file_tokens_) file_is_unshared_ = false;
  if (const auto& tokens = shared_->tokens()) {
    if (!uses_tokens_.exchange(true)) end_calls_of_lost_tokens();
    if (!file_is_unshared_) adopt(*tokens);
  }
  adopt_shares(shared_->shares());
}

int Gate::end_calls_of_lost_tokens() {
  std::map<std::string_view, const Token*> working;
  for (const std::vector<Token>* list : {&shares_, &tokens_}) {
    for (const Token& token : *list) {
      if (still_works(token)) working[token.hash] = &token;
    }
  }
  int ended = 0;
  for (Admitted& call : admitted_) {
    const auto found = working.find(call.token->hash);
    if (call.end_call && (found == working.end() || *found->second != *call.token)) {
      std::exchange(call.end_call, nullptr)();
      ++ended;
    }
  }
  return ended;
}

void Gate::end_expired_calls() {
  const Time now = present_time();
  const auto is_due = [&](const Token& token) {
    return token.limits.expires && *token.limits.expires > swept_at_ &&
           *token.limits.expires <= now;
  };
  if (std::ranges::any_of(tokens_, is_due) || std::ranges::any_of(shares_, is_due)) {
    logs::info("token expired", {{"calls_ended", end_calls_of_lost_tokens()}});
  }
  swept_at_ = now;
}

void Gate::follow_changes(const std::stop_token& stop) {
  std::condition_variable_any never;
  bool is_behind = false;
  std::unique_lock lock(mutex_);
  while (!never.wait_for(lock, stop, kFollowInterval, [&] { return stop.stop_requested(); })) {
    refresh();
    if (uses_tokens()) end_expired_calls();
    if (!shared_) continue;
    lock.unlock();
    try {
      synchronise();
      is_behind = false;
    } catch (const Error& error) {
      if (!std::exchange(is_behind, true))
        logs::warning("tokens and shares cannot be synchronised", {{"error", error.what()}});
    }
    lock.lock();
  }
}

}  // namespace rigcast::access
