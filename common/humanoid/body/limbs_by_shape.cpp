#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "common/humanoid/body/bone_name.h"
#include "common/humanoid/body/limb_search.h"
#include "common/humanoid/body/limb_shape.h"
#include "common/humanoid/body/sense.h"

namespace rigcast::humanoid {
namespace {

// These bound the search in a scene of many things.
constexpr std::size_t kMaxBranches = 24;
constexpr std::size_t kMaxLimbPairs = 96;

constexpr double kLikeLengthShare = 0.15;

// For each node, the branch below it that is most like a limb: the longest that still has joints.
struct Branch {
  int next = -1;
  int joints = 0;
  double length = 0;
};

std::vector<Branch> find_branches(const Figure& figure) {
  std::vector<Branch> branches(figure.size());
  for (int node = figure.size() - 1; node >= 0; --node) {
    Branch& own = branches[node];
    if (figure.turns(node)) ++own.joints;
    if (figure.parent(node) < 0) continue;
    Branch& above = branches[figure.parent(node)];
    const Branch offer{node, own.joints, own.length + figure.distance(figure.parent(node), node)};
    const auto rank = [](const Branch& one) {
      return std::pair(std::min(one.joints, 2), one.length);
    };
    if (above.next < 0 || rank(offer) >= rank(above)) above = offer;
  }
  return branches;
}

std::vector<int> chain_from(const std::vector<Branch>& branches, int node) {
  constexpr std::size_t kMaxChain = 64;
  std::vector<int> chain;
  for (; node >= 0 && chain.size() < kMaxChain; node = branches[node].next) chain.push_back(node);
  return chain;
}

// Two like branches of one node, read both as arms and as legs. Their sides are not yet known.
struct LimbPair {
  Paired<LimbReading> arms;
  Paired<LimbReading> legs;
};

std::optional<LimbPair> read_pair(const Figure& figure, const std::vector<Branch>& branches,
                                  const Paired<int>& first_nodes) {
  const Branch& one = branches[first_nodes.left];
  const Branch& other = branches[first_nodes.right];
  if (!(std::abs(one.length - other.length) < kLikeLengthShare * one.length)) return std::nullopt;
  const Eigen::Vector3d root =
      (figure.place(first_nodes.left) + figure.place(first_nodes.right)) / 2;
  LimbPair pair;
  for (const Side side : kSides) {
    const std::vector<int> chain = chain_from(branches, first_nodes[side]);
    const std::optional<LimbReading> arm = read_limb(figure, chain, root, kArm);
    const std::optional<LimbReading> leg = read_limb(figure, chain, root, kLeg);
    if (!arm || !leg) return std::nullopt;
    pair.arms[side] = *arm;
    pair.legs[side] = *leg;
  }
  return pair;
}

std::vector<LimbPair> find_pairs(const Figure& figure) {
  const std::vector<Branch> branches = find_branches(figure);
  std::vector<LimbPair> pairs;
  for (int node = 0; node < figure.size() && pairs.size() < kMaxLimbPairs; ++node) {
    std::vector<int> limbs = figure.children(node);
    std::erase_if(limbs, [&](int child) { return branches[child].joints < 3; });
    if (limbs.size() > kMaxBranches) continue;
    for (std::size_t one = 0; one < limbs.size(); ++one) {
      for (std::size_t other = one + 1; other < limbs.size(); ++other) {
        if (const auto pair = read_pair(figure, branches, {limbs[one], limbs[other]})) {
          pairs.push_back(*pair);
        }
      }
    }
  }
  return pairs;
}

void swap_sides(BoneMap& map, const LimbParts& parts) {
  const LimbNodes left = limb_of(map, parts, Side::kLeft);
  set_limb(map, parts, Side::kLeft, limb_of(map, parts, Side::kRight));
  set_limb(map, parts, Side::kRight, left);
}

Eigen::Vector3d leftward(const Figure& figure, const BoneMap& map, Part part) {
  return figure.offset(map[{part, Side::kRight}], map[{part, Side::kLeft}]);
}

// The way that the body faces, from its toes, else its knees, else the custom of its format.
Eigen::Vector3d guess_forward(const Figure& figure, const BoneMap& map, const Eigen::Vector3d& up,
                              const Eigen::Vector3d& left) {
  const Eigen::Vector3d axis = left.cross(up).normalized();
  const LimbNodes leg = limb_of(map, kLeg, Side::kLeft);
  if (const double toes = toe_lead(figure, map, axis); toes != 0) return toes * axis;
  if (const std::optional<Eigen::Vector3d> knee = figure.hinge_axis(leg.middle)) {
    const Range& range = figure.turning_joint(leg.middle)->limits[0];
    const double bias = range.upper + range.lower;
    if (std::abs(bias) > 0.1) return std::copysign(1.0, bias) * knee->cross(up);
  }
  const double bend =
      across(figure.offset(leg.upper, leg.middle), figure.offset(leg.upper, leg.end).normalized())
          .dot(axis);
  if (std::abs(bend) > 0.01 * figure.length(leg)) return bend * axis;
  if (std::abs(up.z()) < 0.7) return Eigen::Vector3d::UnitZ();
  return {1, -1, 0};
}

// The side that any name gives to what the map takes for the left limbs.
std::optional<Side> named_side(const Figure& figure, const BoneMap& map) {
  for (const Part part : {kLeg.middle, kLeg.end, kLeg.upper, kArm.middle, kArm.end, kArm.upper}) {
    if (const std::optional<Side> side = BoneName(figure.name(map[{part}])).side()) return side;
  }
  return std::nullopt;
}

void choose_sides(const Figure& figure, BoneMap& map) {
  if (leftward(figure, map, kArm.upper).dot(leftward(figure, map, kLeg.upper)) < 0) {
    swap_sides(map, kArm);
  }
  const Eigen::Vector3d up =
      (figure.centre(map, kArm.upper) - figure.centre(map, kLeg.end)).normalized();
  const Eigen::Vector3d left = leftward(figure, map, kArm.upper);
  bool is_reversed = left.cross(up).dot(guess_forward(figure, map, up, left)) < 0;
  const std::optional<Side> named = named_side(figure, map);
  if (named && toe_lead(figure, map, left.cross(up).normalized()) == 0) {
    is_reversed = *named == Side::kRight;
  }
  if (!is_reversed) return;
  swap_sides(map, kArm);
  swap_sides(map, kLeg);
}

}  // namespace

std::optional<BoneMap> limbs_by_shape(const Figure& figure) {
  const std::vector<LimbPair> pairs = find_pairs(figure);
  const Eigen::Vector3d declared_up = up_vector(figure.skeleton().rig->up_axis);
  std::optional<BoneMap> best;
  double least_misfit = kUnbounded;
  for (const LimbPair& upper : pairs) {
    for (const LimbPair& lower : pairs) {
      BoneMap map;
      double misfit = 0;
      for (const Side side : kSides) {
        set_limb(map, kArm, side, upper.arms[side].nodes);
        set_limb(map, kLeg, side, lower.legs[side].nodes);
        misfit += upper.arms[side].misfit + lower.legs[side].misfit;
      }
      // With its arms above its head, a body has much the same shape upside down.
      misfit -= declared_up.dot(
          (figure.centre(map, kArm.upper) - figure.centre(map, kLeg.upper)).normalized());
      if (&upper == &lower || !(misfit < least_misfit - 1e-6)) continue;
      choose_sides(figure, map);
      if (fault_of_limbs(figure, map)) continue;
      best = map;
      least_misfit = misfit;
    }
  }
  return best;
}

}  // namespace rigcast::humanoid
