#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/error.h"
#include "server/api/backend.h"
#include "server/api/status.h"

namespace rigcast::api {

// The keys of the metadata that says who calls; see access::Claim.
inline constexpr const char* kAuthorizationKey = "authorization";
inline constexpr const char* kUserKey = "rigcast-user-bin";
inline constexpr const char* kPeerKey = "rigcast-peer";

// What a transport knows of one call, and can do to it.
class CallContext {
 public:
  virtual ~CallContext() = default;

  // Empty if the caller sent none under this key.
  [[nodiscard]] virtual std::string_view metadata(const char* key) const = 0;
  // The caller's address, for the log.
  [[nodiscard]] virtual std::string peer() const = 0;
  // True once the caller has gone, the deadline has passed or the server stops.
  [[nodiscard]] virtual bool cancelled() const = 0;
  // When the caller stops waiting.
  [[nodiscard]] virtual std::chrono::system_clock::time_point deadline() const {
    return std::chrono::system_clock::time_point::max();
  }
  // Ends the call from any thread, without blocking.
  virtual void cancel() = 0;
};

// One call, unary or streaming, on any transport. Each goes through admit(), attempt() and end(),
// which check access, turn errors into a status, and keep the log and the metrics.
class Call {
 public:
  // `backend`, `context` and the text of `rule` must outlive it.
  Call(const Backend& backend, CallContext& context, access::Rule rule)
      : backend_(backend), context_(context), rule_(rule) {}

  // Throws unless the caller may make this call.
  void admit();

  // Runs `work()`, and gives the status for whatever it throws.
  template <class Work>
  Status attempt(Work&& work) const {
    try {
      std::forward<Work>(work)();
      return {};
    } catch (const std::exception& error) {
      return failure(error);
    }
  }

  // Takes note of how the call ended.
  void end(const Status& status) const;

  // All three, for a call that runs `work()` to its end on this thread.
  template <class Work>
  Status serve(Work&& work) {
    Status status = attempt([&] {
      admit();
      std::forward<Work>(work)();
    });
    end(status);
    return status;
  }

  // These need admit() to have passed.
  [[nodiscard]] const access::Caller& caller() const { return pass_->caller(); }
  [[nodiscard]] const std::string& user() const { return caller().name; }
  [[nodiscard]] bool is_from_peer() const { return !context_.metadata(kPeerKey).empty(); }

  // For long work to poll. Sessions do not: they are closed.
  [[nodiscard]] std::function<bool()> cancelled() const {
    return [context = &context_] { return context->cancelled(); };
  }

  [[nodiscard]] std::string_view method() const { return rule_.method; }
  [[nodiscard]] const CallContext& context() const { return context_; }
  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] state::Registry& registry() const { return backend_.registry; }

  // Runs `work(const state::Snapshot&)` on a rig's latest state. Errors name the rig.
  template <class Work>
  void read_rig(const std::string& rig, Work work) const {
    const auto snapshot = registry().present(rig);
    in_context("rig", rig, [&] { work(*snapshot); });
  }

 private:
  [[nodiscard]] Status failure(const std::exception& error) const;

  const Backend& backend_;
  CallContext& context_;
  access::Rule rule_;
  std::optional<std::chrono::steady_clock::time_point> start_;
  std::optional<access::Gate::Pass> pass_;
};

}  // namespace rigcast::api
