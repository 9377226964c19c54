#include "viewer/session/style_controller.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace rigcast::viewer {
namespace {

constexpr int kMapResolution = 96;
constexpr std::chrono::seconds kMapTimeout{60};

StyleController::Map fetch_map(const client::Client& client, const std::string& rig,
                               const PolledLists::Style& style, const std::stop_token& stop) {
  v1::GetStyleMapRequest request;
  request.set_rig(rig);
  request.set_name(style.name);
  request.set_resolution(kMapResolution);
  StyleController::Map map{.hash = style.hash};
  try {
    client.call(request, map.picture, {.timeout = kMapTimeout, .stop = stop});
  } catch (const client::RpcError& error) {
    map.error = error.what();
  }
  return map;
}

}  // namespace

StyleController::StyleController(Session& session, const std::function<void()>& wake)
    : session_(session), drag_(wake), trainer_(session.client(), wake), map_calls_(wake) {}

bool StyleController::update() {
  const auto place = [this] {
    const auto point = last_drag_.place(choice_.name());
    return point ? std::optional(std::pair(point->x(), point->y())) : std::nullopt;
  };
  const auto place_before = place();
  for (const v1::DragResponse& reply : drag_.take_replies()) last_drag_.note_reply(reply);
  const client::MirrorState& state = *session_.state();
  last_drag_.note_revision(state.revision);
  // A clip moves the rig without making revisions.
  if (state.playback &&
      std::exchange(clip_time_s_, state.playback->time()) != state.playback->time())
    last_drag_ = {};
  follow_styles();
  follow_training();
  follow_map();
  return std::exchange(changed_, false) || place() != place_before;
}

void StyleController::choose(const std::string& name) {
  choice_.set_name(name);
  if (name.empty() || name == choice_.blend_name()) choose_blend("");
  changed_ = true;
}

void StyleController::choose_blend(const std::string& name) {
  choice_.set_blend_name(name);
  choice_.set_blend(share_);
  if (name.empty()) choice_.clear_blend();
  changed_ = true;
}

void StyleController::pose_at(const v1::MapPoint& place) {
  v1::StyleChoice style = choice_;
  *style.mutable_map_point() = place;
  v1::DragRequest step;
  *step.mutable_problem()->mutable_style() = last_drag_.resumed(std::move(style));
  for (const std::string& joint : session_.locked_joints()) {
    (*step.mutable_problem()->mutable_joint_settings())[joint].set_locked(true);
  }
  move(std::move(step));
}

void StyleController::set_share(double share) {
  share_ = share;
  choose_blend(choice_.blend_name());
  if (auto step = last_drag_.repeated(choice_)) move(std::move(*step));
}

void StyleController::move(v1::DragRequest step) {
  if (!session_.can_edit()) return;
  last_drag_.note_step(step);
  drag_.move(session_, std::move(step));
}

void StyleController::end_drag(bool keep) {
  drag_.end(session_, keep);
  if (share_ == share_before_drag_) return;
  share_ = share_before_drag_ = keep ? share_ : share_before_drag_;
  choose_blend(choice_.blend_name());
}

void StyleController::train(v1::TrainStyleRequest request) {
  request.set_rig(session_.rig());
  awaited_ = request.name();
  trainer_.start(std::move(request));
  changed_ = true;
}

const PolledLists::Style* StyleController::find(const std::string& name) const {
  const auto found = std::ranges::find(styles_, name, &PolledLists::Style::name);
  return found == styles_.end() ? nullptr : &*found;
}

void StyleController::follow_styles() {
  if (session_.state()->rig_id != rig_id_) {
    rig_id_ = session_.state()->rig_id;
    end_drag(false);
    styles_.clear();
    awaited_.clear();
    last_drag_ = {};
    choose("");
  }
  // The lists are polled, so just after a switch of rig they still describe the previous one.
  const PolledLists& lists = session_.lists();
  if (lists.subject.rig_id != rig_id_ || lists.styles == styles_) return;
  styles_ = lists.styles;
  changed_ = true;
  if (find(choice_.blend_name()) == nullptr) choose_blend("");
  if (find(choice_.name()) == nullptr) choose("");
  if (find(awaited_) != nullptr) choose(std::exchange(awaited_, ""));
}

void StyleController::follow_training() {
  if (const double progress = trainer_.progress(); progress != shown_progress_) {
    shown_progress_ = progress;
    changed_ = true;
  }
  if (auto result = trainer_.take_result()) {
    if (result->failed) awaited_.clear();
    session_.say(std::move(result->text), result->failed);
  }
}

void StyleController::follow_map() {
  if (!map_calls_.take_results().empty()) {
    const std::lock_guard lock(arrival_mutex_);
    if (arrived_->hash == asked_hash_) map_ = arrived_;
    changed_ = true;
  }
  // The map is dropped when the connection is, so one that failed is requested again afterwards.
  const bool connected = session_.state()->status != client::MirrorStatus::kDisconnected;
  const PolledLists::Style* style = connected ? find(choice_.name()) : nullptr;
  const std::string hash = style != nullptr ? style->hash : "";
  if (std::exchange(asked_hash_, hash) == hash) return;
  map_.reset();
  changed_ = true;
  if (style == nullptr) return;
  map_calls_.push([this, client = session_.client(), rig = session_.rig(),
                   style = *style](const std::stop_token& stop) {
    auto map = std::make_shared<const Map>(fetch_map(client, rig, style, stop));
    const std::lock_guard lock(arrival_mutex_);
    arrived_ = std::move(map);
    return CallResult{};
  });
}

}  // namespace rigcast::viewer
