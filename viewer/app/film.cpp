#include "viewer/app/film.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/error.h"
#include "viewer/scene/draping.h"

namespace rigcast::viewer {
namespace {

constexpr int kMostFrames = 100'000;
constexpr int kFramingSamples = 48;

}  // namespace

Film::Film(client::MirrorState state, std::optional<std::string> clip, Display display,
           FindColliding find_colliding)
    : state_(std::move(state)),
      clip_(std::move(clip)),
      display_(std::move(display)),
      find_colliding_(std::move(find_colliding)),
      stage_(state_.skeleton) {
  const Skeleton& skeleton = *state_.skeleton;
  if (clip_) span_s_ = clip_span_s(skeleton.clips[skeleton.clip_index.at(*clip_)]);
  display_.nodes_beyond_limits = clip_ ? std::vector<int>() : client::nodes_beyond_limits(state_);
  SurfaceLibrary library;
  scene_ = build_scene(state_.skeleton, library);
  scene_.markers = state_.markers;
}

int Film::frame_count(double fps) const {
  const double frames = std::max(1.0, std::round((span_s_.upper - span_s_.lower) * fps));
  if (frames > kMostFrames) {
    refuse("that would be {:.0f} frames, and at most {} are recorded; lower --fps", frames,
           kMostFrames);
  }
  return static_cast<int>(frames);
}

std::vector<std::string> Film::warnings() {
  std::vector<std::string> warnings;
  if (std::string pins = clip_ ? stage_.warning(state_, *clip_) : ""; !pins.empty())
    warnings.push_back(std::move(pins));
  const auto is_label = [](const auto& marker) { return marker->kind == Marker::Kind::kLabel; };
  if (display_.markers && std::ranges::any_of(scene_.markers, is_label))
    warnings.emplace_back("labels are left out; only a window draws text");
  return warnings;
}

PosedScene Film::at(double time_s) {
  const client::MirrorState frame = clip_ ? stage_.at(state_, *clip_, time_s) : state_;
  pose_ = frame.pose;
  drape_scene(frame.draped, scene_);
  if (display_.contacts && find_colliding_) display_.colliding_nodes = find_colliding_(pose_);
  return pose_scene(scene_, pose_, display_);
}

PosedScene Film::whole_motion() {
  PosedScene whole = at(span_s_.lower);
  whole.draws = {};
  for (int i = 1; i <= kFramingSamples; ++i) {
    const PosedScene one = at(std::lerp(span_s_.lower, span_s_.upper, 1.0 * i / kFramingSamples));
    whole.hull.insert(whole.hull.end(), one.hull.begin(), one.hull.end());
  }
  whole.ground = find_ground(*whole.skeleton, whole.hull);
  return whole;
}

}  // namespace rigcast::viewer
