#include "rpc/stream_loop.h"

#include <utility>

#include "model/error.h"

namespace rigcast::rpc {

StreamLoop::StreamLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue, std::size_t max_streams)
    : queue_(std::move(queue)), max_streams_(max_streams) {}

StreamLoop::~StreamLoop() {
  enter(Phase::kDraining);
  if (thread_.joinable()) {
    thread_.join();
  } else {
    run();
  }
}

void StreamLoop::add(std::unique_ptr<Member> member) {
  const Id id = ++last_id_;
  members_.emplace(id, std::move(member)).first->second->listen(id);
}

void StreamLoop::start() {
  thread_ = std::thread([this] { run(); });
}

void StreamLoop::wake(Id id) {
  const std::lock_guard lock(mutex_);
  woken_.push_back(id);
  ring();
}

void StreamLoop::end_streams() { enter(Phase::kEnding); }

void StreamLoop::count_in() {
  if (known_phase_ != Phase::kServing) fail(ErrorCode::kUnavailable, "the server is stopping");
  if (open_streams_ >= max_streams_) {
    fail(ErrorCode::kResourceExhausted, "the server has its limit of {} open watches and drags",
         max_streams_);
  }
  ++open_streams_;
}

void StreamLoop::enter(Phase phase) {
  const std::lock_guard lock(mutex_);
  phase_ = phase;
  ring();
}

// The caller holds `mutex_`.
void StreamLoop::ring() {
  if (phase_ != Phase::kClosed && !std::exchange(alarm_set_, true)) {
    alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &alarm_);
  }
}

template <class Action>
void StreamLoop::visit(Id id, Action action) {
  const auto found = members_.find(id);
  if (found == members_.end()) return;
  Member& member = *found->second;
  action(member);
  if (member.over()) members_.erase(id);
}

void StreamLoop::run() {
  void* completed = nullptr;
  bool ok = false;
  while (queue_->Next(&completed, &ok)) {
    if (completed == &alarm_) {
      answer_alarm();
    } else {
      const Tag& tag = *static_cast<Tag*>(completed);
      visit(tag.member, [&](Member&) { tag.completed(ok); });
    }
    if (known_phase_ == Phase::kDraining && members_.empty()) {
      known_phase_ = Phase::kClosed;
      enter(Phase::kClosed);
      queue_->Shutdown();
    }
  }
}

void StreamLoop::answer_alarm() {
  const bool was_serving = known_phase_ == Phase::kServing;
  std::vector<Id> woken;
  {
    const std::lock_guard lock(mutex_);
    alarm_set_ = false;
    woken.swap(woken_);
    known_phase_ = phase_;
  }
  for (const Id id : woken) visit(id, [](Member& member) { member.woken(); });

  if (was_serving && known_phase_ != Phase::kServing) {
    for (const auto& [id, member] : members_) member->server_stopping();
  }
}

}  // namespace rigcast::rpc
