#include "server/api/sessions/drag_session.h"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "common/base/error.h"
#include "server/live/drag.h"

namespace rigcast::api {
namespace {

// The transport's thread keeps the latest step. A thread of the drag's own solves it, for that
// takes time and may wait for the rig's writer.
class DragSession final : public SessionOf<v1::DragRequest, v1::DragResponse> {
 public:
  explicit DragSession(SessionContext context) : context_(std::move(context)) {}
  ~DragSession() override { interrupt(Ending::kCommit); }

  void end_input() override {
    if (!solver_.joinable()) refuse("the stream ended before it named a rig");
    end_with(Ending::kCommit);
  }

  Output poll() override {
    const std::lock_guard lock(mutex_);
    // The answer to the last step goes out before the message that ends the stream.
    if (reply_) return {.response = std::move(reply_)};
    if (last_reply_) return {.response = std::move(last_reply_)};
    if (error_) std::rethrow_exception(error_);
    return {.finished = solver_done_};
  }

  void close() override { interrupt(Ending::kCommit); }

  [[nodiscard]] bool busy() const override {
    const std::lock_guard lock(mutex_);
    return solver_.joinable() && !solver_done_;
  }

 private:
  enum class Ending { kNone, kCommit, kCancel };
  using Reply = std::unique_ptr<v1::DragResponse>;

  void on_request(v1::DragRequest& request) override {
    if (!solver_.joinable()) {
      solver_ = std::jthread([this, rig = request.rig()] { run_solver(rig); });
    }
    if (request.cancel()) return interrupt(Ending::kCancel);
    const std::lock_guard lock(mutex_);
    if (ending_ == Ending::kNone) step_ = std::move(request);
    asked_.notify_one();
  }

  void end_with(Ending ending) {
    const std::lock_guard lock(mutex_);
    if (ending_ == Ending::kNone) ending_ = ending;
    asked_.notify_one();
  }

  // Nobody wants the answer to the step being solved, if there is one.
  void interrupt(Ending ending) {
    end_with(ending);
    interrupted_ = true;
  }

  // These two run on the drag's own thread.
  void run_solver(const std::string& rig) {
    Reply last_reply;
    std::exception_ptr error;
    try {
      state::Drag drag(context_.registry, rig, context_.user);
      last_reply = std::make_unique<v1::DragResponse>(
          solve_until_ended(drag) == Ending::kCommit ? drag.commit() : drag.cancel());
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    {
      const std::lock_guard lock(mutex_);
      last_reply_ = std::move(last_reply);
      error_ = std::move(error);
      solver_done_ = true;
    }
    context_.wake();
  }

  Ending solve_until_ended(state::Drag& drag) {
    std::unique_lock lock(mutex_);
    while (true) {
      asked_.wait(lock, [this] { return step_ || ending_ != Ending::kNone; });
      if (!step_ || ending_ == Ending::kCancel) return ending_;
      v1::DragRequest step = *std::exchange(step_, {});
      lock.unlock();
      Reply reply;
      try {
        reply = std::make_unique<v1::DragResponse>(
            drag.step(std::move(step), [this] { return interrupted_.load(); }));
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kCancelled) throw;
      }
      lock.lock();
      reply_ = std::move(reply);
      context_.wake();
    }
  }

  const SessionContext context_;

  mutable std::mutex mutex_;  // Guards the six below.
  std::optional<v1::DragRequest> step_;
  Ending ending_ = Ending::kNone;
  Reply reply_;
  Reply last_reply_;
  std::exception_ptr error_;
  bool solver_done_ = false;

  std::atomic<bool> interrupted_ = false;
  std::condition_variable asked_;
  std::jthread solver_;  // Last, so that it is joined first.
};

}  // namespace

std::unique_ptr<SessionOf<v1::DragRequest, v1::DragResponse>> open_drag(SessionContext context) {
  return std::make_unique<DragSession>(std::move(context));
}

}  // namespace rigcast::api
