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
      : membership_(membership), limit_(options.lease + std::chrono::seconds(3)) {}

  // Runs `attempt` until it does not fail with kUnavailable, `may_repeat()` is false, or time is
  // up. That is shortly before the call's deadline, so that the caller is told the cause. A call
  // from another server gets one attempt, since that server is seeing it through.
  void persist(const api::Call& call, const std::function<void()>& attempt,
               const std::function<bool()>& may_repeat) const;

 private:
  const Membership& membership_;
  const std::chrono::milliseconds limit_;
};

}  // namespace rigcast::cluster
