#include "server/rigs/contents.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/kinematics/pose.h"
#include "common/model/name_index.h"

namespace rigcast::state {
namespace {

// Posing a bone can leave rounding in a channel that it did not move.
bool is_at_rest(const Contents& contents, const SkeletonJoint& joint, Slice channel) {
  constexpr double kRounding = 1e-12;
  const auto numbers = [&](const Pose& pose) {
    return Eigen::Map<const Eigen::VectorXd>(pose.data() + joint.offset + channel.offset,
                                             channel.width);
  };
  return numbers(*contents.pose).isApprox(numbers(contents.skeleton().rest_pose), kRounding);
}

}  // namespace

Contents with_pose(Contents contents, Pose pose) {
  contents.pose = std::make_shared<const Pose>(std::move(pose));
  return contents;
}

Contents with_items(Contents contents, Items items) {
  contents.items = std::make_shared<const Items>(std::move(items));
  return contents;
}

Contents with_structure(Contents contents, std::shared_ptr<const Structure> structure) {
  Pose pose = contents.structure
                  ? carry_pose(contents.skeleton(), *contents.pose, structure->skeleton)
                  : structure->skeleton.rest_pose;
  contents.structure = std::move(structure);
  return with_pose(std::move(contents), std::move(pose));
}

Contents with_replaced_structure(const Contents& contents,
                                 std::shared_ptr<const Structure> structure) {
  Contents replaced = with_structure(contents, std::move(structure));
  if (!contents.structure) return replaced;
  const Skeleton& skeleton = replaced.skeleton();
  Pose pose = *replaced.pose;
  for (const SkeletonJoint& joint : skeleton.joints) {
    const int index = contents.skeleton().joint_index.find(joint.name);
    if (joint.width == 0 || index < 0 || contents.skeleton().joints[index].width == 0) continue;
    const SkeletonJoint& before = contents.skeleton().joints[index];
    for (const Channel channel : {Channel::kValues, Channel::kTranslation, Channel::kRotation,
                                  Channel::kScale, Channel::kWeights}) {
      const Slice from = channel_slice(before, channel);
      const Slice to = channel_slice(joint, channel);
      if (from.width == 0 || to.width == 0 || !is_at_rest(contents, before, from)) continue;
      const int start = joint.offset + to.offset;
      std::copy_n(skeleton.rest_pose.begin() + start, to.width, pose.begin() + start);
    }
  }
  return with_pose(std::move(replaced), std::move(pose));
}

void put(Items& items, internal::Item item) {
  ItemKey key{item.kind_case(), item.name()};
  items.insert_or_assign(std::move(key), std::move(item));
}

std::vector<const internal::Item*> items_of(const Items& items, ItemKind kind) {
  std::vector<const internal::Item*> found;
  for (auto at = items.lower_bound({kind, ""}); at != items.end() && at->first.first == kind;
       ++at) {
    found.push_back(&at->second);
  }
  return found;
}

const internal::Item& item_at(const Items& items, ItemKind kind, const std::string& name) {
  const std::vector<const internal::Item*> all = items_of(items, kind);
  NameIndex index(noun(kind));
  for (std::size_t i = 0; i < all.size(); ++i) index.add(all[i]->name(), static_cast<int>(i));
  return *all[index.at(name)];
}

std::string_view noun(ItemKind kind) {
  switch (kind) {
    case internal::Item::kDeformation:
      return "mesh";
    case internal::Item::kPin:
      return "pin";
    case internal::Item::kNamedPose:
      return "named pose";
    case internal::Item::kStyle:
      return "style";
    case internal::Item::KIND_NOT_SET:
      break;
  }
  return "item";
}

internal::JointNumbers save_numbers(const SkeletonJoint& joint, const Pose& pose) {
  const std::span<const double> numbers = numbers_of(joint, pose);
  internal::JointNumbers saved;
  saved.set_joint(joint.name);
  saved.mutable_numbers()->Add(numbers.begin(), numbers.end());
  return saved;
}

const SkeletonJoint* joint_for(const Skeleton& skeleton, const internal::JointNumbers& saved) {
  const int index = skeleton.joint_index.find(saved.joint());
  const bool fits = index >= 0 && skeleton.joints[index].width == saved.numbers_size();
  return fits ? &skeleton.joints[index] : nullptr;
}

}  // namespace rigcast::state
