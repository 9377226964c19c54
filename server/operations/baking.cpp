#include "state/baking.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "animation/sampling.h"
#include "animation/take.h"
#include "ik/packing.h"
#include "model/error.h"
#include "model/validate.h"
#include "state/clips.h"
#include "state/frame_clock.h"
#include "state/pins.h"
#include "state/player.h"
#include "state/problems.h"
#include "wire/pose.h"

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
  require_finite({path.times().data(), path.times().data() + path.times_size()}, "a path's time");
  const auto late = std::ranges::adjacent_find(path.times(), std::greater_equal<>());
  if (late != path.times().end()) {
    refuse("the path's times are out of order: {} s comes after {} s", *(late + 1), *late);
  }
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

class Baker {
 public:
  Baker(const Snapshot& now, double fps, const BakeProgress& progress,
        const ik::Cancelled& cancelled)
      : stored_(now.stored),
        pins_(pins_of(*now.stored.items)),
        fps_(fps),
        progress_(progress),
        cancelled_(cancelled) {}

  Motion bake(const v1::BakeClipRequest::PinnedClip& source) {
    const Skeleton& skeleton = stored_.skeleton();
    const Mix mix = read_mix(skeleton, source.clip(), source.layers(), /*loop=*/false);
    const Range span_s = clip_span_s(skeleton.clips[mix.clip]);
    const std::vector<double> times_s = frame_times_s(std::array{span_s.lower, span_s.upper}, fps_);
    report_.set_frame_count(times_s.size());

    Take take(skeleton, {});
    PinSolver solver;
    for (const double time_s : times_s) {
      Pose pose = *stored_.pose;
      sample_mix(skeleton, mix, time_s, pose);
      const bool reached = solver.meet(skeleton, pins_, pose, cancelled_);
      add_frame(take, time_s, pose, reached);
    }
    return take.motion();
  }

  Motion bake(const v1::BakeClipRequest::TimedPath& path) {
    const Skeleton& skeleton = stored_.skeleton();
    Pose pose = *stored_.pose;
    wire::read_joints(skeleton, path.problem().seed(), pose);
    ik::Problem problem;
    read_problem(stored_, path.problem(), pose, problem, wire::Targets::kPacked);
    if (problem.goals.empty()) refuse("the path has no goals");
    const Motion targets = target_tracks(problem, path);
    add_pins(skeleton, pins_, problem);
    const std::vector<double> times_s = frame_times_s(targets.tracks.front().times_s, fps_);
    report_.set_frame_count(times_s.size());

    const std::vector<int> joints = ik::moving_joints(skeleton, problem, workspace_);
    JointNames names;
    for (const int joint : joints) names.insert(skeleton.joints[joint].name);
    Take take(skeleton, std::move(names));
    for (std::size_t first = 0; first < times_s.size(); first += kFramesPerReport) {
      // Each stretch but the first solves the frame before it again, to follow on from it.
      const std::size_t again = first > 0 ? 1 : 0;
      const std::size_t count = std::min(kFramesPerReport, times_s.size() - first);
      const auto stretch_s = std::span(times_s).subspan(first - again, count + again);
      solve_stretch(problem, joints, targets, stretch_s, again, pose, take);
      if (problem.options.search == ik::Search::kFastest)
        problem.options.search = ik::Search::kNearest;
    }
    return take.motion();
  }

  [[nodiscard]] const v1::BakeClipResponse& report() const { return report_; }

 private:
  // Leaves `pose`, and the styles of `problem`, where the stretch ended.
  void solve_stretch(ik::Problem& problem, std::span<const int> joints, const Motion& targets,
                     std::span<const double> times_s, std::size_t skipped, Pose& pose, Take& take) {
    const Skeleton& skeleton = stored_.skeleton();
    const std::size_t width = ik::packed_width(skeleton, joints);
    std::vector<double> values(times_s.size() * width);
    std::vector<ik::Outcome> outcomes(times_s.size());
    std::vector<double> errors(times_s.size() * 2 * problem.goals.size());
    const std::vector<double> rows = target_rows(problem, targets, times_s);
    const ik::PathReport solved =
        ik::solve_path(skeleton, problem, pose, {.targets = rows}, workspace_,
                       {values, outcomes, errors}, cancelled_);
    report_.set_breaks(report_.breaks() + solved.breaks.size());
    for (std::size_t i = 0; i < solved.latents.size(); ++i) {
      problem.options.styles[i].latent = solved.latents[i];
    }
    for (std::size_t i = skipped; i < times_s.size(); ++i) {
      ik::unpack(skeleton, joints, std::span(values).subspan(i * width, width), pose);
      add_frame(take, times_s[i], pose, outcomes[i] == ik::Outcome::kReached);
    }
  }

  void add_frame(Take& take, double time_s, const Pose& pose, bool reached) {
    if (cancelled_ && cancelled_()) fail(ErrorCode::kCancelled, "the bake was cancelled");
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
  v1::PinList pins_;
  double fps_;
  const BakeProgress& progress_;
  const ik::Cancelled& cancelled_;
  ik::Workspace workspace_;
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
    if (!request.has_path() && !request.has_clip()) refuse("give a path or a clip to bake");
    return request.has_path() ? baker.bake(request.path()) : baker.bake(request.clip());
  });
  return change_clips<v1::BakeClipResponse>(
      registry, command, [&](const Snapshot& now, auto& response) {
        response = baker.report();
        return draft_clip(registry, now, request.name(), std::move(motion), request.replace(),
                          "bake", *response.mutable_clip());
      });
}

}  // namespace rigcast::state
