#include <algorithm>
#include <vector>

#include "common/humanoid/body/bone_name.h"
#include "common/humanoid/body/limb_search.h"
#include "common/humanoid/body/limb_shape.h"

namespace rigcast::humanoid {
namespace {

// Twist and helper bones may lie between those of a limb, but only so many.
constexpr int kMaxNodesBetween = 8;

// Which of a part's words the name ends with, or -1. "Shoulder" is an upper arm to some tools and a
// clavicle to others, and "leg" may be either half, so the tree has the last word.
int match_part(const BoneName& name, Part part, Side side) {
  switch (part) {
    case Part::kUpperArm:
      return name.match(side, {"upperarm", "uparm", "shldr", "shoulder", "arm", "humerus"});
    case Part::kForearm:
      return name.match(side, {"forearm", "lowerarm", "lowarm", "elbow", "radius"});
    case Part::kHand:
      return name.match(side, {"hand", "wrist"});
    case Part::kThigh:
      return name.match(side, {"upperleg", "upleg", "thigh", "hip", "leg", "femur"});
    case Part::kShin:
      return name.match(side, {"upperleg", "upleg"}) >= 0
                 ? -1
                 : name.match(side, {"lowerleg", "lowleg", "shin", "calf", "knee", "leg", "tibia"});
    default:
      return name.match(side, {"foot", "ankle"});
  }
}

class NameSearch {
 public:
  explicit NameSearch(const Figure& figure) : figure_(figure), is_skinned_(figure.size()) {
    names_.reserve(figure.size());
    for (int node = 0; node < figure.size(); ++node) {
      names_.emplace_back(figure.turns(node) ? std::string_view(figure.name(node)) : "");
    }
    for (const SkeletonSkin& skin : figure.skeleton().skins) {
      for (const int node : skin.nodes) is_skinned_[node] = true;
    }
  }

  void name_fixed_links() {
    for (int node = 0; node < figure_.size(); ++node) {
      if (figure_.turns(node) || figure_.skeleton().nodes[node].joint < 0) continue;
      names_[pivot_of(figure_.skeleton(), node)] = BoneName(figure_.name(node));
    }
  }

  [[nodiscard]] BoneMap find_all() const {
    BoneMap map;
    for (const Side side : kSides) {
      for (const LimbParts& parts : {kArm, kLeg}) set_limb(map, parts, side, find(parts, side));
    }
    return map;
  }

 private:
  // A control rig repeats the limbs. The copy that moves the skin is preferred.
  [[nodiscard]] LimbNodes find(const LimbParts& parts, Side side) const {
    LimbNodes first;
    for (int end = 0; end < figure_.size(); ++end) {
      if (match_part(names_[end], parts.end, side) < 0) continue;
      const int middle = bending_motor(find_above(end, parts.middle, side), end);
      const int upper = middle < 0 ? -1 : find_above(middle, parts.upper, side);
      if (upper < 0) continue;
      if (is_skinned_[middle]) return {upper, middle, end};
      if (first.end < 0 || is_next_motor(first, end)) first = {upper, middle, end};
    }
    return first;
  }

  // A robot's "forearm" is often the link that twists. The elbow is then the motor before it.
  [[nodiscard]] int bending_motor(int middle, int end) const {
    if (middle < 0 || !figure_.turns(middle)) return -1;
    if (figure_.parent(middle) < 0 || !figure_.hinge_axis(figure_.parent(middle))) return middle;
    return twist_share(figure_, middle, figure_.offset(middle, end)) > 0.9 ? figure_.parent(middle)
                                                                           : middle;
  }

  // A robot's wrist or ankle may be several motors in one place. The last one carries the end.
  [[nodiscard]] bool is_next_motor(const LimbNodes& limb, int node) const {
    return figure_.parent(node) == limb.end && figure_.hinge_axis(node) &&
           figure_.distance(node, limb.end) <
               kClusterShare * figure_.distance(limb.middle, limb.end);
  }

  // The nearest such ancestor or, where a bone is split into segments of one name, the first.
  [[nodiscard]] int find_above(int node, Part part, Side side) const {
    for (int count = 0; count <= kMaxNodesBetween; ++count) {
      node = figure_.parent(node);
      if (node < 0) break;
      const int word = match_part(names_[node], part, side);
      if (word < 0) continue;
      while (is_set_apart(figure_.parent(node)) &&
             match_part(names_[figure_.parent(node)], part, side) == word) {
        node = figure_.parent(node);
      }
      return node;
    }
    return -1;
  }

  // CMU's "LHipJoint" is no part of the leg: it lies in the middle of the hips.
  [[nodiscard]] bool is_set_apart(int node) const {
    return node >= 0 && figure_.parent(node) >= 0 &&
           figure_.distance(node, figure_.parent(node)) > 0;
  }

  const Figure& figure_;
  std::vector<BoneName> names_;
  std::vector<bool> is_skinned_;
};

}  // namespace

BoneMap limbs_by_names(const Figure& figure) { return NameSearch(figure).find_all(); }

BoneMap limbs_by_link_names(const Figure& figure) {
  NameSearch search(figure);
  search.name_fixed_links();
  return search.find_all();
}

int pivot_of(const Skeleton& skeleton, int node) {
  const SkeletonNode& link = skeleton.nodes[node];
  if (link.parent < 0 || link.joint < 0 || skeleton.joints[link.joint].kind != JointKind::kFixed) {
    return node;
  }
  const SkeletonNode& above = skeleton.nodes[link.parent];
  const bool is_pivot =
      above.joint >= 0 && above.name.starts_with(skeleton.joints[above.joint].name + "_frame");
  return is_pivot ? link.parent : node;
}

}  // namespace rigcast::humanoid
