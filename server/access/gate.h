#pragma once

#include <atomic>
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
#include <utility>
#include <vector>

#include "server/access/shared_lists.h"
#include "server/access/tokens.h"

namespace rigcast::access {

// On a server without tokens, a caller has no hash and no limits.
using Caller = Token;

inline constexpr std::size_t kMaxShares = 1'000;
inline constexpr std::size_t kMaxShareNameBytes = 100;

// A token that a caller has made for one rig.
struct Share {
  std::string id;
  std::string creator_name;
  Token token;
};

struct ShareRequest {
  std::string rig;
  Role role = Role::kView;
  std::string guest{};  // Whom it is for. May be empty.
  std::optional<Time> expires{};
};

// Who may call a method.
struct Rule {
  std::string_view method{};  // For messages.
  Role least_role = Role::kEdit;
  bool for_peers = false;  // Only the other servers of the database may, and they need no token.
};

// Who a caller says they are.
struct Claim {
  // The `authorization` metadata: "Bearer SECRET".
  std::string_view authorization;
  // Believed only if the server has no token file.
  std::string_view user;
  // Sent by another server of the database, for a call of its own or one that it forwards.
  std::string_view peer_secret{};
};

// The one place that authenticates callers and holds them to their roles. Thread-safe.
class Gate {
  struct Admitted {
    const Token* token;  // The pass's own copy.
    std::function<void()> end_call;
  };

 public:
  // Permission to make one call. It must last as long as the call does, and no longer.
  class Pass {
   public:
    // Fails with kUnauthenticated or kPermissionDenied. If the token is revoked or expires while
    // the pass lasts, `end_call` is called once, on any thread; it must not block.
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
  // malformed no token is good. Shares are kept in `share_file`, which need not exist yet and which
  // only this gate writes; the token file is often read-only.
  explicit Gate(std::filesystem::path token_file = {}, std::filesystem::path share_file = {});

  // For one of several servers. They all admit the tokens of the file that was changed last, on
  // any of them, and so need tokens as soon as one has been given a file.
  Gate(std::filesystem::path token_file, journal::Directory& directory);

  [[nodiscard]] bool uses_tokens() const { return uses_tokens_; }

  // Empty on a lone server.
  [[nodiscard]] const std::string& peer_secret() const { return peer_secret_; }

  // Takes up what other servers have changed, which otherwise takes up to a second.
  void synchronise();

  // Whether a call with this `authorization` would get past authentication.
  [[nodiscard]] bool knows(std::string_view authorization);

  // Those that still work, by id.
  [[nodiscard]] std::vector<Share> shares();

  // These two return once the change is on disk. The first gives the share's secret too, and the
  // second fails with kNotFound unless the share is of a rig that `caller` may see.
  std::pair<Share, std::string> create_share(const Caller& creator, const ShareRequest& request);
  Share revoke_share(const Caller& caller, std::string_view id);

 private:
  // Inode, size, and time of the last change in nanoseconds.
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t>;

  void require_peer(std::string_view secret) const;

  // These need `mutex_` held.
  const Token& authenticate(std::string_view authorization);
  [[nodiscard]] const Token* creator_of(const Token& share) const;
  [[nodiscard]] bool still_works(const Token& token) const;
  void refresh();
  void adopt(std::vector<Token> tokens);
  void adopt_shares(std::vector<Token> shares);
  int end_calls_of_lost_tokens();
  void end_expired_calls();

  // These need `writer_mutex_` held, and not `mutex_`. The last is false, having changed nothing,
  // if another server has changed the shares meanwhile.
  void exchange_lists();
  [[nodiscard]] bool store_shares(const std::vector<Share>& shares);

  void follow_changes(const std::stop_token& stop);

  const std::filesystem::path file_;
  const std::filesystem::path share_file_;
  std::atomic<bool> uses_tokens_ = !file_.empty();
  // Held while the share file or the database is used, so that calls need not wait for those.
  std::mutex writer_mutex_;
  std::optional<SharedLists> shared_;
  const std::string peer_secret_;
  std::mutex mutex_;  // Guards the eight below.
  std::vector<Token> tokens_;
  std::optional<std::vector<Token>> file_tokens_;  // As last read.
  bool file_is_unshared_ = false;                  // Its last change is not in the database yet.
  std::vector<Token> shares_;
  // Of the file as last read, if any later change is sure to differ from it.
  std::optional<Stamp> stamp_;
  bool unreadable_ = false;
  Time swept_at_ = present_time();  // Calls whose tokens had expired by then have been ended.
  std::list<Admitted> admitted_;
  std::jthread follower_;
};

}  // namespace rigcast::access
