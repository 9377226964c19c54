#include "client/joint_stream.h"

#include <grpcpp/grpcpp.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "client/retry.h"
#include "common/base/error.h"
#include "common/model/joint_state.h"
#include "rigcast/v1/stream_service.grpc.pb.h"

namespace rigcast::client {

class JointStream::Sender {
 public:
  Sender(Client client, std::string rig, JointStreamOptions options)
      : client_(std::move(client)),
        rig_(std::move(rig)),
        options_(std::move(options)),
        reader_([this](const std::stop_token& stop) { run(stop); }) {}

  void await_opening() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return opened_ || done_; });
    require_open();
  }

  void send(std::span<const std::string> names, std::span<const double> positions) {
    const std::lock_guard lock(mutex_);
    require_open();
    try {
      merger_.add(names, positions);
    } catch (const Error& error) {
      throw RpcError(grpc::INVALID_ARGUMENT, error.what());
    }
    changed_.notify_all();
  }

  std::uint64_t keep() {
    const std::lock_guard one_at_a_time(keeping_);
    std::unique_lock lock(mutex_);
    require_open();
    keep_ = Keep::kWanted;
    changed_.notify_all();
    const auto is_over = [this] { return keep_ == Keep::kNone || done_; };
    do {
      changed_.wait(lock, [&] { return is_over() || lost_; });
    } while (!is_over() && changed_.wait_for(lock, client_.options().retry_for,
                                             [&] { return is_over() || !lost_; }));
    if (std::exchange(keep_, Keep::kNone) == Keep::kNone) return kept_revision_;
    require_open();
    std::rethrow_exception(lost_);
  }

  bool done() const {
    const std::lock_guard lock(mutex_);
    return done_;
  }

  void finish() {
    std::unique_lock lock(mutex_);
    ending_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, kGrace, [this] { return done_; });
    if (error_) std::rethrow_exception(error_);
  }

 private:
  using Pipe =
      grpc::ClientReaderWriter<v1::StreamJointStatesRequest, v1::StreamJointStatesResponse>;
  enum class Keep { kNone, kWanted, kSent };
  static constexpr std::chrono::seconds kGrace{5};

  // The caller holds `mutex_`.
  void require_open() const {
    if (error_) std::rethrow_exception(error_);
    if (ending_) throw RpcError(grpc::FAILED_PRECONDITION, "the stream has ended");
  }

  void run(const std::stop_token& stop) {
    Route route(client_, {.stop = stop});
    const auto work = [this](Attempt& attempt) { return run_connection(attempt); };
    while (!stop.stop_requested() && goes_on_after(route, route.run(work), stop)) route.pause();
    const std::lock_guard lock(mutex_);
    done_ = true;
    changed_.notify_all();
  }

  grpc::Status run_connection(Attempt& attempt) {
    {
      const std::lock_guard lock(mutex_);
      if (keep_ == Keep::kSent) keep_ = Keep::kWanted;  // The last connection took it along.
    }
    v1::StreamService::Stub stub(attempt.channel());
    const std::unique_ptr<Pipe> pipe = stub.StreamJointStates(attempt.context());
    {
      const std::jthread writer([&](const std::stop_token& over) { write_states(*pipe, over); });
      for (v1::StreamJointStatesResponse reply; pipe->Read(&reply);) {
        attempt.note_open();
        take_reply(reply);
      }
    }
    return pipe->Finish();
  }

  void take_reply(const v1::StreamJointStatesResponse& reply) {
    for (const std::string& warning : reply.warnings()) {
      if (warned_.insert(warning).second && options_.on_warning) options_.on_warning(warning);
    }
    const std::lock_guard lock(mutex_);
    opened_ = true;
    lost_ = nullptr;
    if (reply.kept() && keep_ == Keep::kSent) {
      keep_ = Keep::kNone;
      kept_revision_ = reply.revision();
    }
    changed_.notify_all();
  }

  bool goes_on_after(const Route& route, const grpc::Status& status, const std::stop_token& stop) {
    if (stop.stop_requested()) return false;
    try {
      route.check(status);
      return false;
    } catch (const RpcError& error) {
      std::unique_lock lock(mutex_);
      // A restarted server may not have the rig yet.
      if (!opened_ || !(worth_reconnecting(error.code()) || error.code() == grpc::NOT_FOUND)) {
        error_ = std::current_exception();
        return false;
      }
      if (ending_) return false;
      const bool is_news = !std::exchange(lost_, std::current_exception());
      changed_.notify_all();
      lock.unlock();
      if (is_news && options_.on_lost) options_.on_lost(error);
      return true;
    }
  }

  // The first message of each connection holds the whole state, as do all others.
  void write_states(Pipe& pipe, const std::stop_token& stop) {
    JointState sent;
    for (bool first = true;; first = false) {
      std::unique_lock lock(mutex_);
      const auto has_state = [&] { return merger_.state().reports != sent.reports; };
      const auto has_news = [&] { return first || has_state() || keep_ == Keep::kWanted; };
      if (!changed_.wait(lock, stop, [&] { return has_news() || ending_; })) return;
      if (!has_news()) break;

      v1::StreamJointStatesRequest request;
      if (first) request.set_rig(rig_);
      if (has_state()) {
        const JointState& state = merger_.state();
        if (state.names != sent.names) {
          request.mutable_names()->Add(state.names->begin(), state.names->end());
        }
        request.mutable_positions()->Add(state.positions.begin(), state.positions.end());
        sent = state;
      }
      request.set_keep(keep_ == Keep::kWanted);
      if (request.keep()) keep_ = Keep::kSent;
      lock.unlock();
      if (!pipe.Write(request)) return;
    }
    pipe.WritesDone();
  }

  const Client client_;
  const std::string rig_;
  const JointStreamOptions options_;
  std::set<std::string> warned_;  // The reader's alone.
  std::mutex keeping_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  JointStateMerger merger_;
  Keep keep_ = Keep::kNone;
  std::uint64_t kept_revision_ = 0;
  bool opened_ = false;
  bool ending_ = false;
  bool done_ = false;
  std::exception_ptr lost_;   // Why there is no connection at present.
  std::exception_ptr error_;  // What ended the stream.

  std::jthread reader_;  // Last, so that it starts after the rest and is joined before it.
};

JointStream::JointStream(Client client, std::string rig, JointStreamOptions options)
    : sender_(std::make_unique<Sender>(std::move(client), std::move(rig), std::move(options))) {
  sender_->await_opening();
}

JointStream::~JointStream() = default;

void JointStream::send(std::span<const std::string> names, std::span<const double> positions) {
  sender_->send(names, positions);
}

std::uint64_t JointStream::keep() { return sender_->keep(); }

bool JointStream::done() const { return sender_->done(); }

void JointStream::finish() { sender_->finish(); }

}  // namespace rigcast::client
