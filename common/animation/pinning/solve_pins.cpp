#include "common/animation/pinning/solve_pins.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/animation/keys.h"
#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/travel.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace {

constexpr double kPinFrameS = 1.0 / 60;
// A frame is halved, up to a point, while its middle is further than this from the solved one.
constexpr double kStrayRad = 1e-3;
constexpr double kShortestPinFrameS = kPinFrameS / 16;
// A step is taken over this long, since all the keys that are made are linear.
constexpr double kStepS = 1e-4;

double hold_at(const ClipPin& pin, double time_s) {
  const double early_s = pin.span_s.lower - time_s;
  const double late_s = time_s - pin.span_s.upper;
  if (early_s <= 0 && late_s <= 0) return 1;
  const double left =
      std::max(1 - (early_s > 0 ? early_s / pin.ease_in_s : late_s / pin.ease_out_s), 0.0);
  return left * left * (3 - 2 * left);
}

class PinSolver {
 public:
  PinSolver(const Skeleton& skeleton, const SkeletonClip& clip)
      : skeleton_(skeleton), clip_(clip), motion_(motion_of(clip)) {
    pins_.swap(motion_.pins);
  }

  Motion solve() {
    if (motion_.tracks.empty()) return std::move(motion_);
    start_tracks();
    std::vector<double> pending_s = first_times_s();
    std::ranges::reverse(pending_s);
    double time_s = pending_s.back();
    Pose pose = solved_at(time_s);
    add_keys(time_s, pose);
    for (pending_s.pop_back(); !pending_s.empty();) {
      Pose next = solved_at(pending_s.back());
      if (strays_between(time_s, pose, pending_s.back(), next)) {
        pending_s.push_back((time_s + pending_s.back()) / 2);
        continue;
      }
      time_s = pending_s.back();
      pending_s.pop_back();
      pose = std::move(next);
      add_keys(time_s, pose);
    }
    for (Strand& strand : strands_) motion_.tracks.push_back(std::move(strand.track));
    return std::move(motion_);
  }

 private:
  struct Strand {
    Track track;
    Slice slice;
  };

  [[nodiscard]] ik::Goal goal_for(const ClipPin& pin) const {
    return {.node = skeleton_.node_index.at(pin.node),
            .kind = ik::PoseGoal{pin.position, pin.rotation, pin.point_in_node},
            .reference = pin.reference.empty() ? -1 : skeleton_.node_index.at(pin.reference)};
  }

  [[nodiscard]] ik::Problem problem_of(std::vector<ik::Goal> goals) const {
    const bool holds_root = std::ranges::any_of(goals, [&](const ik::Goal& goal) {
      const int joint = skeleton_.nodes[goal.node].joint;
      return joint >= 0 && skeleton_.joints[joint].motion_root;
    });
    return {std::move(goals),
            {.search = ik::Search::kLocal, .root_motion = holds_root, .explains_misses = false}};
  }

  // Takes the tracks that IK may change out of the motion.
  void start_tracks() {
    JointNames names;
    for (const ClipPin& pin : pins_) {
      for (const int joint :
           ik::moving_joints(skeleton_, problem_of({goal_for(pin)}), workspace_)) {
        if (names.insert(skeleton_.joints[joint].name).second) joints_.push_back(joint);
      }
    }
    if (names.empty()) return;
    for_each_channel(
        skeleton_, names, [&](const SkeletonJoint& joint, Channel channel, Slice slice) {
          const bool is_solved = channel == Channel::kValues || channel == Channel::kRotation ||
                                 (channel == Channel::kTranslation && joint.dofs > 3);
          if (!is_solved) return;
          std::erase_if(motion_.tracks, [&](const Track& track) {
            return track.joint == joint.name && track.channel == channel;
          });
          strands_.push_back({{joint.name, channel}, slice});
        });
  }

  [[nodiscard]] std::vector<double> first_times_s() const {
    const Motion& keyed = *clip_.source->motion.data;
    const Range span_s = time_span_s(keyed);
    std::vector<double> times_s = key_times_s(keyed, {});
    if (std::ranges::count(keyed.tracks, Interpolation::kStep, &Track::interpolation) > 0) {
      for (const double key_s : key_times_s(keyed, {})) times_s.push_back(key_s - kStepS);
    }
    for (const ClipPin& pin : pins_)
      times_s.insert(times_s.end(), {pin.span_s.lower, pin.span_s.upper});
    for (int frame = 0; span_s.lower + frame * kPinFrameS < span_s.upper; ++frame)
      times_s.push_back(span_s.lower + frame * kPinFrameS);
    for (double& time_s : times_s) time_s = std::clamp(time_s, span_s.lower, span_s.upper);
    std::ranges::sort(times_s);
    // Of two times that only rounding tells apart the later is kept, so that a step has been taken.
    const auto alike =
        std::unique(times_s.rbegin(), times_s.rend(),
                    [](double later, double earlier) { return later - earlier < 1e-9; });
    times_s.erase(times_s.begin(), alike.base());
    return times_s;
  }

  // Each pin draws its node's target from where the keys have it, the firmest last.
  [[nodiscard]] std::vector<ik::Goal> goals_at(double time_s, const Pose& keyed) const {
    std::multimap<double, const ClipPin*> holding;
    for (const ClipPin& pin : pins_) {
      if (const double hold = hold_at(pin, time_s); hold > 0) holding.emplace(hold, &pin);
    }
    std::map<std::string, ClipPin> targets;
    for (const auto& [hold, pin] : holding) {
      ClipPin& target = targets[pin->node];
      if (target.node.empty() || target.reference != pin->reference ||
          target.point_in_node != pin->point_in_node ||
          target.position.has_value() != pin->position.has_value() ||
          target.rotation.has_value() != pin->rotation.has_value()) {
        target = pin_as_posed(skeleton_, keyed, *pin);
      }
      if (pin->position) *target.position += hold * (*pin->position - *target.position);
      if (pin->rotation)
        target.rotation = target.rotation->slerp(hold, *pin->rotation).normalized();
    }
    std::vector<ik::Goal> goals;
    goals.reserve(targets.size());
    for (const auto& entry : targets) goals.push_back(goal_for(entry.second));
    return goals;
  }

  // Every frame starts from the keys alone, so that no frame depends on another.
  Pose solved_at(double time_s) {
    Pose pose = skeleton_.rest_pose;
    sample_clip(clip_, time_s, pose);
    try {
      std::vector<ik::Goal> goals = goals_at(time_s, pose);
      if (goals.empty()) return pose;
      ik::solve(skeleton_, problem_of(std::move(goals)), pose, workspace_, answer_);
    } catch (const Error&) {
      return pose;  // A key may scale a node to nothing, which leaves no place to hold.
    }
    return answer_.open_loops.empty() ? answer_.pose : pose;
  }

  bool strays_between(double from_s, const Pose& from, double to_s, const Pose& to) {
    if (to_s - from_s < 2 * kShortestPinFrameS) return false;
    Pose halfway = from;
    blend_pose(skeleton_, from, to, 0.5, halfway);
    const Pose solved = solved_at((from_s + to_s) / 2);
    return std::ranges::any_of(joints_, [&](int joint) {
      const Travel gap = travel_between(skeleton_.joints[joint], halfway, solved);
      return gap.turn_rad + gap.slide / skeleton_.size > kStrayRad;
    });
  }

  void add_keys(double time_s, const Pose& pose) {
    for (auto& [track, slice] : strands_) {
      track.times_s.push_back(time_s);
      track.values.insert(track.values.end(), &pose[slice.offset],
                          &pose[slice.offset] + slice.width);
    }
  }

  const Skeleton& skeleton_;
  const SkeletonClip& clip_;
  Motion motion_;
  std::vector<ClipPin> pins_;
  std::vector<int> joints_;
  std::vector<Strand> strands_;
  ik::Workspace workspace_;
  ik::Answer answer_;
};

}  // namespace

Motion solve_pins(const Skeleton& skeleton, const SkeletonClip& clip) {
  return PinSolver(skeleton, clip).solve();
}

ClipPin pin_as_posed(const Skeleton& skeleton, const Pose& pose, ClipPin pin) {
  const int reference = pin.reference.empty() ? -1 : skeleton.node_index.at(pin.reference);
  Eigen::Affine3d frame = world_from_node(skeleton, pose, skeleton.node_index.at(pin.node));
  if (reference >= 0)
    frame =
        node_from_world(skeleton, reference, world_from_node(skeleton, pose, reference)) * frame;
  if (pin.position) pin.position = frame * pin.point_in_node;
  if (pin.rotation)
    pin.rotation = Eigen::Quaterniond(nearest_rotation(frame.linear())).normalized();
  return pin;
}

}  // namespace rigcast
