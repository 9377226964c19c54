#include "client/drag.h"

#include <grpcpp/grpcpp.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "client/retry.h"
#include "rigcast/v1/pose_service.grpc.pb.h"

namespace rigcast::client {

class Drag::Stream {
 public:
  enum class Ending { kNone, kCommit, kCancel };

  Stream(Client client, std::string rig, std::function<void()> on_news)
      : client_(std::move(client)),
        rig_(std::move(rig)),
        on_news_(std::move(on_news)),
        reader_([this](const std::stop_token& abandoned) { run(abandoned); }) {}

  ~Stream() {
    end(Ending::kCancel);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kGrace, [this] { return status_.has_value(); });
  }

  void move(v1::DragRequest step) {
    const std::lock_guard lock(mutex_);
    if (ending_ != Ending::kNone) return;
    ++steps_;
    if (step.step() == 0) step.set_step(steps_);
    last_step_ = step.step();
    unsent_ = std::move(step);
    changed_.notify_all();
  }

  void end(Ending ending) {
    const std::lock_guard lock(mutex_);
    if (ending_ != Ending::kNone) return;
    ending_ = ending;
    // Even a drag without steps has to name its rig.
    if (ending == Ending::kCancel || steps_ == 0) {
      unsent_.emplace().set_cancel(ending == Ending::kCancel);
    }
    changed_.notify_all();
  }

  std::optional<v1::DragResponse> latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

  std::optional<v1::DragResponse> await_answer() {
    std::unique_lock lock(mutex_);
    const auto is_answered = [this] { return latest_ && latest_->step() == last_step_; };
    changed_.wait(lock, [&] { return steps_ == 0 || is_answered() || status_.has_value(); });
    return is_answered() ? latest_ : std::nullopt;
  }

  bool done() const {
    const std::lock_guard lock(mutex_);
    return status_.has_value();
  }

  v1::DragResponse wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return status_.has_value(); });
    route_->check(*status_);
    return last_;
  }

 private:
  using Pipe = grpc::ClientReaderWriter<v1::DragRequest, v1::DragResponse>;
  static constexpr std::chrono::seconds kGrace{5};

  void run(const std::stop_token& abandoned) {
    route_.emplace(client_, CallOptions{.stop = abandoned});
    const grpc::Status status =
        route_->run([this](Attempt& attempt) { return run_stream(attempt); });
    announce([&] { status_ = status; });
  }

  grpc::Status run_stream(Attempt& attempt) {
    v1::PoseService::Stub stub(attempt.channel());
    const std::unique_ptr<Pipe> pipe = stub.Drag(attempt.context());
    {
      const std::jthread writer([&](const std::stop_token& stop) { write_steps(*pipe, stop); });
      for (v1::DragResponse reply; pipe->Read(&reply);) {
        attempt.note_open();
        if (awaits_server_) {
          const std::lock_guard lock(mutex_);
          awaits_server_ = false;
          changed_.notify_all();
          continue;
        }
        announce([&] { (reply.ended() ? last_ : latest_.emplace()) = reply; });
      }
    }
    return pipe->Finish();
  }

  void announce(const std::function<void()>& change) {
    {
      const std::lock_guard lock(mutex_);
      change();
      changed_.notify_all();
    }
    if (on_news_) on_news_();
  }

  // A server stores a drag whose stream breaks, so a step that has been sent must not go to a
  // second one. An empty step stores nothing, and finds a server that answers.
  bool find_server(Pipe& pipe, const std::stop_token& stop) {
    v1::DragRequest empty;
    empty.set_rig(rig_);
    if (!pipe.Write(empty)) return false;
    std::unique_lock lock(mutex_);
    return changed_.wait(lock, stop, [this] { return !awaits_server_; });
  }

  void write_steps(Pipe& pipe, const std::stop_token& stop) {
    if (client_.addresses().size() > 1 && !find_server(pipe, stop)) return;
    while (true) {
      std::unique_lock lock(mutex_);
      if (!changed_.wait(lock, stop, [this] { return unsent_ || ending_ != Ending::kNone; }))
        return;
      std::optional<v1::DragRequest> step = std::exchange(unsent_, std::nullopt);
      lock.unlock();
      if (!step) break;
      step->set_rig(rig_);
      if (!pipe.Write(*step)) return;
    }
    pipe.WritesDone();
  }

  const Client client_;
  const std::string rig_;
  const std::function<void()> on_news_;
  std::optional<Route> route_;  // The reader's, until it has set `status_`.

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  bool awaits_server_ = client_.addresses().size() > 1;  // Only the reader changes it.
  std::uint64_t steps_ = 0;
  std::uint64_t last_step_ = 0;
  std::optional<v1::DragRequest> unsent_;
  Ending ending_ = Ending::kNone;
  std::optional<v1::DragResponse> latest_;
  v1::DragResponse last_;
  std::optional<grpc::Status> status_;

  std::jthread reader_;  // Last, so that it starts after the rest and is joined before it.
};

Drag::Drag(Client client, std::string rig, std::function<void()> on_news)
    : stream_(std::make_unique<Stream>(std::move(client), std::move(rig), std::move(on_news))) {}

Drag::~Drag() = default;

void Drag::move(v1::DragRequest step) { stream_->move(std::move(step)); }

void Drag::commit() { stream_->end(Stream::Ending::kCommit); }

void Drag::cancel() { stream_->end(Stream::Ending::kCancel); }

std::optional<v1::DragResponse> Drag::latest() const { return stream_->latest(); }

std::optional<v1::DragResponse> Drag::await_answer() const { return stream_->await_answer(); }

bool Drag::done() const { return stream_->done(); }

v1::DragResponse Drag::finish() {
  commit();
  return stream_->wait();
}

}  // namespace rigcast::client
