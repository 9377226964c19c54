#include "server/api/sessions/stream_session.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "server/live/streams/joint_stream.h"

namespace rigcast::api {
namespace {

using SteadyClock = std::chrono::steady_clock;

// Each state that is shown costs a message to every watcher. This is two for each frame at 60 Hz.
constexpr std::chrono::milliseconds kPauseBetweenStates{8};
constexpr std::chrono::seconds kQuietAfter{1};

// The transport's thread checks and merges each message. A thread of the stream's own shows the
// result, for that may wait for the rig's writer.
class StreamSession final
    : public SessionOf<v1::StreamJointStatesRequest, v1::StreamJointStatesResponse> {
 public:
  explicit StreamSession(SessionContext context) : context_(std::move(context)) {}
  ~StreamSession() override { end(); }

  void end_input() override {
    if (!publisher_.joinable()) refuse("the stream ended before it named a rig");
    end();
  }

  Output poll() override {
    const std::lock_guard lock(mutex_);
    if (!replies_.empty()) {
      auto reply = std::make_unique<v1::StreamJointStatesResponse>(std::move(replies_.front()));
      replies_.pop_front();
      return {.response = std::move(reply)};
    }
    if (error_) std::rethrow_exception(error_);
    return {.finished = publisher_done_};
  }

  void close() override { end(); }

  [[nodiscard]] bool busy() const override {
    const std::lock_guard lock(mutex_);
    return publisher_.joinable() && !publisher_done_;
  }

 private:
  struct Job {
    JointState state;
    bool keep = false;
  };

  void on_request(v1::StreamJointStatesRequest& request) override {
    const std::vector<std::string> names(std::make_move_iterator(request.mutable_names()->begin()),
                                         std::make_move_iterator(request.mutable_names()->end()));
    const bool first = !publisher_.joinable();
    const std::lock_guard lock(mutex_);
    if (request.keep() && keeps_.size() + replies_.size() >= state::kMaxUnansweredKeeps) {
      fail(ErrorCode::kResourceExhausted, "{} keeps await their answers; wait for those first",
           state::kMaxUnansweredKeeps);
    }
    merger_.add(names, std::span(request.positions().data(), request.positions().size()));

    const bool has_state = first || !request.positions().empty();
    if (has_state) heard_at_ = SteadyClock::now();
    if (request.keep()) {
      keeps_.push_back(merger_.state());
      unshown_ = false;
      asked_.notify_one();
    } else if (has_state && !std::exchange(unshown_, true)) {
      asked_.notify_one();
    }
    if (first) publisher_ = std::jthread([this, rig = request.rig()] { run_publisher(rig); });
  }

  void end() {
    const std::lock_guard lock(mutex_);
    ending_ = true;
    asked_.notify_one();
  }

  // These three run on the stream's own thread.
  void run_publisher(const std::string& rig) {
    std::exception_ptr error;
    try {
      state::JointStream stream(context_.registry, rig, context_.user);
      for (bool first = true; std::optional<Job> job = await_job(stream); first = false) {
        v1::StreamJointStatesResponse reply = stream.show(std::move(job->state), job->keep);
        const bool answers = first || reply.kept() || !reply.warnings().empty();
        pause_after(answers ? std::optional(std::move(reply)) : std::nullopt);
      }
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    {
      const std::lock_guard lock(mutex_);
      error_ = std::move(error);
      publisher_done_ = true;
    }
    context_.wake();
  }

  // Nothing once the stream has ended and all that it sent has been shown.
  std::optional<Job> await_job(state::JointStream& stream) {
    std::unique_lock lock(mutex_);
    const auto is_asked = [this] { return !keeps_.empty() || unshown_ || ending_; };
    if (!asked_.wait_until(lock, heard_at_ + kQuietAfter, is_asked)) {
      lock.unlock();
      stream.mark_quiet();
      lock.lock();
      asked_.wait(lock, is_asked);
    }
    if (!keeps_.empty()) {
      Job job{std::move(keeps_.front()), true};
      keeps_.pop_front();
      return job;
    }
    if (std::exchange(unshown_, false)) return Job{merger_.state()};
    return std::nullopt;
  }

  void pause_after(std::optional<v1::StreamJointStatesResponse> reply) {
    std::unique_lock lock(mutex_);
    if (reply) {
      replies_.push_back(std::move(*reply));
      context_.wake();
    }
    asked_.wait_for(lock, kPauseBetweenStates, [this] { return !keeps_.empty() || ending_; });
  }

  const SessionContext context_;

  mutable std::mutex mutex_;  // Guards the eight below.
  JointStateMerger merger_;
  bool unshown_ = false;
  SteadyClock::time_point heard_at_;
  std::deque<JointState> keeps_;  // Each as it was when its message came.
  bool ending_ = false;
  std::deque<v1::StreamJointStatesResponse> replies_;
  std::exception_ptr error_;
  bool publisher_done_ = false;

  std::condition_variable asked_;
  std::jthread publisher_;  // Last, so that it is joined first.
};

}  // namespace

std::unique_ptr<SessionOf<v1::StreamJointStatesRequest, v1::StreamJointStatesResponse>>
open_joint_stream(SessionContext context) {
  return std::make_unique<StreamSession>(std::move(context));
}

}  // namespace rigcast::api
