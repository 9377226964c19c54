#include "common/ik/core/objective.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/ik/constraints/acceptance.h"
#include "common/ik/constraints/loop_rows.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/loops.h"
#include "common/model/cross_matrix.h"

namespace rigcast::ik {
namespace {

// What a lower level may add to the error of an unmet goal, in tolerances.
constexpr double kHoldMargin = 1e-3;

// A lower level may use up the tolerance of a met goal, short of what another FK could round over.
constexpr double kUsableTolerance = 1 - 1e-7;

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

// The velocity of what a term is on, when a point x has the velocity gradient * x + linear.
// A nearest rotation R, of P R, turns at the w for which (trace(P) - P) w is the axis of G P - P
// G'.
Eigen::Vector3d velocity_of(const JacobianTerm& term, const Eigen::Matrix3d& gradient,
                            const Eigen::Vector3d& linear) {
  if (term.on == JacobianTerm::On::kPoint) return gradient * term.at + linear;
  if (term.on == JacobianTerm::On::kVector) return gradient * term.at;
  const double trace = term.stretch.trace();
  if (!(trace > 0)) return Eigen::Vector3d::Zero();
  const Eigen::Matrix3d stretch = term.stretch / trace;
  const Eigen::Matrix3d product = gradient * stretch;
  const Eigen::Vector3d axis(product(2, 1) - product(1, 2), product(0, 2) - product(2, 0),
                             product(1, 0) - product(0, 1));
  return ((1 + 1e-12) * Eigen::Matrix3d::Identity() - stretch).inverse() * axis;
}

}  // namespace

void Objective::build(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
                      std::span<const double> pose) {
  problem_ = &problem;
  goals_.clear();
  for (const Goal& goal : problem.goals) goals_.push_back(&goal);
  for (const Goal& loop : selection.loops()) goals_.push_back(&loop);
  clearances_ = selection.clearances();
  evaluated_blocks_ = -1;
  variables_.build(skeleton, problem.options, selection);
  mechanism_.build(skeleton, selection, pose, variables_);
  context_.attach(skeleton, mechanism_);
  lower_.resize(variables_.columns());
  upper_.resize(variables_.columns());

  // A radian counts as much as the length of the limb, however large the scene around it is.
  double length = longest_limb(skeleton);
  if (!(length > 1e-6 * skeleton.size)) length = skeleton.size;
  for (int index = 0; index < std::ssize(variables_.all()); ++index) {
    Variable& variable = variables_[index];
    if (variable.kind != Variable::Kind::kDistance) continue;
    variable.unit *= length;
    variable.per_rad = length;
  }
  for (const Link& link : mechanism_.links()) {
    if (link.kind == Link::Kind::kSlide && !link.follows && link.scale != 0) {
      variables_[link.variable].unit /= std::abs(link.scale);
      variables_[link.variable].per_rad /= std::abs(link.scale);
    }
  }
  limb_length_ = length;
  add_terms(skeleton, problem, pose, length);
}

double Objective::longest_limb(const Skeleton& skeleton) const {
  double length = 0;
  for (const Link& link : mechanism_.links()) length = std::max(length, link.limb_length);
  for (const Goal* goal : goals_) {
    if (const auto tip_in_node = nodes_of(skeleton, *goal).tip_in_node) {
      length = std::max(length, mechanism_.limb_length(goal->node, *tip_in_node));
    }
  }
  return length;
}

void Objective::add_terms(const Skeleton& skeleton, const Problem& problem,
                          std::span<const double> pose, double length) {
  terms_.clear();
  blocks_.clear();
  levels_.clear();
  for (int index = 0; index < std::ssize(goals_); ++index) terms_.push_back({goals_[index], index});
  const auto rank = [&](const Term& term) {
    return std::pair(!is_constraint(term.index), term.goal->priority);
  };
  std::ranges::sort(terms_, {},
                    [&](const Term& term) { return std::pair(rank(term), term.index); });

  add_clearance_blocks(length);
  const Term* previous = nullptr;
  for (Term& term : terms_) {
    const Goal& goal = *term.goal;
    const bool loop = is_constraint(term.index);
    Block block{.weight = goal.weight, .goal = term.index};
    term.first_block = static_cast<int>(blocks_.size());
    block.tolerance = loop ? kLoopClosingShare * kLoopToleranceShare * skeleton.size
                           : position_tolerance(skeleton, problem.options);
    block.scale = reference_scale(skeleton, mechanism_, pose, goal.reference) / length;
    if (blocks_of(goal).distance) blocks_.push_back(block);
    block.tolerance =
        loop ? kLoopClosingShare * kLoopToleranceRad : problem.options.rotation_tolerance_rad;
    block.scale = 1;
    block.is_angle = true;
    if (blocks_of(goal).angle) blocks_.push_back(block);
    term.end_block = static_cast<int>(blocks_.size());

    const bool joins_level =
        previous != nullptr ? rank(*previous) == rank(term) : loop && !levels_.empty();
    if (!joins_level) levels_.push_back({term.first_block});
    levels_.back().end_block = term.end_block;
    previous = &term;
  }
  for (const Level& level : levels_) {
    const double heaviest = std::ranges::max(blocks(level), {}, &Block::weight).weight;
    for (int i = level.first_block; i < level.end_block; ++i) blocks_[i].weight /= heaviest;
  }
}

void Objective::add_clearance_blocks(double length) {
  room_.assign((clearances_.size() + 2) / 3 * 3, kUnbounded);
  if (clearances_.empty()) return;
  static const Goal blank;
  const Block block{.tolerance = clearances_.front().tolerance,
                    .scale = 1 / length,
                    .goal = static_cast<int>(goals_.size())};
  goals_.push_back(&blank);
  blocks_.assign(clearance_blocks(), block);
  levels_.push_back({0, clearance_blocks()});
}

void Objective::evaluate_clearances() {
  for (int index = 0; index < std::ssize(clearances_); ++index) {
    Block& block = blocks_[index / 3];
    context_.begin(-1, index / 3);
    const double value = block.scale * clearances_[index].measure(index % 3, context_);
    room_[index] = std::max(value, 0.0);
    block.residual[index % 3] = std::min(value, 0.0);
    block.error = block.residual.norm() / block.scale;
  }
}

void Objective::evaluate(const Values& values, int end_block) {
  if (end_block == evaluated_blocks_ && values == evaluated_values_) return;
  evaluated_values_ = values;
  mechanism_.place(variables_, values);
  context_.clear(true);
  evaluated_blocks_ = end_block;
  if (!clearances_.empty() && end_block > 0) evaluate_clearances();
  for (const Term& term : terms_) {
    if (term.first_block >= end_block) break;
    context_.begin(term.goal->reference, term.first_block);
    const Residuals residuals =
        std::visit([&](const auto& kind) { return kind.residuals(term.goal->node, context_); },
                   term.goal->kind);
    for (int index = term.first_block; index < term.end_block; ++index) {
      Block& block = blocks_[index];
      const Eigen::Vector3d& residual = residuals.at(index - term.first_block);
      block.error = residual.norm();
      block.residual = block.scale * residual;
    }
  }
}

void Objective::measure(const Values& values, std::span<GoalResult> results) {
  evaluated_blocks_ = -1;
  mechanism_.place(variables_, values);
  context_.clear(false);
  for (const Term& term : terms_) {
    context_.begin(term.goal->reference, term.first_block);
    const Residuals residuals =
        std::visit([&](const auto& kind) { return kind.residuals(term.goal->node, context_); },
                   term.goal->kind);
    GoalResult& result = results[term.index] = {};
    for (int index = term.first_block; index < term.end_block; ++index) {
      (blocks_[index].is_angle ? result.rotation_error_rad : result.position_error) =
          residuals.at(index - term.first_block).norm();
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
    block.allowed_error = kUsableTolerance * block.tolerance;
  }
}

void Objective::linearise(const Values& values) {
  variables_.centre_on(values, lower_, upper_);
  mechanism_.find_motions(variables_);
  jacobian_.clear(evaluated_blocks_, variables_.columns());
  jacobian_.set_room(room_);
  for (const JacobianTerm& term : context_.jacobian_terms()) {
    const int reference = goals_[blocks_[term.block].goal]->reference;
    if (reference >= 0 || term.own_motion_only || mechanism_.links()[term.link].skewed) {
      add_general_columns(term, reference);
    } else {
      add_columns(term);
    }
  }
}

// A turn w further up the chain turns the velocity v that a lower motion gives, at the rate w x v.
// The three turns of one ball have no order, so each pair of them counts half each way.
void Objective::add_curvature(const Eigen::VectorXd& forces, Eigen::MatrixXd& hessian) const {
  const std::span<const Motion> motions = mechanism_.motions();
  const std::span<const Link> links = mechanism_.links();
  for (const JacobianTerm& term : context_.jacobian_terms()) {
    if (term.on != JacobianTerm::On::kPoint || term.own_motion_only || links[term.link].skewed ||
        goals_[blocks_[term.block].goal]->reference >= 0) {
      continue;
    }
    const Eigen::Vector3d force =
        blocks_[term.block].scale * term.gain.transpose() * forces.segment<3>(3 * term.block);
    const auto rate = [&](const Motion& upper, const Motion& lower) {
      return force.dot(upper.angular.cross(lower.angular.cross(term.at) + lower.linear));
    };
    for (int link = term.link; link > 0; link = links[link].parent) {
      const int above_link = links[links[link].parent].last_motion;
      for (int low = links[link].last_motion; low != above_link; low = motions[low].above) {
        for (int high = low; high >= 0; high = motions[high].above) {
          const Motion& lower = motions[low];
          const Motion& upper = motions[high];
          hessian(std::max(lower.column, upper.column), std::min(lower.column, upper.column)) +=
              high > above_link ? (rate(upper, lower) + rate(lower, upper)) / 2
                                : rate(upper, lower);
        }
      }
    }
  }
}

// The usual case: seen from the world, with nothing skewed.
void Objective::add_columns(const JacobianTerm& term) {
  const std::span<const Motion> motions = mechanism_.motions();
  const Eigen::Matrix3d gain = blocks_[term.block].scale * term.gain;
  const Eigen::Vector3d point = term.at;
  const int last = mechanism_.links()[term.link].last_motion;
  if (term.on == JacobianTerm::On::kPoint) {
    for (int at = last; at >= 0; at = motions[at].above) {
      const Motion& motion = motions[at];
      jacobian_.add(term.block, motion.column,
                    gain * (motion.angular.cross(point) + motion.linear));
    }
    return;
  }
  const Eigen::Matrix3d by_angular =
      term.on == JacobianTerm::On::kRotation ? gain : Eigen::Matrix3d(gain * cross_matrix(-point));
  for (int at = last; at >= 0; at = motions[at].above) {
    jacobian_.add(term.block, motions[at].column, by_angular * motions[at].angular);
  }
}

// What moves the reference moves everything else the other way; what moves both does nothing.
void Objective::add_general_columns(const JacobianTerm& term, int reference) {
  const std::span<const Motion> motions = mechanism_.motions();
  const Link& link = mechanism_.links()[term.link];
  const Anchor& base = mechanism_.anchor(reference);
  const Eigen::Affine3d world_from_reference = mechanism_.world_from_node(base);
  const Eigen::Matrix3d reference_from_world = world_from_reference.linear().inverse();

  int own = link.last_motion;
  int other = mechanism_.links()[term.own_motion_only ? link.parent : base.link].last_motion;
  while (own != other) {
    const double sign = own > other ? 1 : -1;
    int& at = own > other ? own : other;
    const Eigen::Matrix3d gradient = mechanism_.gradient(at);
    const Eigen::Vector3d velocity =
        velocity_of(term, reference_from_world * gradient * world_from_reference.linear(),
                    reference_from_world *
                        (gradient * world_from_reference.translation() + motions[at].linear));
    jacobian_.add(term.block, motions[at].column,
                  sign * blocks_[term.block].scale * (term.gain * velocity));
    at = motions[at].above;
  }
}

}  // namespace rigcast::ik
