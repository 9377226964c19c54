#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/base/text.h"
#include "common/kinematics/pose.h"
#include "rigcast/internal/journal.pb.h"
#include "server/rigs/structure.h"

namespace rigcast::state {

using ItemKind = internal::Item::KindCase;
using ItemKey = std::pair<ItemKind, std::string>;
using Items = std::map<ItemKey, internal::Item>;

// All that is durable about a rig, and all that undo can bring back. Copies share their parts.
struct Contents {
  std::shared_ptr<const Structure> structure;  // Null, as is `pose`, where there is no rig.
  std::shared_ptr<const Pose> pose;
  std::shared_ptr<const Items> items = std::make_shared<const Items>();

  [[nodiscard]] const Skeleton& skeleton() const { return structure->skeleton; }
};

Contents with_pose(Contents contents, Pose pose);
Contents with_items(Contents contents, Items items);

// Joints that survive keep their values, and others start at rest.
Contents with_structure(Contents contents, std::shared_ptr<const Structure> structure);

// The same for a model that is loaded over another. What was at its old rest takes the new rest, so
// that a character does not keep its old bone lengths.
Contents with_replaced_structure(const Contents& contents,
                                 std::shared_ptr<const Structure> structure);

// That rule for one joint of `to`, which had the numbers `was` in `from` and now has `numbers`.
void take_new_rest(const Skeleton& from, const Skeleton& to, const SkeletonJoint& joint,
                   std::span<const double> was, std::span<double> numbers);

void put(Items& items, internal::Item item);

// By name.
std::vector<const internal::Item*> items_of(const Items& items, ItemKind kind);

// Throws kNotFound, suggesting a near name.
const internal::Item& item_at(const Items& items, ItemKind kind, const std::string& name);

// How messages call one of a kind, such as "pin".
std::string_view noun(ItemKind kind);

internal::JointNumbers save_numbers(const SkeletonJoint& joint, const Pose& pose);

// The joint that the numbers are for, or null if the skeleton has none of that name and width.
const SkeletonJoint* joint_for(const Skeleton& skeleton, const internal::JointNumbers& saved);

}  // namespace rigcast::state
