#include "state/named_poses.h"

#include <algorithm>
#include <set>
#include <utility>

#include "kinematics/pose.h"
#include "model/error.h"
#include "model/validate.h"

namespace rigcast::state {
namespace {

constexpr ItemKind kNamedPoseKind = internal::Item::kNamedPose;

internal::PartialPose chosen_joints(const Snapshot& now, const v1::SaveNamedPoseRequest& request) {
  const Skeleton& skeleton = now.skeleton();
  std::set<const SkeletonJoint*> chosen;
  for (const std::string& name : request.joints()) {
    chosen.insert(&skeleton.joints[skeleton.joint_index.at(name)]);
  }
  internal::PartialPose saved;
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (joint.width > 0 && (chosen.empty() || chosen.contains(&joint))) {
      *saved.add_joints() = save_numbers(joint, *now.pose);
    }
  }
  return saved;
}

void require_room_for_pose(const Items& items, const v1::SaveNamedPoseRequest& request) {
  require_name(request.name(), "pose");
  if (!items.contains({kNamedPoseKind, request.name()})) {
    if (items_of(items, kNamedPoseKind).size() >= kMaxNamedPoses) {
      fail(ErrorCode::kResourceExhausted, "a rig may have {} named poses; delete one first",
           kMaxNamedPoses);
    }
  } else if (!request.replace()) {
    fail(ErrorCode::kAlreadyExists,
         "there is already a pose '{}'; replace it or choose another name", request.name());
  }
}

}  // namespace

Receipt save_named_pose(Registry& registry, const v1::SaveNamedPoseRequest& request,
                        const std::string& user) {
  const auto compute = [&](const Snapshot& now) {
    require_room_for_pose(*now.stored.items, request);
    const internal::PartialPose saved = chosen_joints(now, request);
    const std::string bytes = saved.SerializeAsString();

    internal::Item item;
    item.set_name(request.name());
    item.add_assets(wire::content_hash(bytes));
    registry.assets().put_asset(item.assets(0), bytes);
    v1::NamedPoseInfo& info = *item.mutable_named_pose();
    info.set_name(request.name());
    info.set_user(user);
    *info.mutable_time() = to_timestamp(registry.now());
    info.set_joint_count(saved.joints_size());

    Items items = *now.stored.items;
    put(items, std::move(item));
    return Draft{with_items(now.stored, std::move(items)), "save pose " + request.name()};
  };
  return registry.change(command_of(request, user), v1::CHANGE_KIND_NAMED_POSE, compute);
}

Receipt apply_named_pose(Registry& registry, const v1::ApplyNamedPoseRequest& request,
                         const std::string& user) {
  return registry.change(command_of(request, user), v1::CHANGE_KIND_POSE, [&](const Snapshot& now) {
    Pose pose = read_named_pose(registry.assets(), now.stored, request.name());
    return Draft{with_pose(now.stored, std::move(pose)), "apply pose " + request.name()};
  });
}

Receipt delete_named_pose(Registry& registry, const v1::DeleteNamedPoseRequest& request,
                          const std::string& user) {
  const auto compute = [&](const Snapshot& now) {
    Items items = *now.stored.items;
    items.erase({kNamedPoseKind, item_at(items, kNamedPoseKind, request.name()).name()});
    return Draft{with_items(now.stored, std::move(items)), "delete pose " + request.name()};
  };
  return registry.change(command_of(request, user), v1::CHANGE_KIND_NAMED_POSE, compute);
}

Pose read_named_pose(const journal::AssetStore& assets, const Contents& stored,
                     const std::string& name) {
  const internal::Item& item = item_at(*stored.items, kNamedPoseKind, name);
  internal::PartialPose saved;
  if (item.assets().empty() || !saved.ParseFromString(assets.asset(item.assets(0)))) {
    fail(ErrorCode::kDataLoss, "the stored pose '{}' is damaged", name);
  }
  Pose pose = *stored.pose;
  for (const internal::JointNumbers& numbers : saved.joints()) {
    if (const SkeletonJoint* joint = joint_for(stored.skeleton(), numbers)) {
      std::ranges::copy(numbers.numbers(), pose.begin() + joint->offset);
      clamp_to_limits(*joint, pose);
    }
  }
  return pose;
}

}  // namespace rigcast::state
