#include "server/web/multiplexer.h"

#include <algorithm>
#include <span>
#include <utility>

#include "server/api/methods.h"
#include "server/web/open_call.h"

namespace rigcast::web {
namespace {

constexpr std::size_t kMaxOpenCalls = 100;

const api::Method* find_method(const api::Backend& backend, const std::string& path) {
  const std::span<const api::Method> all = api::methods_of(backend);
  const auto found = std::ranges::find(all, path, &api::Method::path);
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

Multiplexer::Multiplexer(const api::Backend& backend, Workers& workers, Peer peer,
                         std::chrono::nanoseconds peer_timeout, Wake wake)
    : backend_(backend),
      workers_(workers),
      peer_(std::move(peer)),
      peer_timeout_(peer_timeout),
      wake_(std::move(wake)) {}

bool Multiplexer::knows_peer() const { return backend_.gate.knows(peer_.authorization); }

bool Multiplexer::wants_input() const {
  const auto is_backlogged = [](const auto& entry) { return entry.second.call->is_backlogged(); };
  return refusals_.size() < kMaxOpenCalls && std::ranges::none_of(calls_, is_backlogged);
}

void Multiplexer::receive(v1::ClientFrame& frame) {
  if (frame.has_hello()) refuse("only the first frame may hold a hello");
  if (!frame.method().empty()) {
    if (frame.call() <= last_call_) refuse("a new call needs a number above {}", last_call_);
    last_call_ = frame.call();
    begin(frame);
  } else if (frame.call() == 0 || frame.call() > last_call_) {
    refuse("call {} has not begun", frame.call());
  }
  const auto found = calls_.find(frame.call());
  if (found == calls_.end()) return;
  OpenCall& call = *found->second.call;
  if (frame.has_message()) call.receive(std::move(*frame.mutable_message()));
  if (frame.half_close()) call.end_input();
  if (frame.cancel()) call.cancel_now();
  review(found);
}

void Multiplexer::begin(v1::ClientFrame& frame) {
  const auto turn_down = [&](const api::Status& status) {
    refusals_.emplace_back().set_call(frame.call());
    write_status(status, *refusals_.back().mutable_status());
  };
  const api::Method* method = find_method(backend_, frame.method());
  if (is_stopping_) return turn_down(api::stopping_status());
  if (method == nullptr) {
    return turn_down({api::StatusCode::kUnimplemented,
                      "the server lacks this method; it may be an older release"});
  }
  if (!method->descriptor().client_streaming() && !frame.has_message()) {
    return turn_down({api::StatusCode::kInvalidArgument,
                      "the frame that begins this call must hold its request"});
  }
  if (calls_.size() >= kMaxOpenCalls) {
    return turn_down({api::StatusCode::kResourceExhausted,
                      fmt::format("a socket may have {} calls open at once", kMaxOpenCalls)});
  }
  const auto wake = [wake = wake_, id = frame.call()] { wake(id); };
  // An upload that waited would hold up its socket, and a large request would hold memory.
  const bool may_wait =
      !method->descriptor().client_streaming() && frame.message().size() <= kSmallRequestBytes;
  calls_[frame.call()].call =
      open_call({backend_, *method, peer_, peer_timeout_, wake}, workers_, may_wait);
}

void Multiplexer::attend(std::uint32_t call) {
  const auto found = calls_.find(call);
  if (found == calls_.end()) return;
  found->second.call->heed_cancellation();
  review(found);
}

void Multiplexer::review(Calls::iterator call) {
  Entry& entry = call->second;
  if (!entry.call->is_answered()) {
    if (!std::exchange(entry.is_queued, true)) turns_.push_back(call->first);
  } else if (!entry.call->is_busy()) {
    calls_.erase(call);
  }
}

bool Multiplexer::next(v1::ServerFrame& frame) {
  if (!refusals_.empty()) {
    frame = std::move(refusals_.front());
    refusals_.pop_front();
    return true;
  }
  while (!turns_.empty()) {
    const auto call = calls_.find(turns_.front());
    turns_.pop_front();
    if (call == calls_.end()) continue;
    call->second.is_queued = false;
    if (!call->second.call->next(frame)) continue;
    frame.set_call(call->first);
    review(call);
    return true;
  }
  return false;
}

void Multiplexer::end_sessions() {
  is_stopping_ = true;
  for (auto call = calls_.begin(); call != calls_.end();) {
    if (call->second.call->is_session()) call->second.call->end(api::stopping_status());
    review(call++);
  }
}

void Multiplexer::end_all_calls() {
  for (auto call = calls_.begin(); call != calls_.end();) {
    call->second.call->end(api::stopping_status());
    review(call++);
  }
}

void Multiplexer::abandon() {
  for (auto call = calls_.begin(); call != calls_.end();) {
    call->second.call->cancel_now();
    review(call++);
  }
  for (v1::ServerFrame unsent; next(unsent);) unsent.Clear();
}

bool Multiplexer::has_answered_all() const {
  const auto is_answered = [](const auto& entry) { return entry.second.call->is_answered(); };
  return refusals_.empty() && std::ranges::all_of(calls_, is_answered);
}

}  // namespace rigcast::web
