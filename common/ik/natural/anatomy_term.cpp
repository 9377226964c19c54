#include "common/ik/natural/anatomy_term.h"

#include <algorithm>
#include <cmath>

namespace rigcast::ik {
namespace {

// Once a limb's target is this far from home, in limb lengths or radians, its pose at home has no
// more say.
constexpr double kFullDeparture = 0.35;
constexpr double kRampSoftnessRad = 0.15;

// Each is a slope, in the units of the tendencies' cost for a radian, and the softness that goes
// with it. A root gives way only when the spine is well bent. A posture is met nearly exactly.
constexpr std::pair kOtherAnchor = {6.0, 0.3};
constexpr std::pair kRootAnchor = {25.0, 0.1};
constexpr std::pair kPostureAnchor = {20.0, 0.002};
constexpr double kSlopePerStiffness = 4;
constexpr double kSteepestAnchor = 60;

// What a term counts of its angle, and the derivative of that.
std::pair<double, double> ramp(const Tendency::Term& term, double angle_rad) {
  if (term.from_rad == -kUnbounded) return {angle_rad, 1};
  const double beyond_rad = angle_rad - term.from_rad;
  const double length_rad =
      std::sqrt(beyond_rad * beyond_rad + kRampSoftnessRad * kRampSoftnessRad);
  return {(beyond_rad + length_rad) / 2, (1 + beyond_rad / length_rad) / 2};
}

double stiffness_of(const Options& options, int joint) {
  const auto found = std::ranges::find(options.joints, joint, &JointSetting::joint);
  return found == options.joints.end() ? 1 : found->stiffness;
}

// True if the goals place the hips, do not turn them, and ask for nothing above them. Tilting the
// pelvis would then lend the legs a little reach, and lay the whole trunk back to do so.
bool places_hips_alone(const Skeleton& skeleton, const Problem& problem) {
  bool places_hips = false;
  for (const Goal& goal : problem.goals) {
    if (goal.node < 0) return false;
    const auto legs = std::ranges::count_if(problem.options.anatomy->soles, [&](const Sole& sole) {
      const int foot = sole.points.front().node;
      return is_within(skeleton, foot, goal.node) || is_within(skeleton, goal.node, foot);
    });
    if (legs == 0 || (legs > 1 && blocks_of(goal).angle)) return false;
    places_hips = places_hips || legs > 1;
  }
  return places_hips;
}

}  // namespace

void AnatomyTerm::build(Objective& objective, std::span<const double> home, bool relaxes) {
  const Options& options = objective.problem().options;
  skeleton_ = &objective.skeleton();
  variables_ = &objective.variables();
  variables_->load(home, anchored_);
  pull_.resize(variables_->columns());
  read_home(*options.anatomy, home);
  add_rows(options, relaxes ? std::vector<double>() : find_departures(objective), relaxes);
  keeps_pelvis_ = places_hips_alone(*skeleton_, objective.problem());
  add_anchors(options);
}

void AnatomyTerm::read_home(const Anatomy& anatomy, std::span<const double> home) {
  angles_rad_.clear();
  for (const JointRange& range : anatomy.ranges) {
    const SkeletonJoint& joint = skeleton_->joints[range.joint];
    const Slice rotation = channel_slice(joint, Channel::kRotation);
    const double* numbers = &home[joint.offset + rotation.offset];
    angles_rad_.push_back(rotation.width > 0 ? range.angles_of(Eigen::Quaterniond(numbers))
                                             : Eigen::Vector3d(0, 0, *numbers));
  }
  moving_.assign(anatomy.ranges.size(), nullptr);
  gains_.resize(anatomy.ranges.size());
  for (const Variable& variable : variables_->all()) {
    if (variable.anatomy != nullptr) moving_[variable.anatomy - anatomy.ranges.data()] = &variable;
  }
}

// For each range, how far the targets that its joint serves are from where home has them, from 0
// to 1. It depends on the targets alone, so the pose comes back when they do.
std::vector<double> AnatomyTerm::find_departures(Objective& objective) const {
  const int blocks = static_cast<int>(objective.blocks().size());
  objective.evaluate(anchored_, blocks);
  objective.linearise(anchored_);
  std::vector<double> departures(moving_.size());
  for (std::size_t range = 0; range < moving_.size(); ++range) {
    if (moving_[range] == nullptr) continue;
    double furthest = 0;
    for (int block = objective.constraint_blocks(); block < blocks; ++block) {
      for (int i = 0; i < moving_[range]->columns(); ++i) {
        if (!objective.jacobian().moves(block, moving_[range]->column + i)) continue;
        furthest = std::max(furthest, objective.blocks()[block].residual.norm());
      }
    }
    const double share = std::min(furthest / kFullDeparture, 1.0);
    departures[range] = share * (2 - share);
  }
  return departures;
}

void AnatomyTerm::add_rows(const Options& options, std::span<const double> departures,
                           bool relaxes) {
  rows_.clear();
  for (const Tendency& tendency : options.anatomy->tendencies) {
    const int subject = tendency.terms.front().range;
    const Variable* variable = moving_[subject];
    if (variable == nullptr || variable->preferred) continue;
    double share = 1;
    if (!relaxes) share = tendency.returns ? departures[subject] : 0;
    rows_.push_back({&tendency, std::lerp(sum_of(tendency), tendency.mean_rad, share),
                     std::min(stiffness_of(options, variable->joint), 1.0) /
                         (tendency.spread_rad * tendency.spread_rad)});
  }
}

void AnatomyTerm::add_anchors(const Options& options) {
  anchors_.clear();
  for (const Variable& variable : variables_->all()) {
    const double stiffness = stiffness_of(options, variable.joint);
    auto [slope, softness_rad] = variable.carries_body ? kRootAnchor : kOtherAnchor;
    slope *= stiffness;
    if (keeps_pelvis_ && variable.carries_body && variable.kind == Variable::Kind::kRotation)
      slope = kSteepestAnchor;
    if (variable.preferred) {
      std::copy_n(&options.posture.pose[variable.pose_offset], variable.width(),
                  &anchored_[variable.value]);
      std::tie(slope, softness_rad) = kPostureAnchor;
    } else if (variable.anatomy != nullptr) {
      slope = kSlopePerStiffness * (stiffness - 1);
    }
    if (slope > 0) anchors_.push_back({&variable, std::min(slope, kSteepestAnchor), softness_rad});
  }
}

void AnatomyTerm::move_root_anchors(const Values& values) {
  for (const Variable& variable : variables_->all()) {
    if (!variable.carries_body || variable.preferred) continue;
    std::copy_n(&values[variable.value], variable.width(), &anchored_[variable.value]);
  }
}

double AnatomyTerm::sum_of(const Tendency& tendency) const {
  double sum_rad = 0;
  for (const Tendency::Term& term : tendency.terms) {
    sum_rad += term.gain * ramp(term, angles_rad_[term.range][term.angle]).first;
  }
  return sum_rad;
}

double AnatomyTerm::stretch_rad(const Anchor& anchor, const Values& values) const {
  const Variable& variable = *anchor.variable;
  return std::hypot(Variables::distance_between(variable, values, anchored_) / variable.per_rad,
                    anchor.softness_rad);
}

double AnatomyTerm::evaluate(const Values& values) {
  for (std::size_t range = 0; range < moving_.size(); ++range) {
    if (moving_[range] != nullptr)
      angles_rad_[range] = Variables::angles_of(*moving_[range], values);
  }
  double cost = 0;
  for (Row& row : rows_) {
    row.excess_rad = sum_of(*row.tendency) - row.mean_rad;
    cost += row.precision * row.excess_rad * row.excess_rad / 2;
  }
  for (const Anchor& anchor : anchors_) cost += anchor.slope * stretch_rad(anchor, values);
  return cost;
}

void AnatomyTerm::linearise(const Values& values, Eigen::VectorXd& gradient,
                            Eigen::MatrixXd& hessian) {
  gradient.setZero(variables_->columns());
  hessian.setZero(gradient.size(), gradient.size());
  for (std::size_t range = 0; range < moving_.size(); ++range) {
    const Variable* variable = moving_[range];
    if (variable == nullptr) continue;
    gains_[range].col(0) = variable->unit * Eigen::Vector3d::UnitZ();
    if (variable->kind != Variable::Kind::kRotation) continue;
    gains_[range] = variable->unit *
                    variable->anatomy->velocities_at(angles_rad_[range]).inverse() *
                    variables_->ball(*variable).axes();
  }

  for (const Row& row : rows_) {
    entries_.clear();
    for (const Tendency::Term& term : row.tendency->terms) {
      const Variable* variable = moving_[term.range];
      const double gain = term.gain * ramp(term, angles_rad_[term.range][term.angle]).second;
      for (int i = 0; variable != nullptr && i < variable->columns(); ++i) {
        const double entry = gain * gains_[term.range](term.angle, i);
        if (std::abs(entry) > 1e-12) entries_.emplace_back(variable->column + i, entry);
      }
    }
    for (const auto& [column, entry] : entries_) {
      gradient[column] += row.precision * row.excess_rad * entry;
      for (const auto& [other, other_entry] : entries_) {
        if (other >= column) hessian(other, column) += row.precision * entry * other_entry;
      }
    }
  }

  // An anchor counts as the parabola that touches its cost from above.
  variables_->step_toward(values, anchored_, pull_);
  for (const Anchor& anchor : anchors_) {
    const Variable& variable = *anchor.variable;
    const double rad_per_step = variable.unit / variable.per_rad;
    const double curvature =
        anchor.slope / stretch_rad(anchor, values) * rad_per_step * rad_per_step;
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      gradient[column] -= curvature * pull_[column];
      hessian(column, column) += curvature;
    }
  }
}

}  // namespace rigcast::ik
