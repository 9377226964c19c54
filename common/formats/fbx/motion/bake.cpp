#include "common/formats/fbx/motion/bake.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::formats::fbx {
namespace {

constexpr double kToleranceRad = 1e-4;
constexpr double kToleranceShare = 1e-5;  // Of the largest of a track's numbers.
constexpr int kMostKeysPerFrame = 4;
// Where a span is checked. Simple fractions would miss a whole number of turns.
constexpr std::array kProbes{0.5, 0.2113248654, 0.7886751346};
// The work of one sample, counted in numbers.
constexpr std::size_t kSampleCost = 8;

std::vector<double> corner_times_s(std::span<const Driver* const> drivers, const Range& span_s,
                                   Job& job) {
  std::vector<double> times_s{span_s.lower, span_s.upper};
  for (const Driver* driver : drivers) {
    for (const Curve& curve : driver->curves) {
      job.spend(curve.keys.size());
      if (curve.varies()) curve.add_corners(times_s);
    }
  }
  std::erase_if(times_s, [&](double at_s) { return at_s < span_s.lower || at_s > span_s.upper; });
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  return times_s;
}

class Baker {
 public:
  Baker(Channel channel, const Signal& signal, Job& job)
      : signal_(signal), job_(job), track_{.channel = channel} {}

  Track bake(const std::vector<double>& corners_s) && {
    std::vector<Sample> corners;
    corners.reserve(corners_s.size());
    for (const double time_s : corners_s) {
      corners.push_back(sample(time_s));
      largest_ = std::max(largest_, corners.back().values.cwiseAbs().maxCoeff());
    }
    add_key(corners.front());
    for (std::size_t i = 1; i < corners.size(); ++i) {
      if (spans_frames(corners[i].time_s - last_.time_s, job_.scene().frame_s())) {
        follow_to(corners[i]);
      } else {
        add_key(corners[i]);
      }
    }
    return std::move(track_);
  }

 private:
  struct Sample {
    double time_s = 0;
    Eigen::VectorXd values;
  };

  Sample sample(double time_s) {
    Sample taken{time_s, signal_(time_s)};
    job_.spend(kSampleCost + taken.values.size());
    return taken;
  }

  // Halves the span until each piece is straight. Every frame's time is on the grid of cuts.
  void follow_to(const Sample& end) {
    const double step_s = job_.scene().frame_s() / kMostKeysPerFrame;
    for (std::vector<Sample> ahead{end}; !ahead.empty();) {
      const double next_s = ahead.back().time_s;
      const double cut_s = std::round((last_.time_s + next_s) / 2 / step_s) * step_s;
      const bool has_room = std::min(cut_s - last_.time_s, next_s - cut_s) > step_s / 8;
      if (has_room && !is_straight_to(ahead.back())) {
        ahead.push_back(sample(cut_s));
      } else {
        add_key(ahead.back());
        ahead.pop_back();
      }
    }
  }

  bool is_straight_to(const Sample& next) {
    return std::ranges::all_of(kProbes, [&](double fraction) {
      const Eigen::VectorXd truth = sample(std::lerp(last_.time_s, next.time_s, fraction)).values;
      if (track_.channel != Channel::kRotation) {
        const Eigen::VectorXd line = last_.values + fraction * (next.values - last_.values);
        return (line - truth).cwiseAbs().maxCoeff() <= kToleranceShare * largest_;
      }
      const Eigen::Quaterniond from(last_.values.data());
      const Eigen::Quaterniond arc = from.slerp(fraction, Eigen::Quaterniond(next.values.data()));
      return arc.angularDistance(Eigen::Quaterniond(truth.data())) <= kToleranceRad;
    });
  }

  void add_key(Sample key) {
    const bool is_first = track_.times_s.empty();
    // Of q and -q, the one nearer the last key, so that the numbers run on smoothly.
    if (track_.channel == Channel::kRotation && !is_first && key.values.dot(last_.values) < 0) {
      key.values = -key.values;
    }
    // A hold needs only its two ends.
    const bool holds = !is_first && key.values == last_.values;
    if (holds && is_holding_) {
      track_.times_s.back() = key.time_s;
    } else {
      if (track_.times_s.size() == kMaxClipKeys) refuse("it has more than {} keys", kMaxClipKeys);
      track_.times_s.push_back(key.time_s);
      track_.values.insert(track_.values.end(), key.values.begin(), key.values.end());
    }
    is_holding_ = holds;
    last_ = std::move(key);
  }

  const Signal& signal_;
  Job& job_;
  Track track_;
  Sample last_;
  bool is_holding_ = false;
  double largest_ = 0;
};

}  // namespace

Track bake(Channel channel, const Signal& signal, std::span<const Driver* const> drivers,
           const Range& span_s, Job& job) {
  return Baker(channel, signal, job).bake(corner_times_s(drivers, span_s, job));
}

}  // namespace rigcast::formats::fbx
