#include "server/rigs/contents.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/kinematics/pose.h"
#include "common/model/name_index.h"

namespace rigcast::state {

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

void take_new_rest(const Skeleton& from, const Skeleton& to, const SkeletonJoint& joint,
                   std::span<const double> was, std::span<double> numbers) {
  // Posing a bone can leave rounding in a channel that it did not move.
  constexpr double kRounding = 1e-12;
  const SkeletonJoint& before = from.joints[from.joint_index.at(joint.name)];
  for (const Channel channel : {Channel::kValues, Channel::kTranslation, Channel::kRotation,
                                Channel::kScale, Channel::kWeights}) {
    const Slice source = channel_slice(before, channel);
    const Slice target = channel_slice(joint, channel);
    const auto part_of = [&](std::span<const double> all) {
      return Eigen::Map<const Eigen::VectorXd>(all.data() + source.offset, source.width);
    };
    if (source.width > 0 &&
        part_of(was).isApprox(part_of(numbers_of(before, from.rest_pose)), kRounding)) {
      std::copy_n(numbers_of(joint, to.rest_pose).begin() + target.offset, target.width,
                  numbers.begin() + target.offset);
    }
  }
}

Contents with_replaced_structure(const Contents& contents,
                                 std::shared_ptr<const Structure> structure) {
  Contents replaced = with_structure(contents, std::move(structure));
  if (!contents.structure) return replaced;
  const Skeleton& from = contents.skeleton();
  Pose pose = *replaced.pose;
  for (const SkeletonJoint& joint : replaced.skeleton().joints) {
    const int index = from.joint_index.find(joint.name);
    if (joint.width == 0 || index < 0 || from.joints[index].width == 0) continue;
    take_new_rest(from, replaced.skeleton(), joint, numbers_of(from.joints[index], *contents.pose),
                  std::span(pose).subspan(joint.offset, joint.width));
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
