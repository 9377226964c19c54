#include "common/humanoid/body/completion.h"

#include <algorithm>
#include <vector>

#include "common/humanoid/body/bone_name.h"

namespace rigcast::humanoid {
namespace {

bool is_ball(const Figure& figure, int node) {
  const SkeletonJoint* joint = figure.turning_joint(node);
  return joint != nullptr && channel_slice(*joint, Channel::kRotation).width > 0;
}

int fork_of(const Figure& figure, const BoneMap& map, Part part) {
  return figure.common_ancestor(map[{part, Side::kLeft}], map[{part, Side::kRight}]);
}

// A Biped hangs its thighs from the first bone of its spine, and its clavicles from its neck.
int find_hips(const Figure& figure, const BoneMap& map) {
  const int fork =
      figure.common_ancestor(fork_of(figure, map, kLeg.upper), fork_of(figure, map, kArm.upper));
  const int above = figure.parent(fork);
  return above >= 0 && BoneName(figure.name(fork)).ends_with("spine") &&
                 BoneName(figure.name(above)).ends_with("pelvis")
             ? above
             : fork;
}

int find_chest(const Figure& figure, const BoneMap& map) {
  const int fork = fork_of(figure, map, kArm.upper);
  const int above = figure.parent(fork);
  return BoneName(figure.name(fork)).ends_with("neck") && above > map[{Part::kHips}] ? above : fork;
}

// Of a node's children, those that turn or carry something that does, and carry no limb.
std::vector<int> free_branches(const Figure& figure, const BoneMap& map, int node) {
  std::vector<int> branches = figure.children(node);
  std::erase_if(branches, [&](int child) {
    bool turns = false;
    for (int below = child; below < figure.subtree_end(child); ++below)
      turns = turns || figure.turns(below);
    return !turns || std::ranges::any_of(kSides, [&](Side side) {
      return figure.holds(child, map[{kArm.upper, side}]) ||
             figure.holds(child, map[{kLeg.upper, side}]);
    });
  });
  return branches;
}

// The first node of the branch that rises highest above the shoulders.
int find_neck(const Figure& figure, const BoneMap& map) {
  const Eigen::Vector3d shoulders = figure.centre(map, kArm.upper);
  const Eigen::Vector3d up = shoulders - figure.centre(map, kLeg.upper);
  int neck = -1;
  double highest = -0.05 * up.squaredNorm();
  for (const int branch : free_branches(figure, map, fork_of(figure, map, kArm.upper))) {
    for (int node = branch; node < figure.subtree_end(branch); ++node) {
      const double height = (figure.place(node) - shoulders).dot(up);
      if (height <= highest) continue;
      highest = height;
      neck = branch;
    }
  }
  return neck;
}

// Without a name, it is where the neck forks into eyes and jaw, or ends. A character's last bone
// may only mark the crown.
int find_head(const Figure& figure, const BoneMap& map) {
  constexpr std::size_t kMaxNeckNodes = 16;
  std::vector<int> chain;
  for (std::vector<int> next = {find_neck(figure, map)};
       next.size() == 1 && next.front() >= 0 && chain.size() < kMaxNeckNodes;
       next = free_branches(figure, map, next.front())) {
    if (figure.turns(next.front())) chain.push_back(next.front());
  }
  if (chain.empty()) return -1;
  for (int node = chain.front(); node < figure.subtree_end(chain.front()); ++node) {
    if (is_ball(figure, node) && BoneName(figure.name(node)).ends_with("head")) return node;
  }
  const bool ends_in_crown = chain.size() > 2 && is_ball(figure, chain.back()) &&
                             figure.subtree_end(chain.back()) == chain.back() + 1;
  return chain[chain.size() - (ends_in_crown ? 2 : 1)];
}

int find_clavicle(const Figure& figure, const BoneMap& map, Side side) {
  const int upper_arm = map[{kArm.upper, side}];
  const double shortest = 0.05 * figure.length(limb_of(map, kArm, side));
  for (const int node : figure.path(fork_of(figure, map, kArm.upper), upper_arm)) {
    if (is_ball(figure, node) && figure.distance(node, upper_arm) > shortest) return node;
  }
  return -1;
}

// The ball of the foot: by name, else the first node that lies well ahead of the ankle.
int find_toe(const Figure& figure, const BoneMap& map, Side side) {
  const LimbNodes leg = limb_of(map, kLeg, side);
  const Eigen::Vector3d up = figure.centre(map, kArm.upper) - figure.centre(map, kLeg.end);
  const Eigen::Vector3d left = figure.offset(map[{kLeg.upper, Side::kRight}], map[{kLeg.upper}]);
  const Eigen::Vector3d forward = left.cross(up).normalized();
  int first = -1;
  for (int node = leg.end + 1; node < figure.subtree_end(leg.end); ++node) {
    if (figure.offset(leg.end, node).dot(forward) < 0.04 * figure.length(leg)) continue;
    const BoneName name(figure.name(node));
    if (name.contains("toe") || name.ends_with("ball")) return node;
    // A robot's feet carry frames for their sensors, at every corner.
    if (first < 0 && is_ball(figure, leg.end)) first = node;
  }
  return first;
}

bool names_finger(const BoneName& name, Part finger) {
  if (name.contains("carpal") || name.contains("palm")) return false;
  switch (finger) {
    case Part::kThumb:
      return name.contains("thumb");
    case Part::kIndex:
      return name.contains("index");
    case Part::kMiddle:
      return name.contains("mid");
    case Part::kRing:
      return name.contains("ring");
    default:
      return name.contains("pinky") || name.contains("little") || name.contains("small");
  }
}

// Numbered fingers count from the thumb, or from the index where the thumb has a name.
int find_numbered_finger(const Figure& figure, int hand, Part finger) {
  std::array<int, 10> by_number{};
  bool has_named_thumb = false;
  for (int node = figure.subtree_end(hand) - 1; node > hand; --node) {
    const BoneName name(figure.name(node));
    has_named_thumb = has_named_thumb || names_finger(name, Part::kThumb);
    if (figure.turns(node) && name.finger_number() >= 0) by_number.at(name.finger_number()) = node;
  }
  int place = static_cast<int>(finger) - static_cast<int>(Part::kThumb) - (has_named_thumb ? 1 : 0);
  for (const int node : by_number) {
    if (node > 0 && place-- == 0) return node;
  }
  return -1;
}

// Nameless fingers are the chains that fork from the hand. The thumb starts nearest the wrist, and
// the others follow in order of their distance from it.
int find_nameless_finger(const Figure& figure, const BoneMap& map, int hand, Part finger) {
  std::vector<int> roots = free_branches(figure, map, hand);
  std::erase_if(roots, [&](int root) { return !is_ball(figure, root); });
  if (roots.size() < 3 || roots.size() > kFingers.size()) return -1;
  const int thumb =
      std::ranges::min(roots, {}, [&](int root) { return figure.distance(hand, root); });
  const int thumb_tip = figure.subtree_end(thumb) - 1;
  std::ranges::sort(
      roots, {}, [&](int root) { return root == thumb ? -1 : figure.distance(thumb_tip, root); });
  const std::size_t place = static_cast<int>(finger) - static_cast<int>(Part::kThumb);
  return place < roots.size() ? roots[place] : -1;
}

int find_finger(const Figure& figure, const BoneMap& map, Role role) {
  const int hand = map[{Part::kHand, role.side}];
  bool has_names = false;
  for (int node = hand + 1; node < figure.subtree_end(hand); ++node) {
    const BoneName name(figure.name(node));
    if (figure.turns(node) && names_finger(name, role.part)) return node;
    has_names = has_names || name.finger_number() >= 0 || names_finger(name, Part::kThumb);
  }
  return has_names ? find_numbered_finger(figure, hand, role.part)
                   : find_nameless_finger(figure, map, hand, role.part);
}

int find_unclaimed_finger(const Figure& figure, const BoneMap& map, Role role) {
  const int node = find_finger(figure, map, role);
  const bool is_claimed = std::ranges::any_of(kFingers, [&](Part finger) {
    const int other = map[{finger, role.side}];
    return other >= 0 && node >= 0 && (figure.holds(other, node) || figure.holds(node, other));
  });
  return is_claimed ? -1 : node;
}

}  // namespace

int find_other_bone(const Figure& figure, const BoneMap& map, Role role) {
  switch (role.part) {
    case Part::kHips:
      return find_hips(figure, map);
    case Part::kChest:
      return find_chest(figure, map);
    case Part::kHead:
      return find_head(figure, map);
    case Part::kClavicle:
      return find_clavicle(figure, map, role.side);
    case Part::kToe:
      return find_toe(figure, map, role.side);
    default:
      return is_finger(role.part) ? find_unclaimed_finger(figure, map, role) : map[role];
  }
}

}  // namespace rigcast::humanoid
