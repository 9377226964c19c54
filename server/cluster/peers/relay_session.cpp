#include "server/cluster/peers/relay_session.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "server/api/sessions/errand.h"
#include "server/cluster/peers/shared_state.h"

namespace rigcast::cluster {
namespace {

state::Watchers read_watchers(const v1::Presence& presence) {
  state::Watchers watchers;
  for (const v1::Presence::User& user : presence.users()) {
    if (user.watches() > 0) watchers[user.name()] = static_cast<int>(user.watches());
  }
  return watchers;
}

class RelaySession final
    : public api::SessionOf<internal::RelayStatesRequest, internal::RelayStatesResponse> {
 public:
  explicit RelaySession(api::SessionContext context) : context_(std::move(context)) {}

  void end_input() override { has_ended_ = true; }

  Output poll() override {
    if (has_ended_) return {.finished = true};
    if (!opener_.collect() || !watch_) return {};
    if (watchers_) watch_->stand_for(*std::exchange(watchers_, {}));
    if (credits_ == 0) return {};
    const std::optional<state::Update> update = watch_->next();
    if (!update && answered_report_ == report_) return {};

    --credits_;
    auto response = std::make_unique<internal::RelayStatesResponse>();
    response->set_report(answered_report_ = report_);
    if (update) write_update(*update, *response);
    return {.response = std::move(response)};
  }

  void close() override {
    if (!opener_.running()) watch_.reset();
  }

  [[nodiscard]] bool busy() const override { return opener_.running(); }

 private:
  void on_request(internal::RelayStatesRequest& request) override {
    credits_ += request.credits();
    if (!request.has_watchers()) return;
    report_ = request.report();
    state::Watchers watchers = read_watchers(request.watchers());
    if (std::exchange(is_named_, true)) {
      watchers_ = std::move(watchers);
      return;
    }
    const auto open = [this, rig = request.rig(), watchers = std::move(watchers)] {
      watch_ = context_.registry.watch_owned(rig, watchers, context_.wake);
    };
    opener_.start(open, context_.wake);
  }

  void write_update(const state::Update& update, internal::RelayStatesResponse& response) {
    *response.mutable_publish_time() = state::to_timestamp(update.time);
    if (update.new_presence) *response.mutable_presence() = *update.presence;
    if (std::exchange(sent_sequence_, update.snapshot->sequence) != update.snapshot->sequence)
      write_shown(update, *response.mutable_state());
  }

  const api::SessionContext context_;
  bool is_named_ = false;
  bool has_ended_ = false;
  std::uint64_t credits_ = 0;
  std::uint64_t report_ = 0;
  std::uint64_t answered_report_ = 0;
  std::optional<state::Watchers> watchers_;  // Those of a report that the watch has yet to take.
  std::optional<std::uint64_t> sent_sequence_;
  std::unique_ptr<state::Watch> watch_;
  api::Errand opener_;
};

}  // namespace

std::unique_ptr<api::Session> open_relay_session(api::SessionContext context) {
  return std::make_unique<RelaySession>(std::move(context));
}

}  // namespace rigcast::cluster
