#include "server/cluster/routing/routed_session.h"

#include <atomic>
#include <optional>
#include <utility>
#include <vector>

#include "rigcast/internal/peer.pb.h"
#include "server/api/sessions/errand.h"
#include "server/cluster/routing/forwarded_session.h"
#include "server/cluster/routing/requests.h"

namespace rigcast::cluster {
namespace {

class RoutedSession final : public api::Session {
 public:
  RoutedSession(Routes& routes, const api::Method& method, const api::Call& call,
                api::Method::Wake wake)
      : routes_(routes),
        method_(method),
        call_(call),
        wake_(std::move(wake)),
        local_(std::get<api::Method::SessionFactory>(method.handler())(call, wake_)) {}
  ~RoutedSession() override { is_closed_ = true; }

  void receive(Message& request) override {
    if (!std::exchange(is_named_, true)) begin(rig_named_by(request));
    if (chosen_ != nullptr) return chosen_->receive(request);
    constexpr std::size_t kMaxHeldBytes = std::size_t{16} << 20;
    if (held_bytes_ > kMaxHeldBytes)
      fail(ErrorCode::kResourceExhausted, "the stream has sent too much before its first answer");
    held_bytes_ += request.SpaceUsedLong();
    held_.push_back(method_.new_request());
    request.GetReflection()->Swap(&request, held_.back().get());
  }

  void end_input() override {
    if (!is_named_) chosen_ = local_.get();
    if (chosen_ != nullptr) chosen_->end_input();
    input_has_ended_ = true;
  }

  Output poll() override {
    if (chosen_ == nullptr && is_named_ && finder_.collect()) choose();
    return chosen_ != nullptr ? chosen_->poll() : Output();
  }

  void close() override {
    is_closed_ = true;
    local_->close();
    if (forwarded_) forwarded_->close();
  }

  [[nodiscard]] bool busy() const override {
    return finder_.running() || (chosen_ != nullptr && chosen_->busy());
  }

 private:
  void begin(const std::string& rig) {
    // The session here refuses a rig that is not the token's, before anything is claimed.
    if (!call_.caller().limits.covers(rig) || routes_.owners.held_epoch(rig) != 0) {
      chosen_ = local_.get();
      return;
    }
    const auto find = [this, rig] {
      routes_.patience.persist(
          call_, [&] { find_owner(rig); }, [&] { return !is_closed_; });
    };
    finder_.start(find, wake_);
  }

  // Once requests have been sent they cannot be sent again, so the owner is made sure of first.
  void find_owner(const std::string& rig) {
    owner_ = routes_.owners.locate(rig).peer;
    if (!owner_) return;
    if (call_.is_from_peer()) throw state::NotOwner(rig);
    internal::FetchStateRequest request;
    request.set_rig(rig);
    request.set_without_state(true);
    internal::FetchStateResponse response;
    const auto probe = routes_.peers.open(*owner_, "FetchState", [this] {
      if (is_closed_) fail(ErrorCode::kCancelled, "the stream was closed");
    });
    probe->write_last(request);
    probe->read_only(response);
  }

  void choose() {
    if (owner_ && runs_at_owner(method_)) {
      forwarded_ = forward_session(routes_.peers, *owner_, method_, call_, wake_);
      ++routes_.forwarded_calls;
    }
    chosen_ = forwarded_ ? forwarded_.get() : local_.get();
    for (const auto& request : std::exchange(held_, {})) chosen_->receive(*request);
    if (input_has_ended_) chosen_->end_input();
  }

  Routes& routes_;
  const api::Method& method_;
  const api::Call& call_;
  const api::Method::Wake wake_;
  // Even if it is not chosen, it holds the stream's place among those that the server allows.
  const std::unique_ptr<api::Session> local_;
  std::unique_ptr<api::Session> forwarded_;
  api::Session* chosen_ = nullptr;
  bool is_named_ = false;
  bool input_has_ended_ = false;
  std::atomic<bool> is_closed_ = false;
  std::vector<std::unique_ptr<Message>> held_;  // The requests that came before the choice.
  std::size_t held_bytes_ = 0;
  std::optional<Peer> owner_;  // Unset if it is this server, or the name has no rig.
  api::Errand finder_;
};

}  // namespace

std::unique_ptr<api::Session> route_session(Routes& routes, const api::Method& method,
                                            const api::Call& call, api::Method::Wake wake) {
  return std::make_unique<RoutedSession>(routes, method, call, std::move(wake));
}

}  // namespace rigcast::cluster
