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
