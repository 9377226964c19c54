// The part of the gate that makes, lists and revokes shares.

#include <algorithm>
#include <set>

#include "common/base/error.h"
#include "server/access/gate.h"
#include "server/access/locked_file.h"

namespace rigcast::access {
namespace {

std::string share_id(const Token& token) { return token.hash.substr(0, 12); }

// The mark keeps a guest from passing for the holder of a token, and from undoing their changes.
// Undo goes by name, so a number tells apart shares that would have the same one.
std::string guest_name(const std::string& given, const Token& token,
                       const std::vector<Share>& others) {
  std::set<std::string_view> taken;
  for (const Share& other : others) taken.insert(other.token.name);
  const std::string stem = given.empty() ? "guest " + share_id(token).substr(0, 4) : given;
  const std::string mark = given.empty() ? "" : " (guest)";
  std::string name = stem + mark;
  for (int number = 2; taken.contains(name); ++number) {
    name = fmt::format("{} {}{}", stem, number, mark);
  }
  return name;
}

std::optional<Time> earlier_of(std::optional<Time> a, std::optional<Time> b) {
  if (a && b) return std::min(*a, *b);
  return a ? a : b;
}

}  // namespace

std::vector<Share> Gate::shares() {
  const std::scoped_lock lock(mutex_);
  // No share works meanwhile, and a list that was stored so would lose them all.
  if (unreadable_ && !shared_)
    fail(ErrorCode::kUnavailable, "the server cannot read its token file");
  std::vector<Share> working;
  for (const Token& token : shares_) {
    if (still_works(token)) working.push_back({share_id(token), creator_of(token)->name, token});
  }
  std::ranges::sort(working, {}, &Share::id);
  return working;
}

std::pair<Share, std::string> Gate::create_share(const Caller& creator,
                                                 const ShareRequest& request) {
  if (request.guest.size() > kMaxShareNameBytes || request.guest.starts_with(' ')) {
    refuse("a guest's name may have at most {} bytes, and no space at its start",
           kMaxShareNameBytes);
  }
  Token token{.role = request.role,
              .limits = {.rigs = {request.rig},
                         .expires = earlier_of(request.expires, creator.limits.expires),
                         .creator = creator.hash}};
  std::string secret = issue_secret(token);

  const std::scoped_lock lock(writer_mutex_);
  while (true) {
    exchange_lists();
    std::vector<Share> all = shares();
    if (all.size() >= kMaxShares) {
      fail(ErrorCode::kResourceExhausted, "the server has its limit of {} shares; revoke one first",
           kMaxShares);
    }
    token.name = guest_name(request.guest, token, all);
    all.push_back({share_id(token), creator.name, token});
    if (store_shares(all)) return {all.back(), std::move(secret)};
  }
}

Share Gate::revoke_share(const Caller& caller, std::string_view id) {
  const std::scoped_lock lock(writer_mutex_);
  while (true) {
    exchange_lists();
    std::vector<Share> all = shares();
    const auto found = std::ranges::find(all, id, &Share::id);
    if (found == all.end() || !caller.limits.covers(found->token.limits.rigs.front())) {
      fail(ErrorCode::kNotFound, "no share has that id; see 'rigcast shares'");
    }
    Share revoked = std::move(*found);
    all.erase(found);
    if (store_shares(all)) return revoked;
  }
}

bool Gate::store_shares(const std::vector<Share>& shares) {
  std::vector<Token> tokens;
  tokens.reserve(shares.size());
  for (const Share& share : shares) tokens.push_back(share.token);
  if (!shared_) {
    // It takes no lock: the server holds the one on the data folder.
    replace_file(share_file_, format_tokens(tokens));
  } else if (!shared_->put_shares(tokens)) {
    return false;
  }
  const std::scoped_lock lock(mutex_);
  adopt_shares(shared_ ? shared_->shares() : tokens);
  return true;
}

}  // namespace rigcast::access
