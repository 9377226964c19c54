// The part of LiveRig that shows streams of joint states.

#include <algorithm>
#include <utility>

#include "common/kinematics/pose.h"
#include "server/live/live_rig.h"

namespace rigcast::state {

std::uint64_t LiveRig::begin_stream(const std::string& user) {
  const std::lock_guard lock(writer_);
  require_present(*feed_.latest());
  return streams_.begin(user);
}

v1::StreamJointStatesResponse LiveRig::show_stream(std::uint64_t id, JointState state, bool keep) {
  const std::lock_guard lock(writer_);
  feed_.require_open();
  streams_.update(id, std::move(state));
  show_again();
  if (keep) {
    const Command command{feed_.latest()->name, streams_.user(id)};
    change_locked(command, v1::CHANGE_KIND_POSE, [&](const Snapshot& now) -> std::optional<Draft> {
      Draft draft = streams_.draft(id, now.stored);
      // So a keep that is sent again after a lost connection makes no second revision.
      if (!frame_ && *draft.contents.pose == *now.stored.pose) return std::nullopt;
      return draft;
    });
  }
  v1::StreamJointStatesResponse reply;
  stamp(*feed_.latest(), reply);
  reply.set_kept(keep);
  for (std::string& warning : streams_.take_warnings(id)) reply.add_warnings(std::move(warning));
  return reply;
}

void LiveRig::mark_stream_quiet(std::uint64_t id) {
  const std::lock_guard lock(writer_);
  if (streams_.mark_quiet(id)) show_again();
}

void LiveRig::end_stream(std::uint64_t id) {
  const std::lock_guard lock(writer_);
  if (streams_.end(id)) show_again();
}

std::shared_ptr<const Snapshot> LiveRig::latest_without_streams() const {
  auto latest = feed_.latest();
  if (latest->pose == pose_under_streams_) return latest;
  auto without = std::make_shared<Snapshot>(*latest);
  without->pose = pose_under_streams_;
  return without;
}

Snapshot LiveRig::latest_with_streams_in_limits() const {
  Snapshot latest = *feed_.latest();
  if (latest.pose == pose_under_streams_) return latest;
  Pose pose = *latest.pose;
  for (const SkeletonJoint& joint : latest.skeleton().joints) {
    if (!std::ranges::equal(numbers_of(joint, pose), numbers_of(joint, *pose_under_streams_))) {
      clamp_to_limits(joint, pose);
    }
  }
  latest.pose = std::make_shared<const Pose>(std::move(pose));
  return latest;
}

}  // namespace rigcast::state
