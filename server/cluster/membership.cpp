#include "server/cluster/membership.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "common/base/error.h"
#include "server/cluster/repeater.h"
#include "server/logs/logs.h"

namespace rigcast::cluster {
namespace {

constexpr int kBeatsPerLease = 6;
constexpr std::chrono::milliseconds kLongestBeat{500};
constexpr std::chrono::milliseconds kPastLeaseEnd{10};

}  // namespace

Uptime uptime() {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

Membership::Membership(journal::Directory& directory, const Options& options)
    : directory_(directory), release_(options.release), lease_(options.lease) {}

Membership::~Membership() {
  if (!heart_.joinable()) return;
  heart_ = {};
  leave();
}

void Membership::join(std::string address) {
  {
    const std::lock_guard asking(lease_mutex_);
    address_ = std::move(address);
    take_lease();
  }
  read_members();
  heart_ = repeat([this] { return beat(); });
}

void Membership::leave() {
  const std::lock_guard asking(lease_mutex_);
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(has_left_, true)) return;
  }
  try {
    directory_.leave();
  } catch (const Error& error) {
    logs::warning("the rigs are not handed over until the lease ends", {{"error", error.what()}});
  }
}

journal::ServerId Membership::id() const {
  const std::lock_guard lock(mutex_);
  return !has_left_ && uptime() < lease_ends_ ? id_ : 0;
}

bool Membership::has_left() const {
  const std::lock_guard lock(mutex_);
  return has_left_;
}

std::chrono::nanoseconds Membership::time_cut_off() const {
  const std::lock_guard lock(mutex_);
  const Uptime in_reach_until = has_left_ ? peers_asked_at_ + lease_ : lease_ends_;
  return std::max(uptime() - in_reach_until, Uptime::zero());
}

void Membership::require_database() const {
  if (time_cut_off() == Uptime::zero()) return;
  const std::lock_guard lock(mutex_);
  fail(ErrorCode::kUnavailable, "the server cannot renew its lease: {}",
       trouble_.empty() ? "the database has not answered in time" : trouble_);
}

bool Membership::has_gone(const Peer& peer) const {
  if (time_cut_off() > Uptime::zero()) return true;
  const std::lock_guard lock(mutex_);
  // One that was seen after the list was asked for may have joined since.
  return peer.id == id_ ||
         (peer.seen_at < peers_asked_at_ && std::ranges::count(peers_, peer.id, &Peer::id) == 0);
}

std::vector<Peer> Membership::peers() const {
  const std::lock_guard lock(mutex_);
  return peers_;
}

void Membership::refresh() {
  try {
    if (time_cut_off() == Uptime::zero()) read_members();
  } catch (const Error&) {
    return;  // The next beat reports it.
  }
}

std::chrono::nanoseconds Membership::beat() {
  std::chrono::nanoseconds pause = std::min(lease_ / kBeatsPerLease, kLongestBeat);
  std::string trouble;
  try {
    if (const std::lock_guard asking(lease_mutex_); !has_left()) {
      if (id() != 0) renew_lease();
      if (id() == 0) take_lease();
    }
    pause = std::min(pause, read_members());
  } catch (const Error& error) {
    trouble = error.what();
    pause /= 2;
  }
  const std::lock_guard lock(mutex_);
  if (trouble.empty() != trouble_.empty()) {
    trouble.empty() ? logs::info("the database answers again")
                    : logs::error("the database fails", {{"error", trouble}});
  }
  trouble_ = std::move(trouble);
  return pause;
}

// The tenth allows for clocks that run at different rates.
Uptime Membership::safe_end(Uptime asked_at) const { return asked_at + lease_ * 9 / 10; }

void Membership::take_lease() {
  const Uptime asked_at = uptime();
  const journal::ServerId id = directory_.join(address_, release_, lease_);
  const std::lock_guard lock(mutex_);
  if (id_ != 0) logs::warning("the lease had lapsed; joined again, owning no rig", {{"id", id}});
  id_ = id;
  lease_ends_ = safe_end(asked_at);
}

void Membership::renew_lease() {
  const Uptime asked_at = uptime();
  const bool renewed = directory_.renew();
  const std::lock_guard lock(mutex_);
  // A renewal that lands late counts for nothing: another server may not have seen it, and claimed.
  if (uptime() < lease_ends_) lease_ends_ = renewed ? safe_end(asked_at) : asked_at;
}

std::chrono::nanoseconds Membership::read_members() {
  const Uptime asked_at = uptime();
  const std::vector<journal::Member> members = directory_.members();
  std::chrono::milliseconds first_end = lease_;
  const std::lock_guard lock(mutex_);
  if (asked_at < peers_asked_at_) return kPastLeaseEnd;  // A later list has overtaken it.
  peers_.clear();
  peers_asked_at_ = asked_at;
  for (const journal::Member& member : members) {
    if (member.id == id_) continue;
    peers_.push_back({member.id, member.address, uptime()});
    first_end = std::min(first_end, member.lease_left);
  }
  return first_end + kPastLeaseEnd;
}

}  // namespace rigcast::cluster
