#include "server/rigs/history/delta.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <utility>

#include "common/base/error.h"

namespace rigcast::state {
namespace {

ItemKey key_of(const internal::ItemKey& stored) {
  return {static_cast<ItemKind>(stored.kind()), stored.name()};
}

bool holds_item(const Items& items, const internal::Item& item) {
  const auto found = items.find({item.kind_case(), item.name()});
  return found != items.end() &&
         google::protobuf::util::MessageDifferencer::Equals(found->second, item);
}

// Whether `from` leaves the joint of `to` with these numbers, without being told them.
bool carries_over(const Contents& from, const Contents& to, const SkeletonJoint& joint) {
  const std::span<const double> numbers = numbers_of(joint, *to.pose);
  if (!from.structure)
    return std::ranges::equal(numbers, numbers_of(joint, to.skeleton().rest_pose));
  if (from.structure == to.structure)
    return std::ranges::equal(numbers, numbers_of(joint, *from.pose));

  const int index = from.skeleton().joint_index.find(joint.name);
  if (index < 0) return false;
  const SkeletonJoint& earlier = from.skeleton().joints[index];
  // A joint that no record lists is taken to be at rest, so a new rest has to list it; see Replay.
  return earlier.kind == joint.kind &&
         std::ranges::equal(numbers, numbers_of(earlier, *from.pose)) &&
         std::ranges::equal(numbers_of(earlier, from.skeleton().rest_pose),
                            numbers_of(joint, to.skeleton().rest_pose));
}

void add_item_differences(const Items& from, const Items& to, internal::Delta& delta) {
  for (const auto& [key, item] : to) {
    if (!holds_item(from, item)) *delta.add_items() = item;
  }
  for (const auto& [key, item] : from) {
    if (to.contains(key)) continue;
    internal::ItemKey& removed = *delta.add_removed_items();
    removed.set_kind(key.first);
    removed.set_name(key.second);
  }
}

}  // namespace

internal::Delta difference(const Contents& from, const Contents& to) {
  internal::Delta delta;
  if (!from.structure || from.structure->hash != to.structure->hash) {
    delta.set_structure_hash(to.structure->hash);
  }
  if (from.pose != to.pose) {
    for (const SkeletonJoint& joint : to.skeleton().joints) {
      if (joint.width > 0 && !carries_over(from, to, joint)) {
        *delta.add_joints() = save_numbers(joint, *to.pose);
      }
    }
  }
  if (from.items != to.items) add_item_differences(*from.items, *to.items, delta);
  return delta;
}

void apply_items(const internal::Delta& delta, Items& items) {
  for (const internal::ItemKey& removed : delta.removed_items()) items.erase(key_of(removed));
  for (const internal::Item& item : delta.items()) put(items, item);
}

Contents apply(Contents contents, const internal::Delta& delta, Structures& structures) {
  if (!delta.structure_hash().empty()) {
    contents = with_structure(std::move(contents), structures.open(delta.structure_hash()));
  }
  if (!delta.joints().empty()) {
    Pose pose = *contents.pose;
    for (const internal::JointNumbers& saved : delta.joints()) {
      const SkeletonJoint* joint = joint_for(contents.skeleton(), saved);
      if (joint == nullptr) {
        fail(ErrorCode::kDataLoss, "the stored values of joint '{}' do not fit it", saved.joint());
      }
      std::ranges::copy(saved.numbers(), pose.begin() + joint->offset);
    }
    contents = with_pose(std::move(contents), std::move(pose));
  }
  if (!delta.items().empty() || !delta.removed_items().empty()) {
    Items items = *contents.items;
    apply_items(delta, items);
    contents = with_items(std::move(contents), std::move(items));
  }
  return contents;
}

std::optional<std::string> first_departure(const Contents& contents, const internal::Delta& delta) {
  if (!delta.structure_hash().empty() && delta.structure_hash() != contents.structure->hash) {
    return "the structure";
  }
  for (const internal::JointNumbers& saved : delta.joints()) {
    const SkeletonJoint* joint = joint_for(contents.skeleton(), saved);
    if (joint == nullptr ||
        !std::ranges::equal(saved.numbers(), numbers_of(*joint, *contents.pose))) {
      return fmt::format("joint '{}'", saved.joint());
    }
  }
  for (const internal::Item& item : delta.items()) {
    if (!holds_item(*contents.items, item)) {
      return fmt::format("{} '{}'", noun(item.kind_case()), item.name());
    }
  }
  for (const internal::ItemKey& removed : delta.removed_items()) {
    const ItemKey key = key_of(removed);
    if (contents.items->contains(key)) return fmt::format("{} '{}'", noun(key.first), key.second);
  }
  return std::nullopt;
}

}  // namespace rigcast::state
