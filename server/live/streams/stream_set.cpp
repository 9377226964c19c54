#include "server/live/streams/stream_set.h"

#include <google/protobuf/util/message_differencer.h>
#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/kinematics/pose.h"
#include "common/model/limits.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

// Moves the passive joints that no stream gives, from where they were `before`, to close the loops.
// A real robot need not agree with its model, so a loop that stays open is shown open.
void follow_loops(const Skeleton& skeleton, const Pose& before, const std::vector<bool>& streamed,
                  Pose& pose) {
  std::vector<int> motors;
  std::vector<int> followers;
  for (const SkeletonLoop& loop : skeleton.loops) {
    for (const int joint : loop.joints) {
      const bool passive = skeleton.joints[joint].passive;
      if (streamed[joint] && !passive) motors.push_back(joint);
      if (!streamed[joint] && passive) followers.push_back(joint);
    }
  }
  if (motors.empty() || followers.empty()) return;
  Pose closed = pose;
  try {
    ik::close_loops(skeleton, before, motors, closed);
  } catch (const Error&) {
    return;  // A problem too large to solve must not fail the change that is being shown.
  }
  for (const int joint : followers) copy_numbers(skeleton.joints[joint], closed, pose);
}

}  // namespace

std::uint64_t StreamSet::begin(const std::string& user) {
  if (streams_.size() >= kMaxJointStreams) {
    fail(ErrorCode::kResourceExhausted, "{} streams of joint states are open, which is the limit",
         kMaxJointStreams);
  }
  streams_.push_back({.id = ++last_id_, .user = user});
  return last_id_;
}

void StreamSet::update(std::uint64_t id, JointState state) {
  Entry& stream = at(id);
  if (state.names != stream.state.names) stream.bound_hash.clear();
  if (state.reports != stream.state.reports) stream.quiet = false;
  stream.state = std::move(state);
}

bool StreamSet::mark_quiet(std::uint64_t id) { return !std::exchange(at(id).quiet, true); }

Draft StreamSet::draft(std::uint64_t id, const Contents& stored) {
  Entry& stream = at(id);
  stream.bind(*stored.structure);
  const Skeleton& skeleton = stored.skeleton();
  Pose pose = *stored.pose;
  std::vector<int> joints;
  std::vector<std::string> names;
  for (const Binding& binding : stream.bindings) {
    stream.write(skeleton, binding, pose);
    clamp_to_limits(skeleton.joints[binding.joint], pose);
    joints.push_back(binding.joint);
    names.push_back(skeleton.joints[binding.joint].name);
  }
  ik::close_loops_or_fail(skeleton, *stored.pose, joints, pose);
  return {with_pose(stored, std::move(pose)), "keep streamed " + brief_list(names)};
}

std::vector<std::string> StreamSet::take_warnings(std::uint64_t id) {
  return std::exchange(at(id).warnings, {});
}

bool StreamSet::end(std::uint64_t id) {
  return std::erase_if(streams_, [&](const Entry& stream) { return stream.id == id; }) > 0;
}

void StreamSet::lay_over(const Snapshot& before, Snapshot& next) {
  next.joint_streams = before.joint_streams;
  if (streams_.empty() && before.joint_streams->streams().empty()) return;

  v1::JointStreamList list;
  if (!streams_.empty()) {
    const Skeleton& skeleton = next.skeleton();
    Pose pose = *next.pose;
    std::vector<bool> streamed(skeleton.joints.size());
    // The newest goes first, and takes the joints that it shares with others.
    for (std::size_t index = streams_.size(); index-- > 0;) {
      Entry& stream = streams_[index];
      stream.bind(*next.stored.structure);
      v1::JointStreamList::Stream& listed = *list.add_streams();
      listed.set_id(stream.id);
      listed.set_user(stream.user);
      listed.set_quiet(stream.quiet);
      for (const Binding& binding : stream.bindings) {
        if (streamed[binding.joint]) continue;
        streamed[binding.joint] = true;
        stream.write(skeleton, binding, pose);
        const SkeletonJoint& joint = skeleton.joints[binding.joint];
        if (!within_limits(joint, pose)) listed.add_joints_beyond_limits(joint.name);
      }
    }
    std::reverse(list.mutable_streams()->pointer_begin(), list.mutable_streams()->pointer_end());
    const bool restructured = next.stored.structure != before.stored.structure;
    follow_loops(skeleton, restructured ? *next.pose : *before.pose, streamed, pose);
    next.pose = std::make_shared<const Pose>(std::move(pose));
  }
  if (!google::protobuf::util::MessageDifferencer::Equals(list, *before.joint_streams)) {
    next.joint_streams = std::make_shared<const v1::JointStreamList>(std::move(list));
  }
}

StreamSet::Entry& StreamSet::at(std::uint64_t id) {
  const auto stream = std::ranges::find(streams_, id, &Entry::id);
  if (stream == streams_.end()) fail(ErrorCode::kAborted, "it was deleted, which ends its streams");
  return *stream;
}

void StreamSet::Entry::bind(const Structure& structure) {
  if (bound_hash == structure.hash) return;
  bound_hash = structure.hash;
  bindings.clear();
  const Skeleton& skeleton = structure.skeleton;
  std::vector<Binding> by_follower;
  std::vector<std::string> unknown;
  std::vector<std::string> not_scalar;
  for (std::size_t place = 0; place < state.names->size(); ++place) {
    const std::string& name = (*state.names)[place];
    const int index = skeleton.joint_index.find(name);
    if (index < 0) {
      unknown.push_back(name);
    } else if (const SkeletonJoint& joint = skeleton.joints[index]; !is_scalar(joint.kind)) {
      not_scalar.push_back(name);
    } else if (joint.leader < 0) {
      bindings.push_back({index, place});
    } else if (joint.leader_scale != 0) {
      by_follower.push_back({joint.leader, place, joint.leader_scale, joint.leader_shift});
    }
  }
  for (const Binding& binding : by_follower) {
    if (std::ranges::find(bindings, binding.joint, &Binding::joint) == bindings.end()) {
      bindings.push_back(binding);
    }
  }
  warn_once(std::move(unknown), "the rig has no such joint");
  warn_once(std::move(not_scalar), "only revolute, continuous and prismatic joints are streamed");
}

void StreamSet::Entry::warn_once(std::vector<std::string> names, std::string_view reason) {
  std::erase_if(names, [&](const std::string& name) { return warned_names.contains(name); });
  if (names.empty()) return;
  warned_names.insert(names.begin(), names.end());
  warnings.push_back(fmt::format("passing over {}: {}", brief_list(names), reason));
}

void StreamSet::Entry::write(const Skeleton& skeleton, const Binding& binding, Pose& pose) const {
  // A follower that barely moves could imply any value at all for its leader.
  const double value = (state.positions[binding.place] - binding.shift) / binding.scale;
  pose[skeleton.joints[binding.joint].offset] = std::clamp(value, -kMaxMagnitude, kMaxMagnitude);
}

}  // namespace rigcast::state
