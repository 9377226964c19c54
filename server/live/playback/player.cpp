#include "server/live/playback/player.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "common/wire/mesh/shape_keys.h"
#include "server/rigs/limits.h"
#include "server/rigs/meshes.h"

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

double Player::Playhead::time_s() const {
  return settings.time() + settings.speed() * in_seconds(run);
}

bool Player::Playhead::at_end() const {
  if (settings.loop()) return false;
  return settings.speed() > 0 ? time_s() >= settings.end_time() : time_s() <= settings.start_time();
}

void Player::Playhead::rebase(double time_s) {
  settings.set_time(time_s);
  run = {};
}

void Player::Playhead::bind(const Skeleton& skeleton) {
  mix = read_mix(skeleton, settings.clip(), settings.layers(), settings.loop());
  const Range span_s = clip_span_s(skeleton.clips[mix.clip]);
  settings.set_start_time(span_s.lower);
  settings.set_end_time(span_s.upper);
}

void Player::play(const v1::PlayRequest& request, const Skeleton& skeleton, const Pose& shown) {
  Playhead playhead;
  v1::Playback& settings = playhead.settings;
  settings.set_clip(request.clip());
  settings.set_playing(!request.paused());
  settings.set_speed(request.has_speed() ? read_speed(request.speed()) : 1);
  settings.set_loop(request.loop());
  settings.set_pins_muted(request.mute_pins());
  *settings.mutable_layers() = request.layers();
  settings.DiscardUnknownFields();
  playhead.bind(skeleton);
  playhead.rebase(request.has_time() ? wire::read(request.time(), "the time")
                                     : opening_time_s(settings));
  if (wire::read(request.fade(), "the fade") < 0) refuse("a fade cannot last a negative time");

  std::optional<Fade> fade;
  if (request.fade() > 0 && !request.paused()) {
    // A fade that is cut short is held where it was, so that fades do not pile up.
    fade = playing() && !fade_ ? Fade{.running = playhead_} : Fade{.still = shown};
    fade->duration_s = request.fade();
  }
  playhead_ = std::move(playhead);
  fade_ = std::move(fade);
}

void Player::update(const v1::UpdatePlaybackRequest& request, const Skeleton& skeleton) {
  if (!playhead_)
    fail(ErrorCode::kFailedPrecondition, "no clip is playing or paused; play one first");
  Playhead playhead = *playhead_;
  v1::Playback& settings = playhead.settings;
  const bool loop_ends = settings.loop() && request.has_loop() && !request.loop();
  playhead.rebase(loop_ends ? looped_time_s(playhead.time_s(), span_of(settings))
                            : playhead.time_s());
  if (request.has_speed()) settings.set_speed(read_speed(request.speed()));
  if (request.has_loop()) settings.set_loop(request.loop());
  if (request.has_mute_pins()) settings.set_pins_muted(request.mute_pins());
  if (request.has_layers()) *settings.mutable_layers() = request.layers().layers();
  settings.DiscardUnknownFields();
  playhead.bind(skeleton);

  if (request.has_time()) {
    playhead.rebase(wire::read(request.time(), "the time"));
    fade_.reset();
  } else if (request.playing() && !settings.playing() && playhead.at_end()) {
    playhead.rebase(opening_time_s(settings));
  }
  if (request.has_playing()) settings.set_playing(request.playing());
  if (request.has_time() || settings.playing()) settings.set_posed(false);
  if (!settings.posed()) settings.clear_posed_by();
  playhead_ = std::move(playhead);
}

void Player::stop() {
  playhead_.reset();
  fade_.reset();
}

void Player::yield(const std::string& user) {
  if (!playhead_) return;
  playhead_->settings.set_playing(false);
  playhead_->settings.set_posed(true);
  playhead_->settings.set_posed_by(user);
  fade_.reset();
}

void Player::follow(const Skeleton& skeleton) {
  fade_.reset();
  if (!playhead_ || skeleton.clip_index.find(playhead_->settings.clip()) < 0) return stop();
  auto& layers = *playhead_->settings.mutable_layers();
  const auto is_gone = [&](const v1::ClipLayer& layer) {
    return skeleton.clip_index.find(layer.clip()) < 0 ||
           (!layer.subtree().empty() && skeleton.node_index.find(layer.subtree()) < 0);
  };
  layers.erase(std::remove_if(layers.begin(), layers.end(), is_gone), layers.end());
  playhead_->bind(skeleton);
}

bool Player::advance_to(Frames frame) {
  // If the system's clock is set back, playback goes on from where it was.
  const Frames passed = frame - std::exchange(frame_, frame);
  if (!playing() || passed.count() <= 0) return false;

  playhead_->run += passed;
  if (fade_) {
    fade_->run += passed;
    if (fade_->running) fade_->running->run += passed;
    if (in_seconds(fade_->run) >= fade_->duration_s) fade_.reset();
  }
  if (playhead_->at_end()) {
    v1::Playback& settings = playhead_->settings;
    playhead_->rebase(settings.speed() > 0 ? settings.end_time() : settings.start_time());
    settings.set_playing(fade_.has_value());
  }
  return true;
}

Pose Player::sample(const Contents& stored) const {
  const auto frame_of = [&](const Playhead& playhead) {
    Pose pose = *stored.pose;
    sample_mix(stored.skeleton(), playhead.mix, playhead.time_s(), pose,
               stored.structure->played->lookup());
    return pose;
  };
  if (!fade_) return frame_of(*playhead_);

  Pose pose = fade_->running ? frame_of(*fade_->running) : fade_->still;
  const double t = in_seconds(fade_->run) / fade_->duration_s;
  blend_toward(stored.skeleton(), frame_of(*playhead_), t * t * (3 - 2 * t), -1, pose);
  return pose;
}

std::shared_ptr<const Items> Player::sample_shapes(const Contents& stored) const {
  const SkeletonClip& clip = stored.skeleton().clips[playhead_->mix.clip];
  if (clip.source->motion.data->shapes.empty()) return nullptr;
  auto items = std::make_shared<Items>(*stored.items);
  try {
    for (const v1::MeshDeformation& shape : wire::sample_shapes(clip, status()->time())) {
      put_deformation(*items, deform::find_deformable(stored.skeleton(), shape.node()), shape);
    }
  } catch (const Error&) {
    return nullptr;  // They would be more than can be streamed. The joints play on.
  }
  return items;
}

std::shared_ptr<const v1::Playback> Player::status() const {
  if (!playhead_) return nullptr;
  auto status = std::make_shared<v1::Playback>(playhead_->settings);
  const double time_s = playhead_->time_s();
  status->set_time(status->loop() ? looped_time_s(time_s, span_of(*status)) : time_s);
  return status;
}

}  // namespace rigcast::state
