#include "common/humanoid/planting.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rigcast::humanoid {
namespace {

using Eigen::Vector3d;

constexpr double kEaseS = 0.25;
// A leg may use this share of the length that it has left. The last of it would whip the knee.
constexpr double kUsableSlackShare = 0.4;
constexpr double kDeepestDrop = 0.1;  // In legs.
constexpr double kDropBlurS = 0.08;

// For each frame, what `combine` makes of the values within `reach_s` of it.
template <class Combine>
std::vector<double> over_windows(std::span<const double> times_s, const std::vector<double>& values,
                                 double reach_s, Combine combine) {
  std::vector<double> combined(values.size());
  std::size_t first = 0;
  std::size_t end = 0;
  for (std::size_t frame = 0; frame < values.size(); ++frame) {
    while (times_s[first] < times_s[frame] - reach_s) ++first;
    while (end < values.size() && times_s[end] <= times_s[frame] + reach_s) ++end;
    combined[frame] = combine(std::span(values).subspan(first, end - first));
  }
  return combined;
}

double needed_drop(const Leg& leg, const Vector3d& offset) {
  const double length = (leg.knee - leg.hip).norm() + (leg.ankle - leg.knee).norm();
  const double reach = std::lerp((leg.ankle - leg.hip).norm(), length, kUsableSlackShare);
  const Vector3d wanted = leg.hip - leg.ankle - offset;
  if (wanted.norm() <= reach) return 0;
  return std::max(
      wanted.z() - std::sqrt(std::max(reach * reach - wanted.head<2>().squaredNorm(), 0.0)), 0.0);
}

// A heel that would sink is lifted about the ball.
Eigen::Quaterniond with_heel_above_floor(const Foot& foot, const Vector3d& ball,
                                         const Eigen::Quaterniond& frame) {
  const Vector3d to_heel = frame * (foot.under_heel() - foot.ball);
  const double depth = -(ball + to_heel).z();
  if (depth <= 0) return frame;
  return Eigen::Quaterniond::FromTwoVectors(to_heel, to_heel + depth * Vector3d::UnitZ()) * frame;
}

}  // namespace

Planting::Planting(const Body& body, std::span<const double> times_s,
                   std::span<const Stance> stances, std::span<const Hold> holds)
    : body_(&body), drops_(stances.size()) {
  for (const Side side : kSides) offsets_[side].assign(stances.size(), Vector3d::Zero());
  for (const Hold& hold : holds) {
    for (std::size_t at = 0; at < hold.balls.size(); ++at) {
      offsets_[hold.side][hold.first + at] =
          hold.balls[at] - stances[hold.first + at][hold.side].at(body.feet[hold.side].ball);
    }
  }
  for (std::size_t index = 0; index < holds.size(); ++index) {
    const Hold& hold = holds[index];
    const bool has_earlier = index > 0 && holds[index - 1].side == hold.side;
    const bool has_later = index + 1 < holds.size() && holds[index + 1].side == hold.side;
    ease(times_s, hold, -1,
         has_earlier
             ? static_cast<std::ptrdiff_t>(holds[index - 1].first + holds[index - 1].balls.size()) -
                   1
             : -1);
    ease(times_s, hold, 1,
         static_cast<std::ptrdiff_t>(has_later ? holds[index + 1].first : stances.size()));
  }
  if (body.root_joint >= 0) find_drops(times_s, stances);
}

// Fades the offset at one end of a hold by a cubic, which leaves with the offset's speed and
// arrives with none. `limit` is the first frame that way which is another hold's, or past the end.
void Planting::ease(std::span<const double> times_s, const Hold& hold, std::ptrdiff_t way,
                    std::ptrdiff_t limit) {
  std::vector<Vector3d>& offsets = offsets_[hold.side];
  const auto end =
      static_cast<std::ptrdiff_t>(way < 0 ? hold.first : hold.first + hold.balls.size() - 1);
  const auto since_end_s = [&](std::ptrdiff_t frame) {
    return std::abs(times_s[frame] - times_s[end]);
  };
  const bool meets_hold = limit >= 0 && limit < std::ssize(times_s);
  const double length_s = meets_hold ? std::min(kEaseS, since_end_s(limit)) : kEaseS;
  Vector3d velocity = Vector3d::Zero();
  if (hold.balls.size() > 1)
    velocity = (offsets[end] - offsets[end - way]) / since_end_s(end - way);
  for (std::ptrdiff_t frame = end + way; frame != limit && since_end_s(frame) < length_s;
       frame += way) {
    const double share = since_end_s(frame) / length_s;
    offsets[frame] +=
        (1 - share) * (1 - share) * ((1 + 2 * share) * offsets[end] + share * length_s * velocity);
  }
}

// Blurring a curve that has first been widened by as much leaves it nowhere below what is needed.
void Planting::find_drops(std::span<const double> times_s, std::span<const Stance> stances) {
  for (std::size_t frame = 0; frame < stances.size(); ++frame) {
    drops_[frame] = std::min(std::max(needed_drop(stances[frame].left, offsets_.left[frame]),
                                      needed_drop(stances[frame].right, offsets_.right[frame])),
                             kDeepestDrop * body_->leg_length);
  }
  const auto mean = [](std::span<const double> some) {
    return std::reduce(some.begin(), some.end()) / static_cast<double>(some.size());
  };
  drops_ = over_windows(times_s, drops_, 2 * kDropBlurS,
                        [](std::span<const double> some) { return std::ranges::max(some); });
  drops_ = over_windows(times_s, over_windows(times_s, drops_, kDropBlurS, mean), kDropBlurS, mean);
}

double Planting::apply(std::size_t frame, bool has_floor, BodyPose& pose) const {
  const Stance own = pose.stance;
  pose.lift(-drops_[frame]);
  for (const Side side : kSides) {
    const Foot& foot = body_->feet[side];
    Vector3d ball = own[side].at(foot.ball) + offsets_[side][frame];
    if (has_floor) {
      ball.z() = std::max(ball.z(), foot.ball_height());
      pose.stage_from_bone[body_->find(Part::kFoot, side)] = pose.stance[side].stage_from_foot =
          with_heel_above_floor(foot, ball, own[side].stage_from_foot);
    }
    reach_with_leg(*body_, side, ball - pose.stance[side].stage_from_foot * foot.ball, pose);
  }
  return drops_[frame];
}

Vector3d mean_ball(const Body& body, Side side, std::span<const Stance> stances) {
  Vector3d sum = Vector3d::Zero();
  for (const Stance& stance : stances) sum += stance[side].at(body.feet[side].ball);
  return sum / static_cast<double>(stances.size());
}

}  // namespace rigcast::humanoid
