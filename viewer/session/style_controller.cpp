#include "session/styling.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace rigcast::viewer {
namespace {

constexpr int kMapResolution = 96;
constexpr std::chrono::seconds kMapTimeout{60};

Styling::Map fetch_map(const client::Client& client, const std::string& rig,
                       const Survey::Style& style, const std::stop_token& stop) {
  v1::GetStyleMapRequest request;
  request.set_rig(rig);
  request.set_name(style.name);
  request.set_resolution(kMapResolution);
  Styling::Map map{.hash = style.hash};
  try {
    client.call(request, map.picture, {.timeout = kMapTimeout, .stop = stop});
  } catch (const client::RpcError& error) {
    map.error = error.what();
  }
  return map;
}

}  // namespace

Styling::Styling(Session& session, const std::function<void()>& wake)
    : session_(session), drag_(wake), trainer_(session.client(), wake), map_calls_(wake) {}

bool Styling::update() {
  const auto place = [this] {
    const auto point = trail_.place(choice_.name());
    return point ? std::optional(std::pair(point->x(), point->y())) : std::nullopt;
  };
  const auto place_before = place();
  for (const v1::DragResponse& reply : drag_.take_replies()) trail_.note_reply(reply);
  const client::MirrorState& state = *session_.state();
  trail_.note_revision(state.revision);
  // A clip moves the rig without making revisions.
  if (state.playback &&
      std::exchange(clip_time_s_, state.playback->time()) != state.playback->time())
    trail_ = {};
  follow_styles();
  follow_training();
  follow_map();
  return std::exchange(changed_, false) || place() != place_before;
}

void Styling::choose(const std::string& name) {
  choice_.set_name(name);
  if (name.empty() || name == choice_.blend_name()) choose_blend("");
  changed_ = true;
}

void Styling::choose_blend(const std::string& name) {
  choice_.set_blend_name(name);
  choice_.set_blend(share_);
  if (name.empty()) choice_.clear_blend();
  changed_ = true;
}

void Styling::pose_at(const v1::MapPoint& place) {
  v1::StyleChoice style = choice_;
  *style.mutable_map_point() = place;
  v1::DragRequest step;
  *step.mutable_problem()->mutable_style() = trail_.resumed(std::move(style));
  for (const std::string& joint : session_.locked_joints()) {
    (*step.mutable_problem()->mutable_joint_settings())[joint].set_locked(true);
  }
  move(std::move(step));
}

void Styling::set_share(double share) {
  share_ = share;
  choose_blend(choice_.blend_name());
  if (auto step = trail_.repeated(choice_)) move(std::move(*step));
}

void Styling::move(v1::DragRequest step) {
  if (!session_.can_edit()) return;
  trail_.note_step(step);
  drag_.move(session_, std::move(step));
}

void Styling::end_drag(bool keep) {
  drag_.end(session_, keep);
  if (share_ == share_before_drag_) return;
  share_ = share_before_drag_ = keep ? share_ : share_before_drag_;
  choose_blend(choice_.blend_name());
}

void Styling::train(v1::TrainStyleRequest request) {
  request.set_rig(session_.rig());
  awaited_ = request.name();
  trainer_.start(std::move(request));
  changed_ = true;
}

const Survey::Style* Styling::find(const std::string& name) const {
  const auto found = std::ranges::find(styles_, name, &Survey::Style::name);
  return found == styles_.end() ? nullptr : &*found;
}

void Styling::follow_styles() {
  if (session_.state()->rig_id != rig_id_) {
    rig_id_ = session_.state()->rig_id;
    end_drag(false);
    styles_.clear();
    awaited_.clear();
    trail_ = {};
    choose("");
  }
  // The survey trails the mirror, so just after a switch it is still about the rig before.
  const Survey& survey = session_.survey();
  if (survey.subject.rig_id != rig_id_ || survey.styles == styles_) return;
  styles_ = survey.styles;
  changed_ = true;
  if (find(choice_.blend_name()) == nullptr) choose_blend("");
  if (find(choice_.name()) == nullptr) choose("");
  if (find(awaited_) != nullptr) choose(std::exchange(awaited_, ""));
}

void Styling::follow_training() {
  if (const double progress = trainer_.progress(); progress != shown_progress_) {
    shown_progress_ = progress;
    changed_ = true;
  }
  if (auto result = trainer_.take_result()) {
    if (result->failed) awaited_.clear();
    session_.say(std::move(result->text), result->failed);
  }
}

void Styling::follow_map() {
  if (!map_calls_.take_results().empty()) {
    const std::lock_guard lock(arrival_mutex_);
    if (arrived_->hash == asked_hash_) map_ = arrived_;
    changed_ = true;
  }
  // Letting go of the map with the connection also asks again for one that failed.
  const bool connected = session_.state()->status != client::MirrorStatus::kDisconnected;
  const Survey::Style* style = connected ? find(choice_.name()) : nullptr;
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
