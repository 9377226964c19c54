#include "server/cluster/routing/open_calls.h"

#include <algorithm>
#include <utility>

namespace rigcast::cluster {

class OpenCalls::LeasedSession final : public api::Session {
 public:
  LeasedSession(OpenCalls& calls, std::unique_ptr<api::Session> session, Kind kind,
                api::Method::Wake wake)
      : calls_(calls), ticket_(calls, kind, std::move(wake)), session_(std::move(session)) {}

  void receive(api::Message& request) override {
    check_lease();
    session_->receive(request);
  }
  void end_input() override { session_->end_input(); }

  // The check comes last, since the server may have been frozen at any moment before it.
  Output poll() override {
    Output output = session_->poll();
    check_lease();
    if (output.response && lease_ == 0) throw_lapsed();
    return output;
  }

  void close() override { session_->close(); }
  [[nodiscard]] bool busy() const override { return session_->busy(); }

 private:
  [[noreturn]] static void throw_lapsed() {
    throw api::StatusError(
        {api::StatusCode::kUnavailable,
         "the server's lease in the database has lapsed; open the stream again"});
  }

  void check_lease() {
    if (calls_.is_stopping_) throw api::StatusError(api::stopping_status());
    const journal::ServerId now = calls_.membership_.id();
    if (lease_ == 0) lease_ = now;
    if (lease_ != now) throw_lapsed();
  }

  OpenCalls& calls_;
  const Ticket ticket_;
  journal::ServerId lease_ = 0;  // It stays 0 while the session waits for the server to have one.
  const std::unique_ptr<api::Session> session_;
};

OpenCalls::Ticket::Ticket(OpenCalls& calls, Kind kind, api::Method::Wake wake) : calls_(calls) {
  const std::lock_guard lock(calls_.mutex_);
  entry_ =
      calls_.entries_.insert(calls_.entries_.end(), {kind, std::move(wake), calls_.is_stopping_});
}

OpenCalls::Ticket::~Ticket() {
  const std::lock_guard lock(calls_.mutex_);
  calls_.entries_.erase(entry_);
  calls_.ended_.notify_all();
}

std::unique_ptr<api::Session> OpenCalls::within_lease(std::unique_ptr<api::Session> session,
                                                      Kind kind, api::Method::Wake wake) {
  return std::make_unique<LeasedSession>(*this, std::move(session), kind, std::move(wake));
}

void OpenCalls::wake_sessions() {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.wake) entry.wake();
  }
}

void OpenCalls::end_sessions() {
  is_stopping_ = true;
  wake_sessions();
}

void OpenCalls::await(Kind kind, std::chrono::seconds limit) {
  const auto is_awaited = [&](const Entry& entry) { return entry.kind == kind && !entry.is_late; };
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, limit, [&] { return std::ranges::none_of(entries_, is_awaited); });
}

}  // namespace rigcast::cluster
