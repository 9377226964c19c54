#include "rpc/drag_stream.h"

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "rpc/stream.h"
#include "state/drag.h"

namespace rigcast::rpc {
namespace {

// The loop reads steps as they come and keeps the latest. A thread of the drag's own solves them,
// for that takes time and may wait for the rig's writer.
class DragStream final : public Stream<v1::DragRequest, v1::DragResponse> {
 public:
  DragStream(StreamLoop& loop, const Backend& backend, PoseServiceBase& service)
      : Stream(loop, backend, "Drag"), backend_(backend), service_(service) {}

 private:
  enum class Ending { kNone, kCommit, kCancel };

  void request_call(grpc::ServerContext& context, Wire& wire, void* tag) override {
    service_.RequestDrag(&context, &wire, loop().queue(), loop().queue(), tag);
  }

  std::unique_ptr<Member> successor() override {
    return std::make_unique<DragStream>(loop(), backend_, service_);
  }

  void on_message(v1::DragRequest& request) override {
    if (!solver_.joinable()) {
      solver_ = std::jthread([this, rig = request.rig()] { solve_steps(rig); });
    }
    if (request.cancel()) return break_off(Ending::kCancel);
    const std::lock_guard lock(mutex_);
    if (ending_ == Ending::kNone) step_ = std::move(request);
    asked_.notify_one();
  }

  void on_end_of_input() override {
    if (!solver_.joinable()) refuse("the stream ended before it named a rig");
    end_with(Ending::kCommit);
  }

  void on_writable() override {
    std::unique_lock lock(mutex_);
    // The answer to the last step goes out before the message that ends the stream.
    const std::optional<v1::DragResponse> reply = std::exchange(reply_ ? reply_ : last_reply_, {});
    const std::optional<grpc::Status> result = result_;
    lock.unlock();
    if (reply) {
      write(*reply);
    } else if (result) {
      close(*result);
    }
  }

  void on_close() override { break_off(Ending::kCommit); }

  [[nodiscard]] bool working() const override {
    const std::lock_guard lock(mutex_);
    return solver_.joinable() && !result_;
  }

  void end_with(Ending ending) {
    const std::lock_guard lock(mutex_);
    if (ending_ == Ending::kNone) ending_ = ending;
    asked_.notify_one();
  }

  // Nobody wants the answer to the step being solved, if there is one.
  void break_off(Ending ending) {
    end_with(ending);
    broken_off_ = true;
  }

  // These two run on the drag's own thread.
  void solve_steps(const std::string& rig) {
    const std::function<void()> wake = waker();
    std::optional<v1::DragResponse> last_reply;
    grpc::Status status = call().attempt([&] {
      state::Drag drag(backend_.registry, rig, call().user());
      last_reply = follow_pointer(drag, wake) == Ending::kCommit ? drag.commit() : drag.cancel();
    });
    {
      const std::lock_guard lock(mutex_);
      last_reply_ = std::move(last_reply);
      result_ = std::move(status);
    }
    wake();
  }

  Ending follow_pointer(state::Drag& drag, const std::function<void()>& wake) {
    std::unique_lock lock(mutex_);
    while (true) {
      asked_.wait(lock, [this] { return step_ || ending_ != Ending::kNone; });
      if (!step_ || ending_ == Ending::kCancel) return ending_;
      v1::DragRequest step = *std::exchange(step_, {});
      lock.unlock();
      std::optional<v1::DragResponse> reply;
      try {
        reply = drag.step(std::move(step), [this] { return broken_off_.load(); });
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kCancelled) throw;
      }
      lock.lock();
      reply_ = std::move(reply);
      wake();
    }
  }

  const Backend& backend_;
  PoseServiceBase& service_;

  mutable std::mutex mutex_;  // Guards the five below.
  std::optional<v1::DragRequest> step_;
  Ending ending_ = Ending::kNone;
  std::optional<v1::DragResponse> reply_;
  std::optional<v1::DragResponse> last_reply_;
  std::optional<grpc::Status> result_;

  std::atomic<bool> broken_off_ = false;
  std::condition_variable asked_;
  std::jthread solver_;
};

}  // namespace

void listen_for_drags(StreamLoop& loop, const Backend& backend, PoseServiceBase& service) {
  loop.add(std::make_unique<DragStream>(loop, backend, service));
}

}  // namespace rigcast::rpc
