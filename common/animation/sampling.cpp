#include "common/animation/sampling.h"

#include <Eigen/Geometry>
#include <algorithm>

namespace rigcast {
namespace {

// A track's keys on either side of a moment.
struct Interval {
  std::size_t key = 0;  // The earlier one.
  double duration_s = 0;
  double fraction = 0;
};

double hermite(double from, double from_slope, double to, double to_slope, const Interval& at) {
  const double t = at.fraction;
  const double s = 1 - t;
  return s * s * ((1 + 2 * t) * from + t * at.duration_s * from_slope) +
         t * t * ((1 + 2 * s) * to - s * at.duration_s * to_slope);
}

// The harmonic mean of the slopes on either side of a key, or 0 where the curve turns or ends.
// It is at most twice the gentler slope, which keeps the spline between its keys.
double smooth_slope(double before, double after) {
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

void sample_smooth(const Track& track, const Interval& at, std::span<double> values) {
  const std::size_t width = values.size();
  const std::size_t last = track.times_s.size() - 1;
  const std::array keys{at.key - (at.key > 0 ? 1 : 0), at.key, at.key + 1,
                        std::min(at.key + 2, last)};

  // Each quaternion is taken on the side of its predecessor, so that turns go the short way.
  std::array signs{1.0, 1.0, 1.0, 1.0};
  for (std::size_t k = 1; track.channel == Channel::kRotation && k < keys.size(); ++k) {
    const double alike = Eigen::Vector4d::Map(&track.values[4 * keys[k - 1]])
                             .dot(Eigen::Vector4d::Map(&track.values[4 * keys[k]]));
    signs[k] = alike < 0 ? -signs[k - 1] : signs[k - 1];
  }

  for (std::size_t i = 0; i < width; ++i) {
    const auto value = [&](int k) { return signs[k] * track.values[width * keys[k] + i]; };
    const auto slope = [&](int k) {
      const double duration_s = track.times_s[keys[k + 1]] - track.times_s[keys[k]];
      return duration_s > 0 ? (value(k + 1) - value(k)) / duration_s : 0;
    };
    values[i] = hermite(value(1), smooth_slope(slope(0), slope(1)), value(2),
                        smooth_slope(slope(1), slope(2)), at);
  }
}

void sample_between(const Track& track, const Interval& at, std::span<double> values) {
  const std::size_t from = at.key * values.size();
  const std::size_t to = from + values.size();
  if (track.interpolation == Interpolation::kSmooth) {
    sample_smooth(track, at, values);
  } else if (track.interpolation == Interpolation::kCubic) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = hermite(track.values[from + i], track.out_tangents[from + i],
                          track.values[to + i], track.in_tangents[to + i], at);
    }
  } else if (track.channel == Channel::kRotation) {
    Eigen::Map<Eigen::Quaterniond>(values.data()) =
        Eigen::Quaterniond(&track.values[from])
            .normalized()
            .slerp(at.fraction, Eigen::Quaterniond(&track.values[to]).normalized());
  } else {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double start = track.values[from + i];
      values[i] = start + at.fraction * (track.values[to + i] - start);
    }
  }
}

}  // namespace

void sample_track(const Track& track, double time_s, std::span<double> values) {
  const std::vector<double>& times_s = track.times_s;
  const std::size_t next = std::ranges::upper_bound(times_s, time_s) - times_s.begin();
  const std::size_t key = next > 0 ? next - 1 : 0;
  const auto hold_key = [&] {
    std::copy_n(&track.values[key * values.size()], values.size(), values.begin());
  };

  if (next == 0 || next == times_s.size() || track.interpolation == Interpolation::kStep) {
    hold_key();
  } else {
    const double duration_s = times_s[next] - times_s[key];
    sample_between(track, {key, duration_s, (time_s - times_s[key]) / duration_s}, values);
  }

  if (track.channel != Channel::kRotation) return;
  Eigen::Map<Eigen::Vector4d> rotation(values.data());
  // A cubic from q to -q passes through zero.
  if (rotation.squaredNorm() < 1e-24) hold_key();
  rotation.normalize();
}

Track with_explicit_tangents(Track track) {
  if (track.interpolation != Interpolation::kSmooth) return track;
  std::vector<double>& values = track.values;
  const std::size_t width = values.size() / track.times_s.size();
  for (std::size_t at = 4; track.channel == Channel::kRotation && at < values.size(); at += 4) {
    auto rotation = Eigen::Vector4d::Map(&values[at]);
    if (rotation.dot(Eigen::Vector4d::Map(&values[at - 4])) < 0) rotation *= -1;
  }
  const auto slope_after = [&](std::size_t at) {
    const std::size_t key = at / width;
    return (values[at + width] - values[at]) / (track.times_s[key + 1] - track.times_s[key]);
  };
  track.in_tangents.assign(values.size(), 0);
  for (std::size_t at = width; at + width < values.size(); ++at) {
    track.in_tangents[at] = smooth_slope(slope_after(at - width), slope_after(at));
  }
  track.out_tangents = track.in_tangents;
  track.interpolation = Interpolation::kCubic;
  return track;
}

void sample_clip(const SkeletonClip& clip, double time_s, std::span<double> pose) {
  for (std::size_t i = 0; i < clip.targets.size(); ++i) {
    const Slice target = clip.targets[i];
    sample_track(clip.source->motion.data->tracks[i], time_s,
                 pose.subspan(target.offset, target.width));
  }
}

}  // namespace rigcast
