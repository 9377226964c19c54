#include "viewer/session/shot/playhead.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/animation/keys.h"
#include "rigcast/v1/playback_service.pb.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::seconds kSeekTime{1};
constexpr int kTrailSamples = 240;
constexpr std::size_t kMostTrailKeys = 100;

// As unused_clip_name() gives them, so no import brought it.
bool has_our_name(const std::string& clip) {
  return (clip.starts_with("clip") || clip.starts_with("take")) && clip.size() > 4 &&
         clip.find_first_not_of("0123456789", 4) == std::string::npos;
}

}  // namespace

std::string unused_clip_name(const Skeleton& skeleton, const char* stem) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}{}", stem, number);
    if (skeleton.clip_index.find(name) < 0) return name;
  }
}

std::shared_ptr<const client::MirrorState> Playhead::follow(
    std::shared_ptr<const client::MirrorState> state) {
  if (state->rig_id != state_->rig_id || !state->skeleton) {
    clip_ = last_played_ = "";
    own_time_s_ = sought_s_ = stopped_at_s_ = std::nullopt;
    chosen_.clear();
  }
  if (state->skeleton != state_->skeleton) {
    stage_.reset();
    trail_subject_ = {};
    if (state->skeleton) stage_.emplace(state->skeleton);
  }
  if (is_active() && !state->playback)
    stopped_at_s_ = std::round(state_->playback->time() * fps_) / fps_;
  state_ = std::move(state);
  if (!stage_) return state_;
  follow_clip();
  if (const auto& playback = state_->playback) {
    if (playback->playing()) loops_ = playback->loop();
    mutes_pins_ = playback->pins_muted();
    if (sought_s_ == playback->time()) sought_s_.reset();
  }
  if (!own_time_s_) return state_;
  return std::make_shared<const client::MirrorState>(stage_->at(*state_, clip_, *own_time_s_));
}

void Playhead::follow_clip() {
  const Skeleton& skeleton = *state_->skeleton;
  const std::string played = state_->playback ? state_->playback->clip() : "";
  if (!own_time_s_ && std::exchange(last_played_, played) != played && !played.empty()) {
    clip_ = played;
  }
  if (skeleton.clip_index.find(awaited_) >= 0) {
    clip_ = std::exchange(awaited_, {});
    chosen_.insert(clip_);
    stopped_at_s_.reset();
  }
  if (skeleton.clip_index.find(clip_) >= 0) return;
  clip_ = skeleton.clips.empty() ? "" : skeleton.clips.front().name;
  for (const SkeletonClip& clip : skeleton.clips) {
    if (has_our_name(clip.name)) clip_ = clip.name;
  }
  stopped_at_s_.reset();
  own_time_s_.reset();
}

const SkeletonClip& Playhead::current_clip() const {
  return state_->skeleton->clips[state_->skeleton->clip_index.at(clip_)];
}

void Playhead::choose(const std::string& clip) {
  clip_ = clip;
  chosen_.insert(clip);
  seek(clip_span_s(current_clip()).lower);
}

bool Playhead::is_chosen() const { return chosen_.contains(clip_) || has_our_name(clip_); }

bool Playhead::is_active() const {
  return !own_time_s_ && state_->playback && state_->playback->clip() == clip_;
}

bool Playhead::is_posed_by_us() const {
  return is_posed() && state_->playback->posed_by() == session_.user();
}

double Playhead::time_s() const {
  if (own_time_s_) return *own_time_s_;
  if (sought_s_ && Session::Clock::now() < sought_until_) return *sought_s_;
  if (is_active()) return state_->playback->time();
  if (stopped_at_s_) return *stopped_at_s_;
  return clip_.empty() ? 0 : clip_span_s(current_clip()).lower;
}

bool Playhead::would_wipe_a_colleagues_pose() const {
  if (!state_->playback || !state_->playback->posed()) return false;
  const std::string& user = state_->playback->posed_by();
  return !user.empty() && user != session_.user();
}

void Playhead::seek(double time_s) {
  if (clip_.empty()) return;
  if (!own_time_s_ && session_.can_edit()) {
    if (!would_wipe_a_colleagues_pose()) return show(clip_, time_s);
    session_.say(fmt::format("{} has a pose that is not keyed, so only you see this frame",
                             state_->playback->posed_by()),
                 true);
  }
  own_time_s_ = time_s;
  changed_ = true;
}

// Looping goes off, or a time past the last key would wrap round.
void Playhead::show(const std::string& clip, double time_s) {
  sought_s_ = time_s;
  sought_until_ = Session::Clock::now() + kSeekTime;
  v1::PlayRequest request;
  request.set_rig(session_.rig());
  request.set_clip(clip);
  request.set_paused(true);
  request.set_time(time_s);
  request.set_mute_pins(mutes_pins_);
  if (is_active() && clip == clip_) {
    request.set_speed(state_->playback->speed());
    *request.mutable_layers() = state_->playback->layers();
  }
  session_.run([request, seeks = seeks_, ticket = ++*seeks_](const client::Client& client,
                                                             const client::CallOptions& options) {
    if (ticket == *seeks) client.call<v1::PlayResponse>(request, options);
    return std::string();
  });
}

void Playhead::step(int frames) { seek((std::round(time_s() * fps_) + frames) / fps_); }

void Playhead::play_or_pause() {
  if (session_.view_only()) return;
  set_alone(false);
  if (!session_.can_edit()) return;
  sought_s_.reset();
  if (is_active()) {
    v1::UpdatePlaybackRequest request;
    request.set_playing(!is_playing());
    request.set_loop(loops_);
    session_.send<v1::UpdatePlaybackResponse>(request);
  } else if (clip_.empty()) {
    session_.say("This rig has no clip to play");
  } else {
    v1::PlayRequest request;
    request.set_clip(clip_);
    request.set_loop(loops_);
    request.set_mute_pins(mutes_pins_);
    session_.send<v1::PlayResponse>(request);
  }
}

void Playhead::stop() {
  sought_s_.reset();
  session_.send<v1::StopPlaybackResponse>(v1::StopPlaybackRequest());
}

void Playhead::set_alone(bool alone) {
  own_time_s_ = alone && !clip_.empty() ? std::optional(time_s()) : std::nullopt;
  last_played_.clear();
  changed_ = true;
}

void Playhead::set_loops(bool loops) {
  loops_ = loops;
  if (!is_playing()) return;
  v1::UpdatePlaybackRequest request;
  request.set_loop(loops);
  session_.send<v1::UpdatePlaybackResponse>(request);
}

void Playhead::set_mutes_pins(bool mutes) {
  mutes_pins_ = mutes;
  if (!state_->playback) return;
  v1::UpdatePlaybackRequest request;
  request.set_mute_pins(mutes);
  session_.send<v1::UpdatePlaybackResponse>(request);
}

const Trail& Playhead::trail(int node) {
  const std::pair subject(is_active() || is_alone() ? clip_ : "", node);
  if (std::exchange(trail_subject_, subject) == subject) return trail_;
  trail_ = {};
  if (subject.first.empty() || node < 0 || !stage_) return trail_;
  const Motion& motion = *current_clip().source->motion.data;
  const std::vector<double> keys_s = key_times_s(motion, {});
  if (keys_s.size() < 2) return trail_;
  std::vector<double> times_s(kTrailSamples + 1);
  for (int i = 0; i <= kTrailSamples; ++i)
    times_s[i] = std::lerp(keys_s.front(), keys_s.back(), 1.0 * i / kTrailSamples);
  trail_.path = stage_->path(state_->pose, clip_, node, times_s);
  if (keys_s.size() <= kMostTrailKeys)
    trail_.keys = stage_->path(state_->pose, clip_, node, keys_s);
  return trail_;
}

}  // namespace rigcast::viewer
