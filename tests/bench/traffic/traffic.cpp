#include "tests/bench/traffic/traffic.h"

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "common/base/error.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/watch_service.grpc.pb.h"
#include "tests/bench/traffic/events.h"
#include "tests/harness/wait.h"

namespace rigcast::bench {

struct TimedDrag::Stream {
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::DragRequest, v1::DragResponse>> call;
};

TimedDrag::TimedDrag(const Measured& contender) : stream_(std::make_unique<Stream>()) {
  stream_->call = v1::PoseService::Stub(contender.connect()).Drag(&stream_->context);
}

TimedDrag::~TimedDrag() { stream_->context.TryCancel(); }

std::vector<Stamp> TimedDrag::run(double duration_s) {
  std::vector<Stamp> steps(static_cast<std::size_t>(duration_s * kDragHertz) + 1);
  const std::uint64_t first_step = last_step_ + 1;
  last_step_ += steps.size();
  std::size_t answered = 0;
  std::thread replies([&] {
    for (v1::DragResponse reply; answered < steps.size() && stream_->call->Read(&reply);) {
      while (first_step + answered <= reply.step()) steps[answered++].sequence = reply.sequence();
    }
  });
  const auto start = SteadyClock::now();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const v1::DragRequest request = drag_step(first_step + i);
    std::this_thread::sleep_until(start + std::chrono::microseconds(1'000'000 * i / kDragHertz));
    steps[i].time = SteadyClock::now();
    stream_->call->Write(request);
  }
  replies.join();
  if (answered < steps.size()) {
    fail(ErrorCode::kUnavailable, "the drag failed: {}", stream_->call->Finish().error_message());
  }
  return steps;
}

class Audience::Watcher {
 public:
  Watcher(const Measured& contender, grpc::CompletionQueue& queue, bool paced) : paced_(paced) {
    request_.set_rig(kHumanoid);
    request_.set_credits(paced ? 2 : 0);
    call_ = v1::WatchService::Stub(contender.connect()).PrepareAsyncWatchRig(&context, &queue);
    call_->StartCall(&on_start_);
  }

  grpc::ClientContext context;
  std::vector<Stamp> arrivals;
  // One more than the latest sequence number; 0 before the first state.
  std::atomic<std::uint64_t> progress = 0;
  // The operations under way. The watch has ended when there are none.
  std::atomic<int> pending = 1;

 private:
  // Counts the operation as done only after `work` has started any that follow from it.
  Event completion(Event work) {
    return [this, work = std::move(work)](bool ok) {
      work(ok);
      --pending;
    };
  }

  void read() {
    ++pending;
    call_->Read(&state_, &on_read_);
  }

  void write() {
    ++pending;
    writing_ = true;
    call_->Write(request_, &on_write_);
    request_.Clear();
  }

  bool paced_;
  bool writing_ = false;
  v1::WatchRigRequest request_;
  v1::WatchRigResponse state_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::WatchRigRequest, v1::WatchRigResponse>> call_;

  Event on_start_ = completion([this](bool) {
    write();
    read();
  });
  Event on_write_ = completion([this](bool ok) {
    writing_ = false;
    if (ok && request_.credits() > 0) write();
  });
  Event on_read_ = completion([this](bool ok) {
    if (!ok) return;
    arrivals.push_back({state_.sequence(), SteadyClock::now()});
    progress = state_.sequence() + 1;
    if (paced_) request_.set_credits(request_.credits() + 1);
    if (paced_ && !writing_) write();
    read();
  });
};

Audience::Audience(const Measured& contender, int size, bool paced) {
  for (int i = 0; i < size; ++i) {
    watchers_.push_back(std::make_unique<Watcher>(contender, queue_, paced));
  }
  reader_ = std::thread([this] { run_events(queue_); });
  wait_for(0);
}

Audience::~Audience() {
  if (reader_.joinable()) finish();
}

void Audience::wait_for(std::uint64_t sequence) const {
  const auto has_it = [&](const auto& watcher) { return watcher->progress > sequence; };
  if (!test::wait_until([&] { return std::ranges::all_of(watchers_, has_it); })) {
    fail(ErrorCode::kUnavailable, "state {} never reached every watcher", sequence);
  }
}

std::vector<std::vector<Stamp>> Audience::finish() {
  for (const auto& watcher : watchers_) watcher->context.TryCancel();
  std::vector<std::vector<Stamp>> arrivals;
  for (const auto& watcher : watchers_) {
    (void)test::wait_until([&] { return watcher->pending == 0; });
    arrivals.push_back(std::move(watcher->arrivals));
  }
  queue_.Shutdown();
  reader_.join();
  return arrivals;
}

}  // namespace rigcast::bench
