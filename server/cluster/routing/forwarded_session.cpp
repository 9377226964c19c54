#include "server/cluster/routing/forwarded_session.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "server/api/sessions/errand.h"

namespace rigcast::cluster {
namespace {

// It holds one response at a time, so that a slow client holds the owner back as it would itself.
class ForwardedSession final : public api::Session {
 public:
  ForwardedSession(Peers& peers, const Peer& owner, const api::Method& method,
                   const api::Call& call, api::Method::Wake wake)
      : method_(method),
        wake_(std::move(wake)),
        upstream_(peers.forward(owner, method.path(), call, [this] {
          if (uptime() > give_up_at_.load()) fail(ErrorCode::kCancelled, "the stream was closed");
        })) {}
  ~ForwardedSession() override { give_up_at_ = uptime(); }

  void receive(Message& request) override {
    upstream_->write(request);
    if (std::exchange(has_begun_, true)) return;
    upstream_->expect();
    reader_.start([this] { read_responses(); }, wake_);
  }

  void end_input() override { upstream_->end_writes(); }

  Output poll() override {
    // Asked first, so that a last response which comes meanwhile is not missed.
    const bool has_ended = has_begun_ && !reader_.running();
    const std::lock_guard lock(mutex_);
    if (response_) {
      upstream_->expect();
      return {.response = std::move(response_)};
    }
    return {.finished = has_ended && reader_.collect()};
  }

  // The owner is left time to take what has been sent, such as the step that cancels a drag.
  void close() override {
    if (!has_begun_) return;
    give_up_at_ = uptime() + std::chrono::seconds(2);
    upstream_->end_writes();
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    upstream_->expect();
  }

  [[nodiscard]] bool busy() const override { return reader_.running(); }

 private:
  void read_responses() {
    for (auto next = method_.new_response(); upstream_->await(*next);
         next = method_.new_response()) {
      {
        const std::lock_guard lock(mutex_);
        response_ = std::move(next);
        if (is_closed_) upstream_->expect();
      }
      wake_();
    }
  }

  const api::Method& method_;
  const api::Method::Wake wake_;
  bool has_begun_ = false;
  std::atomic<Uptime> give_up_at_ = Uptime::max();
  const std::unique_ptr<PeerCall> upstream_;
  std::mutex mutex_;  // Guards the two below.
  std::unique_ptr<Message> response_;
  bool is_closed_ = false;
  api::Errand reader_;
};

}  // namespace

std::unique_ptr<api::Session> forward_session(Peers& peers, const Peer& owner,
                                              const api::Method& method, const api::Call& call,
                                              api::Method::Wake wake) {
  return std::make_unique<ForwardedSession>(peers, owner, method, call, std::move(wake));
}

}  // namespace rigcast::cluster
