#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <vector>

#include "server/access/tokens.h"

namespace rigcast::access {

struct Caller {
  std::string name;
  Role role = Role::kView;
};

// Who may call a method.
struct Rule {
  std::string_view method;  // For messages.
  Role least_role = Role::kEdit;
};

// Who a caller says they are.
struct Claim {
  // The `authorization` metadata: "Bearer SECRET".
  std::string_view authorization;
  // Believed only if the server has no token file.
  std::string_view user;
};

// The one place that authenticates callers and holds them to their roles. Thread-safe.
class Gate {
  struct Admitted {
    Token token;
    std::function<void()> end_call;
  };

 public:
  // Permission to make one call. It must last as long as the call does, and no longer.
  class Pass {
   public:
    // Fails with kUnauthenticated or kPermissionDenied. If the token is revoked while the pass
    // lasts, `end_call` is called once, on another thread; it must not block.
    Pass(Gate& gate, const Rule& rule, const Claim& claim, std::function<void()> end_call);
    ~Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    [[nodiscard]] const Caller& caller() const { return caller_; }

   private:
    Gate& gate_;
    Caller caller_;
    std::optional<std::list<Admitted>::iterator> entry_;
  };

  // With an empty path everyone may edit. Otherwise the file must be readable now, and changes to
  // it apply to the next call, and within a second to calls under way. While it is missing or
  // malformed no token is good.
  explicit Gate(std::filesystem::path token_file = {});

  [[nodiscard]] bool uses_tokens() const { return !file_.empty(); }

 private:
  // Inode, size, and time of the last change in nanoseconds.
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t>;

  // These need `mutex_` held.
  const Token& authenticate(std::string_view authorization);
  void refresh();
  void adopt(std::vector<Token> tokens);

  void follow_file(const std::stop_token& stop);

  const std::filesystem::path file_;
  std::mutex mutex_;
  std::vector<Token> tokens_;
  // Of the file as last read, if any later change is sure to differ from it.
  std::optional<Stamp> stamp_;
  bool unreadable_ = false;
  std::list<Admitted> admitted_;
  std::jthread follower_;
};

}  // namespace rigcast::access
