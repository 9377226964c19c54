#include "common/humanoid/body/limb_shape.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rigcast::humanoid {
namespace {

constexpr std::size_t kMaxLimbJoints = 16;

// A person's proportions. The balance is the logarithm of the upper bone's length over the lower's.
// The lead, from the spine to the limb, and the tail, beyond its end, are in limb lengths.
constexpr double kBalance = 0.05;
constexpr double kArmLead = 0.37;
constexpr double kLegLead = 0.1;
constexpr double kTail = 0.25;
constexpr double kProportionSpread = 0.25;
constexpr double kForkBonus = 1.5;  // For an end that has fingers or toes.

bool can_bend(const Figure& figure, const LimbNodes& limb) {
  const Eigen::Vector3d upper = figure.offset(limb.upper, limb.middle);
  const Eigen::Vector3d lower = figure.offset(limb.middle, limb.end);
  return upper.norm() > 0 && lower.norm() > 0 && twist_share(figure, limb.middle, upper) < 0.5 &&
         twist_share(figure, limb.middle, lower) < 0.5;
}

double misfit_of(const Figure& figure, const LimbNodes& limb, int tip, const Eigen::Vector3d& root,
                 double usual_lead) {
  const double length = figure.length(limb);
  const double balance =
      std::log(figure.distance(limb.upper, limb.middle) / figure.distance(limb.middle, limb.end));
  const Eigen::Vector3d excess(balance - kBalance,
                               (figure.place(limb.upper) - root).norm() / length - usual_lead,
                               figure.distance(limb.end, tip) / length - kTail);
  const auto branches = std::ranges::count_if(figure.children(limb.end),
                                              [&](int node) { return figure.turns(node); });
  return (excess / kProportionSpread).squaredNorm() - (branches > 1 ? kForkBonus : 0);
}

// A robot's shoulder or wrist is a cluster of motors. The upper bone starts at the last of them
// that swings it, and the end is what the last of its own carries.
LimbNodes with_whole_clusters(const Figure& figure, std::span<const int> joints, LimbNodes limb) {
  const LimbNodes given = limb;
  const Eigen::Vector3d upper = figure.offset(given.upper, given.middle);
  const double lower_length = figure.distance(given.middle, given.end);
  for (const int node : joints) {
    if (!figure.hinge_axis(node)) continue;
    if (node < given.middle && figure.distance(node, given.upper) < kClusterShare * upper.norm() &&
        twist_share(figure, node, upper) < 0.8) {
      limb.upper = node;
    }
    if (node > given.end && figure.distance(node, given.end) < kClusterShare * lower_length &&
        figure.turning_joint(node)->leader < 0) {
      limb.end = node;
    }
  }
  return limb;
}

}  // namespace

double twist_share(const Figure& figure, int node, const Eigen::Vector3d& direction) {
  const std::optional<Eigen::Vector3d> axis = figure.hinge_axis(node);
  return axis ? std::abs(axis->dot(direction.normalized())) : 0;
}

std::optional<LimbReading> read_limb(const Figure& figure, std::span<const int> chain,
                                     const Eigen::Vector3d& root, const LimbParts& parts) {
  std::vector<int> joints;
  for (const int node : chain) {
    if (figure.turns(node) && joints.size() < kMaxLimbJoints) joints.push_back(node);
  }
  const double usual_lead = parts.upper == kArm.upper ? kArmLead : kLegLead;
  std::optional<LimbReading> best;
  for (std::size_t upper = 0; upper < joints.size(); ++upper) {
    for (std::size_t middle = upper + 1; middle < joints.size(); ++middle) {
      for (std::size_t end = middle + 1; end < joints.size(); ++end) {
        const LimbNodes limb{joints[upper], joints[middle], joints[end]};
        if (!can_bend(figure, limb)) continue;
        const double misfit = misfit_of(figure, limb, chain.back(), root, usual_lead);
        if (!best || misfit < best->misfit - 1e-6) best = {limb, misfit};
      }
    }
  }
  if (best) best->nodes = with_whole_clusters(figure, joints, best->nodes);
  return best;
}

}  // namespace rigcast::humanoid
