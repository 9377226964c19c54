#include "ik/objective.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ik/goals.h"
#include "kinematics/fk.h"
#include "model/cross_matrix.h"

namespace rigcast::ik {
namespace {

// What a lower level may add to the error of an unmet goal, in tolerances.
constexpr double kHoldMargin = 1e-3;

// A reference's mean scale, by which its lengths differ from the world's.
double reference_scale(const Skeleton& skeleton, const Mechanism& mechanism,
                       std::span<const double> pose, int reference) {
  if (reference < 0) return 1;
  // This refuses one that is flat.
  node_from_world(skeleton, reference, world_from_node(skeleton, pose, reference));
  const Anchor& anchor = mechanism.anchor(reference);
  return std::abs(mechanism.links()[anchor.link].scale *
                  std::cbrt(anchor.link_from_node.linear().determinant()));
}

// The velocity of what a dependence is on, when a point x has the velocity gradient * x + linear.
// A nearest rotation R, of P R, turns at the w for which (trace(P) - P) w is the axis of G P - P
// G'.
Eigen::Vector3d velocity_of(const Dependence& dependence, const Eigen::Matrix3d& gradient,
                            const Eigen::Vector3d& linear) {
  if (dependence.on == Dependence::On::kPoint) return gradient * dependence.at + linear;
  if (dependence.on == Dependence::On::kVector) return gradient * dependence.at;
  const double trace = dependence.stretch.trace();
  if (!(trace > 0)) return Eigen::Vector3d::Zero();
  const Eigen::Matrix3d stretch = dependence.stretch / trace;
  const Eigen::Matrix3d product = gradient * stretch;
  const Eigen::Vector3d axis(product(2, 1) - product(1, 2), product(0, 2) - product(2, 0),
                             product(1, 0) - product(0, 1));
  return ((1 + 1e-12) * Eigen::Matrix3d::Identity() - stretch).inverse() * axis;
}

}  // namespace

double position_tolerance(const Skeleton& skeleton, const Options& options) {
  return options.position_tolerance > 0 ? options.position_tolerance : 1e-5 * skeleton.size;
}

void Objective::build(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
                      std::span<const double> pose) {
  problem_ = &problem;
  evaluated_blocks_ = -1;
  variables_.build(skeleton, problem.options, selection);
  mechanism_.build(skeleton, selection, pose, variables_);
  probe_.attach(skeleton, mechanism_);
  lower_.resize(variables_.columns());
  upper_.resize(variables_.columns());

  // A radian counts as much as the length of the limb, however large the scene around it is.
  double length = longest_limb(problem);
  if (!(length > 1e-6 * skeleton.size)) length = skeleton.size;
  for (int index = 0; index < std::ssize(variables_.all()); ++index) {
    if (variables_[index].kind == Variable::Kind::kDistance) variables_[index].unit *= length;
  }
  for (const Link& link : mechanism_.links()) {
    if (link.kind == Link::Kind::kSlide && !link.follows && link.scale != 0) {
      variables_[link.variable].unit /= std::abs(link.scale);
    }
  }
  add_terms(skeleton, problem, pose, length);
}

double Objective::longest_limb(const Problem& problem) const {
  double length = 0;
  for (const Link& link : mechanism_.links()) length = std::max(length, link.limb_length);
  for (const Goal& goal : problem.goals) {
    if (const auto* pose = std::get_if<PoseGoal>(&goal.kind)) {
      length = std::max(length, mechanism_.limb_length(goal.node, pose->point_in_node));
    }
  }
  return length;
}

void Objective::add_terms(const Skeleton& skeleton, const Problem& problem,
                          std::span<const double> pose, double length) {
  terms_.clear();
  blocks_.clear();
  levels_.clear();
  for (const Goal& goal : problem.goals) terms_.push_back({&goal});
  std::ranges::sort(terms_, {},
                    [](const Term& term) { return std::pair(term.goal->priority, term.goal); });

  const Goal* previous = nullptr;
  for (Term& term : terms_) {
    const Goal& goal = *term.goal;
    Block block{.weight = goal.weight, .goal = static_cast<int>(&goal - problem.goals.data())};
    term.first_block = static_cast<int>(blocks_.size());
    block.tolerance = position_tolerance(skeleton, problem.options);
    block.scale = reference_scale(skeleton, mechanism_, pose, goal.reference) / length;
    if (measures_distance(goal)) blocks_.push_back(block);
    block.tolerance = problem.options.rotation_tolerance_rad;
    block.scale = 1;
    block.is_angle = true;
    if (measures_angle(goal)) blocks_.push_back(block);
    term.end_block = static_cast<int>(blocks_.size());

    if (previous == nullptr || previous->priority != goal.priority) {
      levels_.push_back({term.first_block});
    }
    levels_.back().end_block = term.end_block;
    previous = &goal;
  }
  for (const Level& level : levels_) {
    const double heaviest = std::ranges::max(blocks(level), {}, &Block::weight).weight;
    for (int i = level.first_block; i < level.end_block; ++i) blocks_[i].weight /= heaviest;
  }
}

void Objective::evaluate(const Values& values, int end_block) {
  if (end_block == evaluated_blocks_ && values == evaluated_values_) return;
  evaluated_values_ = values;
  mechanism_.place(variables_, values);
  probe_.clear();
  evaluated_blocks_ = end_block;
  for (const Term& term : terms_) {
    if (term.first_block >= end_block) break;
    probe_.begin(term.goal->reference, term.first_block);
    const Residuals residuals = std::visit(
        [&](const auto& kind) { return measure(term.goal->node, kind, probe_); }, term.goal->kind);
    for (int index = term.first_block; index < term.end_block; ++index) {
      Block& block = blocks_[index];
      const Eigen::Vector3d& residual = residuals.at(index - term.first_block);
      block.error = residual.norm();
      block.residual = block.scale * residual;
    }
  }
}

double Objective::cost(const Level& level) const {
  double sum = 0;
  for (const Block& block : blocks(level)) sum += block.weight * block.residual.squaredNorm();
  return sum;
}

bool Objective::satisfied(int end_block) const {
  return std::ranges::all_of(blocks().first(end_block),
                             [](const Block& block) { return block.error <= block.allowed_error; });
}

void Objective::hold(const Level& level) {
  for (int index = level.first_block; index < level.end_block; ++index) {
    Block& block = blocks_[index];
    if (block.met()) continue;
    block.held_at = block.residual;
    block.allowed_error = block.error + kHoldMargin * block.tolerance;
  }
}

void Objective::start_over() {
  evaluated_blocks_ = -1;
  for (Block& block : blocks_) {
    block.held_at.setZero();
    block.allowed_error = block.tolerance;
  }
}

void Objective::linearise(const Values& values) {
  variables_.centre_on(values, lower_, upper_);
  mechanism_.find_motions(variables_);
  jacobian_.clear(evaluated_blocks_, variables_.columns());
  for (const Dependence& dependence : probe_.dependences()) {
    const int reference = problem_->goals[blocks_[dependence.block].goal].reference;
    if (reference >= 0 || dependence.own_motion_only ||
        mechanism_.links()[dependence.link].skewed) {
      add_general_columns(dependence, reference);
    } else {
      add_columns(dependence);
    }
  }
}

// The usual case: seen from the world, with nothing skewed.
void Objective::add_columns(const Dependence& dependence) {
  const std::span<const Motion> motions = mechanism_.motions();
  const Eigen::Matrix3d gain = blocks_[dependence.block].scale * dependence.gain;
  const Eigen::Vector3d point = dependence.at;
  const int last = mechanism_.links()[dependence.link].last_motion;
  if (dependence.on == Dependence::On::kPoint) {
    for (int at = last; at >= 0; at = motions[at].above) {
      const Motion& motion = motions[at];
      jacobian_.add(dependence.block, motion.column,
                    gain * (motion.angular.cross(point) + motion.linear));
    }
    return;
  }
  const Eigen::Matrix3d by_angular = dependence.on == Dependence::On::kRotation
                                         ? gain
                                         : Eigen::Matrix3d(gain * cross_matrix(-point));
  for (int at = last; at >= 0; at = motions[at].above) {
    jacobian_.add(dependence.block, motions[at].column, by_angular * motions[at].angular);
  }
}

// What moves the reference moves everything else the other way; what moves both does nothing.
void Objective::add_general_columns(const Dependence& dependence, int reference) {
  const std::span<const Motion> motions = mechanism_.motions();
  const Link& link = mechanism_.links()[dependence.link];
  const Anchor& base = mechanism_.anchor(reference);
  const Eigen::Affine3d world_from_reference = mechanism_.world_from_node(base);
  const Eigen::Matrix3d reference_from_world = world_from_reference.linear().inverse();

  int own = link.last_motion;
  int other = mechanism_.links()[dependence.own_motion_only ? link.parent : base.link].last_motion;
  while (own != other) {
    const double sign = own > other ? 1 : -1;
    int& at = own > other ? own : other;
    const Eigen::Matrix3d gradient = mechanism_.gradient(at);
    const Eigen::Vector3d velocity =
        velocity_of(dependence, reference_from_world * gradient * world_from_reference.linear(),
                    reference_from_world *
                        (gradient * world_from_reference.translation() + motions[at].linear));
    jacobian_.add(dependence.block, motions[at].column,
                  sign * blocks_[dependence.block].scale * (dependence.gain * velocity));
    at = motions[at].above;
  }
}

}  // namespace rigcast::ik
