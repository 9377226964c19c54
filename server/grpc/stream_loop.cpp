#include "server/grpc/stream_loop.h"

#include <utility>

#include "server/grpc/stream.h"

namespace rigcast::rpc {

StreamLoop::StreamLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)) {}

StreamLoop::~StreamLoop() {
  enter(Phase::kDraining);
  if (thread_.joinable()) {
    thread_.join();
  } else {
    run();
  }
}

void StreamLoop::add(std::unique_ptr<Stream> stream) {
  const Id id = ++last_id_;
  streams_.emplace(id, std::move(stream)).first->second->listen(id);
}

void StreamLoop::start() {
  thread_ = std::thread([this] { run(); });
}

void StreamLoop::wake(Id id) {
  const std::lock_guard lock(mutex_);
  woken_.push_back(id);
  set_alarm();
}

void StreamLoop::end_streams() { enter(Phase::kEnding); }

void StreamLoop::enter(Phase phase) {
  const std::lock_guard lock(mutex_);
  phase_ = phase;
  set_alarm();
}

// The caller holds `mutex_`.
void StreamLoop::set_alarm() {
  if (phase_ != Phase::kClosed && !std::exchange(alarm_set_, true)) {
    alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &alarm_);
  }
}

template <class Action>
void StreamLoop::visit(Id id, Action action) {
  const auto found = streams_.find(id);
  if (found == streams_.end()) return;
  Stream& stream = *found->second;
  action(stream);
  if (stream.over()) streams_.erase(id);
}

void StreamLoop::run() {
  void* completed = nullptr;
  bool ok = false;
  while (queue_->Next(&completed, &ok)) {
    if (completed == &alarm_) {
      on_alarm();
    } else {
      const Tag& tag = *static_cast<Tag*>(completed);
      visit(tag.stream, [&](Stream&) { tag.completed(ok); });
    }
    if (known_phase_ == Phase::kDraining && streams_.empty()) {
      known_phase_ = Phase::kClosed;
      enter(Phase::kClosed);
      queue_->Shutdown();
    }
  }
}

void StreamLoop::on_alarm() {
  const bool was_serving = known_phase_ == Phase::kServing;
  std::vector<Id> woken;
  {
    const std::lock_guard lock(mutex_);
    alarm_set_ = false;
    woken.swap(woken_);
    known_phase_ = phase_;
  }
  for (const Id id : woken) visit(id, [](Stream& stream) { stream.on_woken(); });

  if (was_serving && known_phase_ != Phase::kServing) {
    for (const auto& [id, stream] : streams_) stream->on_server_stopping();
  }
}

}  // namespace rigcast::rpc
