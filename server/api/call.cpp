#include "server/api/call.h"

#include "common/model/validate.h"
#include "server/api/call_log.h"
#include "server/api/scope.h"

namespace rigcast::api {

void Call::admit() {
  start_ = std::chrono::steady_clock::now();
  if (backend_.metrics != nullptr) backend_.metrics->call_began(rule_.method);
  const access::Claim claim{context_.metadata(kAuthorizationKey), context_.metadata(kUserKey),
                            context_.metadata(kPeerKey)};
  pass_.emplace(backend_.gate, rule_, claim, [context = &context_] { context->cancel(); });
  require_name(user(), "user");
}

Status Call::failure(const std::exception& error) const {
  Status status = status_of(error, rule_.method);
  if (pass_) hide_other_rigs(caller(), status);
  return status;
}

void Call::end(const Status& status) const {
  if (!start_) return;  // A stream can end before it is accepted.
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - *start_;
  log_call(context_, rule_.method, pass_ ? std::string_view(user()) : "", status, time.count());
  if (backend_.metrics != nullptr) {
    backend_.metrics->call_ended(rule_.method, status_name(status.code), time.count());
  }
}

}  // namespace rigcast::api
