#pragma once

#include <chrono>
#include <functional>

#include "server/api/call.h"
#include "server/cluster/membership.h"

namespace rigcast::cluster {

// Sees a call through a takeover, or a short absence of the database, so that its caller need not.
class Patience {
 public:
  Patience(const Membership& membership, const Options& options)
      : membership_(membership), limit_(options.lease + kGrace) {}

  // Runs `attempt` until it does not fail with kUnavailable, `may_repeat()` is false, or time is
  // up. That is shortly before the call's deadline, so that the caller is told the cause. A call
  // from another server gets one attempt, since that server is seeing it through.
  void persist(const api::Call& call, const std::function<void()>& attempt,
               const std::function<bool()>& may_repeat) const;

  // How long a takeover is waited for.
  [[nodiscard]] std::chrono::milliseconds limit() const { return limit_; }

 private:
  // Beyond the end of a lease: another server's, or this one's own.
  static constexpr std::chrono::seconds kGrace{3};

  const Membership& membership_;
  const std::chrono::milliseconds limit_;
};

}  // namespace rigcast::cluster
