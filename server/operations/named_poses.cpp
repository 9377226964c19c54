#include "server/operations/named_poses.h"

#include <algorithm>
#include <set>
#include <utility>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "common/kinematics/subtree.h"
#include "common/model/validate.h"
#include "server/rigs/meshes.h"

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
  for (const deform::Deformable& mesh :
       chosen.empty() ? deform::deformables(skeleton) : std::vector<deform::Deformable>()) {
    internal::Item& shape = *saved.add_shapes();
    shape.set_name(*mesh.name);
    shape.add_assets(mesh.asset->hash);
    *shape.mutable_deformation() = wire::deformation_in(*now.deformations, mesh);
  }
  return saved;
}

internal::PartialPose saved_pose(const journal::AssetStore& assets, const internal::Item& item) {
  internal::PartialPose saved;
  if (item.assets().empty() || !saved.ParseFromString(assets.kept_asset(item.assets(0)))) {
    fail(ErrorCode::kDataLoss, "the stored pose '{}' is damaged", item.name());
  }
  return saved;
}

internal::PartialPose saved_pose(const journal::AssetStore& assets, const Contents& stored,
                                 const std::string& name) {
  return saved_pose(assets, item_at(*stored.items, kNamedPoseKind, name));
}

// With no subtrees, the whole rig takes it. A shape is taken only by the mesh that it was saved
// for.
Contents with_saved_pose(const Contents& stored, const internal::PartialPose& saved,
                         std::span<const int> subtrees) {
  const Skeleton& skeleton = stored.skeleton();
  const auto takes = [&](int node) {
    return subtrees.empty() ||
           std::ranges::any_of(subtrees, [&](int top) { return is_within(skeleton, node, top); });
  };
  Pose pose = *stored.pose;
  for (const internal::JointNumbers& numbers : saved.joints()) {
    const SkeletonJoint* joint = joint_for(skeleton, numbers);
    if (joint == nullptr || !takes(joint->node)) continue;
    std::ranges::copy(numbers.numbers(), pose.begin() + joint->offset);
    clamp_to_limits(*joint, pose);
  }
  if (saved.shapes().empty()) return with_pose(stored, std::move(pose));
  Items items = *stored.items;
  for (const internal::Item& shape : saved.shapes()) {
    const int node = skeleton.node_index.find(shape.name());
    const auto mesh = node < 0 ? std::nullopt : deform::deformable_at(skeleton, node);
    if (mesh && takes(node) && mesh->asset->hash == shape.assets(0))
      put_deformation(items, *mesh, shape.deformation());
  }
  return with_items(with_pose(stored, std::move(pose)), std::move(items));
}

// Named poses follow a new rest only in the joints of characters, which have no plain values.
bool follows_rest(const SkeletonJoint& joint) {
  return channel_slice(joint, Channel::kValues).width == 0;
}

bool moves_a_rest(const Skeleton& from, const Skeleton& to) {
  return std::ranges::any_of(to.joints, [&](const SkeletonJoint& joint) {
    const int earlier = from.joint_index.find(joint.name);
    return earlier >= 0 && follows_rest(joint) &&
           !std::ranges::equal(numbers_of(from.joints[earlier], from.rest_pose),
                               numbers_of(joint, to.rest_pose));
  });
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

internal::Item store_named_pose(Registry& registry, const std::string& name,
                                const internal::PartialPose& saved, const std::string& user) {
  const std::string bytes = saved.SerializeAsString();
  internal::Item item;
  item.set_name(name);
  item.add_assets(wire::content_hash(bytes));
  registry.assets().put_asset(item.assets(0), bytes);
  v1::NamedPoseInfo& info = *item.mutable_named_pose();
  info.set_name(name);
  info.set_user(user);
  *info.mutable_time() = to_timestamp(registry.now());
  info.set_joint_count(saved.joints_size());
  return item;
}

Contents with_replaced_model(Registry& registry, const Contents& stored,
                             std::shared_ptr<const Structure> structure) {
  Contents replaced = with_replaced_structure(stored, std::move(structure));
  if (!stored.structure || !moves_a_rest(stored.skeleton(), replaced.skeleton())) return replaced;
  Items items = *replaced.items;
  for (const internal::Item* item : items_of(*stored.items, kNamedPoseKind)) {
    // One that is damaged fails when it is applied, and must not keep the model from being loaded.
    if (item->assets().empty() || !registry.archive().is_sound_asset(item->assets(0))) continue;
    internal::PartialPose saved = saved_pose(registry.assets(), *item);
    for (internal::JointNumbers& numbers : *saved.mutable_joints()) {
      const SkeletonJoint* joint = joint_for(replaced.skeleton(), numbers);
      if (joint == nullptr || joint_for(stored.skeleton(), numbers) == nullptr ||
          !follows_rest(*joint))
        continue;
      const std::span values(numbers.mutable_numbers()->mutable_data(), joint->width);
      take_new_rest(stored.skeleton(), replaced.skeleton(), *joint, values, values);
    }
    if (wire::content_hash(saved.SerializeAsString()) == item->assets(0)) continue;
    internal::Item moved = store_named_pose(registry, item->name(), saved, "");
    *moved.mutable_named_pose() = item->named_pose();
    put(items, std::move(moved));
  }
  return with_items(std::move(replaced), std::move(items));
}

Receipt save_named_pose(Registry& registry, const v1::SaveNamedPoseRequest& request,
                        const std::string& user) {
  const auto compute = [&](const Snapshot& now) {
    require_room_for_pose(*now.stored.items, request);
    Items items = *now.stored.items;
    put(items, store_named_pose(registry, request.name(), chosen_joints(now, request), user));
    return Draft{with_items(now.stored, std::move(items)), "save pose " + request.name()};
  };
  return registry.change(command_of(request, user), v1::CHANGE_KIND_NAMED_POSE, compute);
}

Receipt apply_named_pose(Registry& registry, const v1::ApplyNamedPoseRequest& request,
                         const std::string& user) {
  return registry.change(command_of(request, user), v1::CHANGE_KIND_POSE, [&](const Snapshot& now) {
    std::vector<int> subtrees;
    for (const std::string& node : request.subtrees())
      subtrees.push_back(now.skeleton().node_index.at(node));
    return Draft{
        with_saved_pose(now.stored, saved_pose(registry.assets(), now.stored, request.name()),
                        subtrees),
        "apply pose " + request.name()};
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
  return *with_saved_pose(stored, saved_pose(assets, stored, name), {}).pose;
}

}  // namespace rigcast::state
