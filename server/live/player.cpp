#include "state/player.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/error.h"
#include "state/limits.h"
#include "wire/geometry.h"

namespace rigcast::state {
namespace {

double read_speed(double speed) {
  if (!(std::abs(speed) > 0 && std::abs(speed) <= kMaxSpeed)) {
    refuse("the speed is {}; it must be from {} to {}, and not 0", speed, -kMaxSpeed, kMaxSpeed);
  }
  return speed;
}

Layer read_layer(const Skeleton& skeleton, const v1::ClipLayer& layer) {
  const double weight = layer.has_weight() ? layer.weight() : 1;
  if (!(weight >= 0 && weight <= 1)) {
    refuse("the weight of layer '{}' is {}; it must be from 0 to 1", layer.clip(), weight);
  }
  return {.clip = skeleton.clip_index.at(layer.clip()),
          .weight = weight,
          .subtree = layer.subtree().empty() ? -1 : skeleton.node_index.at(layer.subtree()),
          .offset_s = wire::read(layer.offset(), "a layer's offset")};
}

Range span_of(const v1::Playback& playback) { return {playback.start_time(), playback.end_time()}; }

double opening_time_s(const v1::Playback& playback) {
  return playback.speed() > 0 ? playback.start_time() : playback.end_time();
}

}  // namespace

Mix read_mix(const Skeleton& skeleton, const std::string& clip,
             const google::protobuf::RepeatedPtrField<v1::ClipLayer>& layers, bool loop) {
  if (std::cmp_greater(layers.size(), kMaxLayers)) {
    refuse("a clip may have {} layers over it, not {}", kMaxLayers, layers.size());
  }
  Mix mix{.clip = skeleton.clip_index.at(clip), .loop = loop};
  for (const v1::ClipLayer& layer : layers) mix.layers.push_back(read_layer(skeleton, layer));
  return mix;
}

double Player::Cue::time_s() const { return settings.time() + settings.speed() * in_seconds(run); }

bool Player::Cue::at_end() const {
  if (settings.loop()) return false;
  return settings.speed() > 0 ? time_s() >= settings.end_time() : time_s() <= settings.start_time();
}

void Player::Cue::rebase(double time_s) {
  settings.set_time(time_s);
  run = {};
}

void Player::Cue::bind(const Skeleton& skeleton) {
  mix = read_mix(skeleton, settings.clip(), settings.layers(), settings.loop());
  const Range span_s = clip_span_s(skeleton.clips[mix.clip]);
  settings.set_start_time(span_s.lower);
  settings.set_end_time(span_s.upper);
}

void Player::play(const v1::PlayRequest& request, const Skeleton& skeleton, const Pose& shown) {
  Cue cue;
  v1::Playback& settings = cue.settings;
  settings.set_clip(request.clip());
  settings.set_playing(!request.paused());
  settings.set_speed(request.has_speed() ? read_speed(request.speed()) : 1);
  settings.set_loop(request.loop());
  *settings.mutable_layers() = request.layers();
  settings.DiscardUnknownFields();
  cue.bind(skeleton);
  cue.rebase(request.has_time() ? wire::read(request.time(), "the time")
                                : opening_time_s(settings));
  if (wire::read(request.fade(), "the fade") < 0) refuse("a fade cannot last a negative time");

  std::optional<Fade> fade;
  if (request.fade() > 0 && !request.paused()) {
    // A fade that is cut short is held where it was, so that fades do not pile up.
    fade = playing() && !fade_ ? Fade{.running = cue_} : Fade{.still = shown};
    fade->duration_s = request.fade();
  }
  cue_ = std::move(cue);
  fade_ = std::move(fade);
}

void Player::update(const v1::UpdatePlaybackRequest& request, const Skeleton& skeleton) {
  if (!cue_) fail(ErrorCode::kFailedPrecondition, "no clip is playing or paused; play one first");
  Cue cue = *cue_;
  v1::Playback& settings = cue.settings;
  const bool loop_ends = settings.loop() && request.has_loop() && !request.loop();
  cue.rebase(loop_ends ? looped_time_s(cue.time_s(), span_of(settings)) : cue.time_s());
  if (request.has_speed()) settings.set_speed(read_speed(request.speed()));
  if (request.has_loop()) settings.set_loop(request.loop());
  if (request.has_layers()) *settings.mutable_layers() = request.layers().layers();
  settings.DiscardUnknownFields();
  cue.bind(skeleton);

  if (request.has_time()) {
    cue.rebase(wire::read(request.time(), "the time"));
    fade_.reset();
  } else if (request.playing() && !settings.playing() && cue.at_end()) {
    cue.rebase(opening_time_s(settings));
  }
  if (request.has_playing()) settings.set_playing(request.playing());
  if (request.has_time() || settings.playing()) settings.set_posed(false);
  cue_ = std::move(cue);
}

void Player::stop() {
  cue_.reset();
  fade_.reset();
}

void Player::yield() {
  if (!cue_) return;
  cue_->settings.set_playing(false);
  cue_->settings.set_posed(true);
  fade_.reset();
}

void Player::follow(const Skeleton& skeleton) {
  fade_.reset();
  if (!cue_ || skeleton.clip_index.find(cue_->settings.clip()) < 0) return stop();
  auto& layers = *cue_->settings.mutable_layers();
  const auto is_gone = [&](const v1::ClipLayer& layer) {
    return skeleton.clip_index.find(layer.clip()) < 0 ||
           (!layer.subtree().empty() && skeleton.node_index.find(layer.subtree()) < 0);
  };
  layers.erase(std::remove_if(layers.begin(), layers.end(), is_gone), layers.end());
  cue_->bind(skeleton);
}

bool Player::advance_to(Frames frame) {
  // If the system's clock is set back, playback goes on from where it was.
  const Frames passed = frame - std::exchange(frame_, frame);
  if (!playing() || passed.count() <= 0) return false;

  cue_->run += passed;
  if (fade_) {
    fade_->run += passed;
    if (fade_->running) fade_->running->run += passed;
    if (in_seconds(fade_->run) >= fade_->duration_s) fade_.reset();
  }
  if (cue_->at_end()) {
    v1::Playback& settings = cue_->settings;
    cue_->rebase(settings.speed() > 0 ? settings.end_time() : settings.start_time());
    settings.set_playing(fade_.has_value());
  }
  return true;
}

Pose Player::sample(const Contents& stored) const {
  const auto frame_of = [&](const Cue& cue) {
    Pose pose = *stored.pose;
    sample_mix(stored.skeleton(), cue.mix, cue.time_s(), pose);
    return pose;
  };
  if (!fade_) return frame_of(*cue_);

  Pose pose = fade_->running ? frame_of(*fade_->running) : fade_->still;
  const double t = in_seconds(fade_->run) / fade_->duration_s;
  blend_toward(stored.skeleton(), frame_of(*cue_), t * t * (3 - 2 * t), -1, pose);
  return pose;
}

std::shared_ptr<const v1::Playback> Player::status() const {
  if (!cue_) return nullptr;
  auto status = std::make_shared<v1::Playback>(cue_->settings);
  const double time_s = cue_->time_s();
  status->set_time(status->loop() ? looped_time_s(time_s, span_of(*status)) : time_s);
  return status;
}

}  // namespace rigcast::state
