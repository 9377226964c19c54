#include "common/ik/core/allowance.h"

#include <algorithm>
#include <cmath>

namespace rigcast::ik {
namespace {

// Lets joints that have fallen behind catch up while the targets stand still.
constexpr double kLeastAllowanceRad = 0.05;
// To shorten by a share d of its length, a straight limb must bend by sqrt(8 d). This just allows
// it.
constexpr double kAllowancePerRoot = 3;
// This takes over from steps of about a twentieth of the limb, and frees those of a tenth.
constexpr double kAllowancePerSquare = 300;

// Clearance rows come and go, and have no targets.
std::span<const Block> target_blocks(const Objective& objective) {
  return objective.blocks().subspan(objective.clearance_blocks());
}

// The furthest that a target has moved since the last step, in limb lengths or radians. It is told
// from the residuals, so it also counts where something else has moved the rig.
double target_step(const Objective& objective, const Continuity& continuity) {
  const bool familiar =
      continuity.residuals.size() == target_blocks(objective).size() &&
      std::ranges::equal(continuity.goals, objective.problem().goals, have_equal_cache_keys);
  double largest = 0;
  for (std::size_t index = 0; index < target_blocks(objective).size(); ++index) {
    Eigen::Vector3d change = target_blocks(objective)[index].residual;
    if (familiar) change -= continuity.residuals[index];
    largest = std::max(largest, change.norm());
  }
  return largest;
}

// A posture is a target too.
double posture_step(const Objective& objective, const Continuity& continuity) {
  const Posture& posture = objective.problem().options.posture;
  if (posture.joints.empty()) return 0;
  if (continuity.posture.size() != posture.pose.size()) return kUnbounded;
  double largest = 0;
  for (const Variable& variable : objective.variables().all()) {
    if (!variable.preferred) continue;
    for (int at = variable.pose_offset; at < variable.pose_offset + variable.width(); ++at) {
      largest =
          std::max(largest, std::abs(posture.pose[at] - continuity.posture[at]) / variable.per_rad);
    }
  }
  return largest;
}

}  // namespace

double motion_allowance_rad(const Objective& objective, const Continuity& continuity) {
  const double step =
      std::max(target_step(objective, continuity), posture_step(objective, continuity));
  return std::max({kAllowancePerRoot * std::sqrt(step) + kAllowancePerSquare * step * step,
                   kLeastAllowanceRad, continuity.unused_allowance_rad});
}

void remember_step(const Objective& objective, Continuity& continuity) {
  const Problem& problem = objective.problem();
  continuity.goals = problem.goals;
  continuity.residuals.clear();
  for (const Block& block : target_blocks(objective))
    continuity.residuals.push_back(block.residual);
  continuity.posture.clear();
  if (!problem.options.posture.joints.empty()) continuity.posture = problem.options.posture.pose;
}

}  // namespace rigcast::ik
