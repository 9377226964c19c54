#include "common/formats/gltf/write/curve.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <utility>

#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/formats/csv/read.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

// How far a baked curve may stray between keys: radians, or a fraction of the rig's size.
constexpr double kBakeTolerance = 2e-5;

void append_numbers(const Eigen::VectorXd& numbers, std::vector<double>& out) {
  out.insert(out.end(), numbers.begin(), numbers.end());
}

// Of q and -q it takes the one nearer the last key, for some players do not go the short way.
void append_key(double time_s, Eigen::VectorXd value, Track& out) {
  if (out.channel == Channel::kRotation) {
    value.normalize();
    const std::size_t end = out.values.size();
    if (end > 0 && Eigen::Vector4d::Map(&out.values[end - 4]).dot(value) < 0) value *= -1;
  }
  out.times_s.push_back(time_s);
  append_numbers(value, out.values);
}

// glTF's spline is ours if the channel is an affine function of the track, and rotations are unit.
bool can_stay_cubic(const GlbChannel& channel, const Track& track) {
  if (track.interpolation != Interpolation::kCubic || track.times_s.size() < 2) return false;
  if (track.channel == Channel::kValues) return channel.path == Channel::kTranslation;
  for (std::size_t i = 0; track.channel == Channel::kRotation && i < track.values.size(); i += 4) {
    if (std::abs(Eigen::Vector4d::Map(&track.values[i]).norm() - 1) > 1e-6) return false;
  }
  return true;
}

// Orientations alone cannot show that whole turns lie between two keys.
bool turns_far(const GlbChannel& channel, const Eigen::VectorXd& from, const Eigen::VectorXd& to) {
  if (channel.path != Channel::kRotation) return false;
  double turn_rad = 0;
  for (int i = 0; i < from.size(); ++i) {
    if (formats::is_angle(*channel.joint, i)) turn_rad += std::abs(to[i] - from[i]);
  }
  return turn_rad * std::abs(channel.joint->leader_scale) > std::numbers::pi / 2;
}

}  // namespace

Eigen::VectorXd GlbChannel::value(std::span<const double> pose) const {
  if (path == Channel::kWeights) {
    Eigen::VectorXd weights = Eigen::VectorXd::Zero(width);
    std::copy_n(&pose[source.offset], std::min(width, source.width), weights.data());
    return weights;
  }
  const Trs trs = glb_transform(*node, *joint, pose);
  if (path == Channel::kRotation) return trs.rotation.coeffs();
  return path == Channel::kTranslation ? trs.translation : trs.scale;
}

Eigen::VectorXd CurveBaker::value_for(const GlbChannel& channel, const double* source) {
  std::copy_n(source, channel.source.width, &pose_[channel.source.offset]);
  return channel.value(pose_);
}

CurveBaker::Point CurveBaker::point_at(const GlbChannel& channel, const Track& track,
                                       double time_s) {
  Point point{.time_s = time_s, .source = Eigen::VectorXd(channel.source.width)};
  sample_track(track, time_s, std::span(point.source.data(), channel.source.width));
  point.value = value_for(channel, point.source.data());
  return point;
}

Track CurveBaker::sample(const GlbChannel& channel, const Track& track,
                         std::span<const double> times_s) {
  Track out{.channel = channel.path};
  for (const double time_s : times_s)
    append_key(time_s, point_at(channel, track, time_s).value, out);
  return out;
}

Track CurveBaker::convert(const GlbChannel& channel, const Track& track) {
  Track out{
      .channel = channel.path, .interpolation = track.interpolation, .times_s = track.times_s};
  const Eigen::VectorXd origin =
      value_for(channel, std::vector<double>(channel.source.width).data());
  for (std::size_t at = 0; at < track.values.size(); at += channel.source.width) {
    append_numbers(value_for(channel, &track.values[at]), out.values);
    append_numbers(value_for(channel, &track.in_tangents[at]) - origin, out.in_tangents);
    append_numbers(value_for(channel, &track.out_tangents[at]) - origin, out.out_tangents);
  }
  return out;
}

bool CurveBaker::is_straight_between(const GlbChannel& channel, const Track& track,
                                     const Point& from, const Point& to) {
  const double duration_s = to.time_s - from.time_s;
  // glTF's times are floats, which could not tell more keys apart.
  if (duration_s < 1e-6 * std::max(1.0, std::abs(to.time_s))) return true;
  if (turns_far(channel, from.source, to.source)) return false;
  for (const double fraction : {0.25, 0.5, 0.75}) {
    const Point probe = point_at(channel, track, from.time_s + fraction * duration_s);
    if (turns_far(channel, from.source, probe.source)) return false;
    double error = 0;
    if (channel.path == Channel::kRotation) {
      error = Eigen::Quaterniond(from.value.data())
                  .slerp(fraction, Eigen::Quaterniond(to.value.data()))
                  .angularDistance(Eigen::Quaterniond(probe.value.data()));
    } else {
      error = (from.value + fraction * (to.value - from.value) - probe.value).norm() /
              (channel.path == Channel::kTranslation ? job_.skeleton.size : 1);
    }
    if (error > kBakeTolerance) return false;
  }
  return true;
}

Track CurveBaker::bake(const GlbChannel& channel, const Track& track,
                       std::span<const double> also_s) {
  if (can_stay_cubic(channel, track)) return convert(channel, track);
  const bool step = track.interpolation == Interpolation::kStep;
  const bool linear = track.interpolation == Interpolation::kLinear;
  if (step || (linear && track.channel != Channel::kValues)) {
    Track out = sample(channel, track, track.times_s);
    out.interpolation = track.interpolation;
    return out;
  }

  // Between its keys an evenly turning joint needs no more to be exact, unless it has two axes.
  if (linear && channel.joint->kind != JointKind::kUniversal) also_s = {};
  std::vector<double> times_s;
  std::ranges::set_union(track.times_s, also_s, std::back_inserter(times_s));

  Track out{.channel = channel.path};
  Point last = point_at(channel, track, times_s.front());
  append_key(last.time_s, last.value, out);
  for (std::size_t key = 1; key < times_s.size(); ++key) {
    for (std::vector<Point> ahead{point_at(channel, track, times_s[key])}; !ahead.empty();) {
      if (!is_straight_between(channel, track, last, ahead.back())) {
        ahead.push_back(point_at(channel, track, (last.time_s + ahead.back().time_s) / 2));
        continue;
      }
      last = std::move(ahead.back());
      ahead.pop_back();
      append_key(last.time_s, last.value, out);
      if (out.times_s.size() % 1024 == 0) job_.check(out.values.size() * sizeof(double));
      if (out.times_s.size() > kMaxClipKeys) {
        fail(ErrorCode::kResourceExhausted,
             "joint '{}' would take more than {} keys; give a frame rate", channel.joint->name,
             kMaxClipKeys);
      }
    }
  }
  return out;
}

}  // namespace rigcast::formats
