#include "server/cluster/remote/relay.h"

#include <utility>

#include "server/cluster/peers/shared_state.h"
#include "server/rigs/not_owner.h"

namespace rigcast::cluster {
namespace {

// One state on its way while another is repeated; more would only queue stale poses.
constexpr std::uint32_t kRelayCredits = 2;

}  // namespace

// A watcher's place in the relay. The watch holds the feed through it.
class Relay::Seat {
 public:
  Seat(std::shared_ptr<Relay> relay, std::string user)
      : relay_(std::move(relay)), user_(std::move(user)) {}
  ~Seat() { relay_->remove_watcher(user_); }
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;

 private:
  const std::shared_ptr<Relay> relay_;
  const std::string user_;
};

Relay::Relay(std::string rig, const Peer& owner, Peers& peers, state::Structures& structures)
    : rig_(std::move(rig)),
      owner_id_(owner.id),
      structures_(structures),
      call_(peers.open(owner, "RelayStates")) {}

std::optional<std::uint64_t> Relay::add_watcher(const std::string& user) {
  const std::lock_guard lock(mutex_);
  if (!takes_watchers_) return std::nullopt;
  ++watchers_[user];
  report_is_due_ = true;
  const std::uint64_t report = sent_report_ + 1;
  send(report == 1 ? kRelayCredits : 0);
  if (report == 1) thread_ = std::jthread([this] { run(); });
  return report;
}

std::unique_ptr<state::Watch> Relay::open_watch(const std::string& user, std::uint64_t report,
                                                std::function<void()> wake) {
  const auto seat = std::make_shared<Seat>(shared_from_this(), user);
  {
    std::unique_lock lock(mutex_);
    answered_.wait(lock, [&] { return answered_report_ >= report || error_; });
    if (error_) std::rethrow_exception(error_);
  }
  return std::make_unique<state::Watch>(std::shared_ptr<state::Feed>(seat, &feed_),
                                        state::Watchers(), std::move(wake));
}

void Relay::remove_watcher(const std::string& user) {
  const std::lock_guard lock(mutex_);
  if (--watchers_[user] == 0) watchers_.erase(user);
  if (watchers_.empty()) {
    takes_watchers_ = false;
    call_->cancel();
  } else {
    report_is_due_ = true;
    send(0);
  }
}

void Relay::send(std::uint32_t credits) {
  const bool reports = report_is_due_ && answered_report_ == sent_report_;
  if (!takes_watchers_ || (!reports && credits == 0)) return;
  internal::RelayStatesRequest request;
  request.set_credits(credits);
  if (sent_report_ == 0) request.set_rig(rig_);
  if (reports) {
    *request.mutable_watchers() = state::presence_of(watchers_);
    request.set_report(++sent_report_);
    report_is_due_ = false;
  }
  call_->write(request);
}

void Relay::run() {
  std::exception_ptr error = std::make_exception_ptr(state::NotOwner(rig_));
  try {
    repeat_states();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  call_->cancel();
  {
    const std::lock_guard lock(mutex_);
    takes_watchers_ = false;
    error_ = error;
  }
  answered_.notify_all();
  feed_.close(error);
  has_ended_ = true;
}

void Relay::repeat_states() {
  std::shared_ptr<const state::Snapshot> snapshot = feed_.latest();
  auto presence = std::make_shared<const v1::Presence>();
  for (internal::RelayStatesResponse response; call_->read(response);) {
    if (response.has_state()) snapshot = read_state(rig_, response.state(), *snapshot, structures_);
    if (response.has_presence())
      presence = std::make_shared<const v1::Presence>(response.presence());
    if (response.has_publish_time())
      feed_.repeat(snapshot, presence, read_time(response.publish_time()));
    const std::lock_guard lock(mutex_);
    if (std::exchange(answered_report_, response.report()) != response.report())
      answered_.notify_all();
    send(1);
  }
}

}  // namespace rigcast::cluster
