#include "server/access/gate.h"

#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <condition_variable>
#include <ctime>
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
  std::unique_lock lock(gate.mutex_, std::defer_lock);
  const Token* token = nullptr;
  if (gate.uses_tokens()) {
    lock.lock();
    token = &gate.authenticate(claim.authorization);
    caller_ = {.name = token->name, .role = token->role};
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
  if (token != nullptr) {
    entry_ = gate.admitted_.insert(gate.admitted_.end(), Admitted{*token, std::move(end_call)});
  }
}

Gate::Pass::~Pass() {
  if (entry_) {
    const std::scoped_lock lock(gate_.mutex_);
    gate_.admitted_.erase(*entry_);
  }
}

Gate::Gate(std::filesystem::path token_file) : file_(std::move(token_file)) {
  if (uses_tokens()) {
    tokens_ = read_tokens(file_);
    follower_ = std::jthread([this](const std::stop_token& stop) { follow_file(stop); });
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
  const Token* token = find_token(tokens_, authorization.substr(kScheme.size()));
  if (token == nullptr) {
    fail(ErrorCode::kUnauthenticated,
         "the token is unknown or has been revoked; ask whoever runs the server for a new one");
  }
  return *token;
}

void Gate::refresh() {
  struct stat status {};
  const bool exists = ::stat(file_.c_str(), &status) == 0;
  const Stamp stamp{status.st_ino, status.st_size,
                    status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
  if (exists && stamp == stamp_) {
    return;
  }
  stamp_.reset();
  try {
    adopt(read_tokens(file_));
    unreadable_ = false;
    // File times are coarse: a file changed just now may change again and keep its stamp.
    if (std::time(nullptr) > status.st_ctim.tv_sec + 1) {
      stamp_ = stamp;
    }
  } catch (const Error& error) {
    if (!std::exchange(unreadable_, true)) {
      logs::error("every token is refused", {{"error", error.what()}});
    }
    adopt({});
  }
}

void Gate::adopt(std::vector<Token> tokens) {
  if (tokens == tokens_) {
    return;
  }
  tokens_ = std::move(tokens);
  int ended = 0;
  for (Admitted& call : admitted_) {
    if (call.end_call && std::ranges::find(tokens_, call.token) == tokens_.end()) {
      std::exchange(call.end_call, nullptr)();
      ++ended;
    }
  }
  logs::info("tokens changed", {{"tokens", tokens_.size()}, {"calls_ended", ended}});
}

void Gate::follow_file(const std::stop_token& stop) {
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  while (!never.wait_for(lock, stop, kFollowInterval, [&] { return stop.stop_requested(); })) {
    refresh();
  }
}

}  // namespace rigcast::access
