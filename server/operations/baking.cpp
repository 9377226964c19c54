#include "server/operations/baking.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "common/animation/sampling.h"
#include "common/animation/take.h"
#include "common/base/error.h"
#include "common/humanoid/foot_lock.h"
#include "common/wire/planning/plan.h"
#include "common/wire/planning/timing.h"
#include "server/live/playback/frame_clock.h"
#include "server/live/playback/player.h"
#include "server/operations/clips.h"
#include "server/operations/planning.h"
#include "server/rigs/clip_names.h"
#include "server/rigs/pins.h"
#include "server/rigs/problems.h"

namespace rigcast::state {
namespace {

constexpr std::size_t kFramesPerReport = 256;

// The waypoints, and evenly between each two as many more as the rate needs.
std::vector<double> frame_times_s(std::span<const double> waypoints_s, double fps) {
  if (!(fps > 0 && fps <= kMaxBakeFps)) {
    refuse("the frame rate is {}; it must be above 0 and at most {}", fps, kMaxBakeFps);
  }
  std::vector<double> times_s{waypoints_s.front()};
  for (const double to_s : waypoints_s.subspan(1)) {
    const double from_s = times_s.back();
    if (to_s == from_s) continue;
    const double steps = std::max(1.0, std::ceil((to_s - from_s) * fps - 1e-6));
    if (static_cast<double>(times_s.size()) + steps > kMaxBakeFrames) {
      refuse("that is more than {} frames, which is the limit; lower the frame rate",
             kMaxBakeFrames);
    }
    for (int step = 1; step <= steps; ++step)
      times_s.push_back(std::lerp(from_s, to_s, step / steps));
  }
  return times_s;
}

// The targets of a path as tracks that, side by side, make a row.
Motion target_tracks(const ik::Problem& problem, const v1::BakeClipRequest::TimedPath& path) {
  const int row_width = ik::target_width(problem);
  if (path.times().empty() || path.targets_size() != std::int64_t{row_width} * path.times_size()) {
    refuse("the path has {} times and {} numbers of targets, but each time takes {}",
           path.times_size(), path.targets_size(), row_width);
  }
  planning::require_rising_times({path.times().data(), path.times().data() + path.times_size()});
  Motion motion;
  int column = 0;
  const auto add = [&](Channel channel, int width) {
    Track& track = motion.tracks.emplace_back(
        Track{.channel = channel, .times_s = {path.times().begin(), path.times().end()}});
    for (int at = column; at < path.targets_size(); at += row_width) {
      track.values.insert(track.values.end(), &path.targets()[at], &path.targets()[at] + width);
    }
    column += width;
  };
  for (const ik::Goal& goal : problem.goals) {
    const int width = ik::target_width(goal);
    if (width != 4) add(Channel::kTranslation, 3);
    if (width != 3) add(Channel::kRotation, 4);
  }
  return motion;
}

// The pins' goals follow the path's own, and stay where they are.
std::vector<double> target_rows(const ik::Problem& problem, const Motion& moving,
                                std::span<const double> times_s) {
  std::vector<double> row = ik::pack_targets(problem);
  std::vector<double> rows;
  for (const double time_s : times_s) {
    std::span<double> rest = row;
    for (const Track& track : moving.tracks) {
      const std::size_t width = track.values.size() / track.times_s.size();
      sample_track(track, time_s, rest.first(width));
      rest = rest.subspan(width);
    }
    rows.insert(rows.end(), row.begin(), row.end());
  }
  return rows;
}

// It keeps views of its arguments.
planning::Waypoints frames_of(const Skeleton& skeleton, const Motion& motion,
                              std::span<const double> times_s) {
  planning::Waypoints frames{.count = times_s.size()};
  std::vector<Slice> places;
  for (const Track& track : motion.tracks) {
    const int index = skeleton.joint_index.at(track.joint);
    if (frames.joints.empty() || frames.joints.back() != index) frames.joints.push_back(index);
    const Slice slice = channel_slice(skeleton.joints[index], track.channel);
    places.push_back({skeleton.joints[index].offset + slice.offset, slice.width});
  }
  frames.read = [&motion, times_s, places](std::size_t frame, std::span<double> pose) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      sample_track(motion.tracks[i], times_s[frame],
                   pose.subspan(places[i].offset, places[i].width));
    }
  };
  return frames;
}

class Baker {
 public:
  Baker(const Snapshot& now, double fps, const BakeProgress& progress,
        const ik::Cancelled& cancelled)
      : stored_(now.stored),
        pins_(resolve_pins(now.stored)),
        fps_(fps),
        progress_(progress),
        cancelled_(cancelled) {}

  Motion bake(const v1::BakeClipRequest::PinnedClip& source) {
    const Skeleton& skeleton = stored_.skeleton();
    const Mix mix = read_mix(skeleton, source.clip(), source.layers(), /*loop=*/false);
    const Range span_s = clip_span_s(skeleton.clips[mix.clip]);
    times_s_ = frame_times_s(std::array{span_s.lower, span_s.upper}, fps_);
    report_.set_frame_count(times_s_.size());

    const auto pose_at = [&](double time_s) {
      throw_if_cancelled();
      Pose pose = *stored_.pose;
      sample_mix(skeleton, mix, time_s, pose, stored_.structure->played->lookup());
      return pose;
    };
    std::optional<humanoid::FootLock> lock;
    if (source.lock_feet()) {
      lock.emplace(stored_.structure->humanoid->body(), times_s_, pose_at);
      report_.set_foot_contacts(lock->contact_count());
      if (lock->contact_count() == 0)
        report_.add_warnings("no foot ever stands still, so none was locked");
    }

    Take take(skeleton, {});
    PinSolver solver;
    for (std::size_t frame = 0; frame < times_s_.size(); ++frame) {
      const double time_s = times_s_[frame];
      Pose pose = pose_at(time_s);
      if (lock) lock->apply(frame, pose);
      const bool closed = ik::close_loops(skeleton, *stored_.pose, pose, cancelled_).empty();
      const bool reached = solver.meet(skeleton, pins_, pose, cancelled_);
      add_frame(take, time_s, pose, closed && reached);
    }
    Motion baked = take.motion();
    baked.shapes = motion_of(skeleton.clips[mix.clip]).shapes;
    return baked;
  }

  Motion bake(const v1::BakeClipRequest::TimedPath& path) {
    const Skeleton& skeleton = stored_.skeleton();
    Pose pose = *stored_.pose;
    ik::Problem problem;
    read_seeded_problem(stored_, path.problem(), pose, problem, wire::Targets::kPacked);
    if (problem.goals.empty()) refuse("the path has no goals");
    const Motion targets = target_tracks(problem, path);
    add_pins(pins_, problem);
    times_s_ = frame_times_s(targets.tracks.front().times_s, fps_);
    report_.set_frame_count(times_s_.size());

    ik::Workspace workspace;
    const std::vector<int> joints = ik::moving_joints(skeleton, problem, workspace);
    wire::write_warnings(skeleton, problem.options, joints, *report_.mutable_warnings());
    const collision::Scene* scene = problem.options.collisions.get();
    if (scene != nullptr)
      report_.mutable_warnings()->Add(scene->model().warnings().begin(),
                                      scene->model().warnings().end());
    JointNames names;
    for (const int joint : joints) names.insert(skeleton.joints[joint].name);
    Take take(skeleton, std::move(names));
    bool has_met_collision = false;
    const auto add = [&](std::size_t frame, const ik::Answer& answer) {
      if (answer.outcome == ik::Outcome::kCollision && !answer.contacts.empty() &&
          !std::exchange(has_met_collision, true)) {
        report_.add_warnings(
            fmt::format("a collision keeps the path from its goals, first at {:.4g} s: {}",
                        times_s_[frame], describe(*scene, answer.contacts.front())));
      }
      add_frame(take, times_s_[frame], answer.pose, answer.outcome == ik::Outcome::kReached);
    };
    const std::vector<double> rows = target_rows(problem, targets, times_s_);
    const ik::PathReport solved =
        ik::follow_path(skeleton, problem, pose, {.targets = rows, .times_s = times_s_}, workspace,
                        add, cancelled_);
    report_.set_breaks(solved.breaks.size());
    if (scene != nullptr && !solved.breaks.empty()) {
      report_.add_warnings(
          fmt::format("the clip jumps at {:.4g} s, and a jump may pass through things; ask for a "
                      "local search, or plan a motion",
                      times_s_[solved.breaks.front()]));
    }
    return take.motion();
  }

  // A plan's rows are all kept, since only the straight lines between them are proved free.
  Motion bake(const v1::PlanMotionRequest& request, const journal::AssetStore& assets,
              const Pose& current) {
    const Skeleton& skeleton = stored_.skeleton();
    const auto [scene, start, plan] = plan_motion(assets, stored_, current, request, cancelled_);
    v1::PlanMotionResponse planned;
    wire::write_plan(*scene, plan, planned);
    if (!planned.found()) fail(ErrorCode::kFailedPrecondition, "{}", planned.reason());
    *report_.mutable_warnings() = planned.warnings();
    if (!pins_.empty())
      report_.add_warnings("the rig has pins, and the motion is proved free only without them");
    times_s_ = plan.times_s;
    report_.set_frame_count(times_s_.size());

    // The clip holds what the start gave too, or it would play as another motion.
    JointNames names(planned.joint_names().begin(), planned.joint_names().end());
    for (const SkeletonJoint& joint : skeleton.joints) {
      if (!std::ranges::equal(numbers_of(joint, start), numbers_of(joint, current)))
        names.insert(joint.name);
    }
    if (names.empty())
      fail(ErrorCode::kFailedPrecondition, "the rig is there already, so no joint would move");
    Take take(skeleton, std::move(names));
    const planning::Waypoints rows = plan.waypoints(skeleton);
    Pose pose = start;
    for (std::size_t row = 0; row < rows.count; ++row) {
      rows.read(row, pose);
      add_frame(take, times_s_[row], pose, true);
    }
    return take.motion();
  }

  // Retimes what was baked, on request, and reports its peak speed.
  void time(Motion& motion, const std::optional<planning::Retiming>& retiming) {
    const Skeleton& skeleton = stored_.skeleton();
    const planning::Waypoints frames = frames_of(skeleton, motion, times_s_);
    const std::vector<double> new_times_s =
        retiming ? planning::retime(skeleton, frames, times_s_, *retiming) : times_s_;
    wire::write_peak_speed(skeleton, frames, new_times_s, report_);
    if (!retiming) return;
    if (!motion.shapes.empty()) refuse("a clip with keyed mesh shapes cannot be retimed");
    // A take puts keys at the times of its frames and nowhere else.
    for (Track& track : motion.tracks) {
      for (double& time_s : track.times_s) {
        time_s = new_times_s[std::ranges::lower_bound(times_s_, time_s) - times_s_.begin()];
      }
    }
  }

  [[nodiscard]] const v1::BakeClipResponse& report() const { return report_; }

 private:
  void throw_if_cancelled() const {
    if (cancelled_ && cancelled_()) fail(ErrorCode::kCancelled, "the bake was cancelled");
  }

  void add_frame(Take& take, double time_s, const Pose& pose, bool reached) {
    throw_if_cancelled();
    if (take.full()) {
      fail(ErrorCode::kResourceExhausted,
           "the clip would hold more than {} numbers, which is the limit; lower the frame rate",
           kMaxTakeNumbers);
    }
    if (progress_ && report_.frames_done() % kFramesPerReport == 0) progress_(report_);
    take.add(time_s, pose);
    report_.set_frames_done(report_.frames_done() + 1);
    if (!reached) report_.set_frames_missed(report_.frames_missed() + 1);
  }

  const Contents& stored_;
  Pins pins_;
  double fps_;
  const BakeProgress& progress_;
  const ik::Cancelled& cancelled_;
  std::vector<double> times_s_;  // Of the frames, as the source has them.
  v1::BakeClipResponse report_;
};

}  // namespace

v1::BakeClipResponse bake_clip(Registry& registry, const v1::BakeClipRequest& request,
                               const std::string& user, const BakeProgress& progress,
                               const ik::Cancelled& cancelled) {
  const Command command = command_of(request, user);
  if (const auto earlier = registry.archive().recall(command, v1::CHANGE_KIND_CLIP)) {
    return response_of<v1::BakeClipResponse>(*earlier);
  }
  const auto start = registry.snapshot(request.rig());
  Baker baker(*start, request.has_fps() ? request.fps() : kFramesPerSecond, progress, cancelled);
  Motion motion = in_context("rig", request.rig(), [&] {
    require_clip_name(start->skeleton(), request.name(), request.replace());
    if (request.source_case() == v1::BakeClipRequest::SOURCE_NOT_SET)
      refuse("give a path, a clip or a plan to bake");
    std::optional<planning::Retiming> retiming;
    if (request.has_retime()) retiming = wire::read_retiming(request.retime());
    Motion baked = request.has_plan() ? baker.bake(request.plan(), registry.assets(), *start->pose)
                   : request.has_path() ? baker.bake(request.path())
                                        : baker.bake(request.clip());
    baker.time(baked, retiming);
    return baked;
  });
  return change_clips<v1::BakeClipResponse>(
      registry, command, [&](const Snapshot& now, auto& response) {
        response = baker.report();
        return draft_clip(registry, now, request.name(), std::move(motion), request.replace(),
                          "bake", *response.mutable_clip());
      });
}

}  // namespace rigcast::state
