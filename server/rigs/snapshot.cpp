#include "server/rigs/snapshot.h"

#include <google/protobuf/util/time_util.h>

#include "common/wire/rig.h"

namespace rigcast::state {

v1::RigInfo describe(const Snapshot& snapshot) {
  v1::RigInfo info;
  info.set_name(snapshot.name);
  stamp(snapshot, info);
  if (!snapshot.exists()) return info;

  const Skeleton& skeleton = snapshot.skeleton();
  info.set_structure_hash(snapshot.stored.structure->hash);
  info.set_up_axis(wire::to_wire(skeleton.rig->up_axis));
  info.set_size(skeleton.size);
  info.set_node_count(skeleton.nodes.size());
  info.set_joint_count(snapshot.stored.structure->joint_count);
  info.set_dof_count(skeleton.dofs);
  info.set_pose_size(skeleton.rest_pose.size());
  info.set_clip_count(skeleton.clips.size());
  return info;
}

google::protobuf::Timestamp to_timestamp(Time time) {
  return google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(
      std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count());
}

}  // namespace rigcast::state
