#include "common/ik/lanes/compiler.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "common/ik/constraints/acceptance.h"
#include "common/model/rotation.h"

namespace rigcast::ik::lanes {
namespace {

// How many radians of error count as much as missing by the limb's whole length.
constexpr double kRadiansPerLength = 3;
// Past this, the lanes' memory outgrows the caches and their rounding the usual tolerances.
constexpr int kMaxColumns = 4096;
constexpr float kFarthestTarget = 500;
// Of a restart from the seed: for each number of a quaternion, and for a slide, in limb lengths.
constexpr double kRotationWindow = 0.8;
constexpr float kSlideWindow = 0.5F;

Triple to_triple(const Eigen::Vector3d& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

Basis to_basis(const Eigen::Matrix3d& rotation) {
  return {to_triple(rotation.col(0)), to_triple(rotation.col(1)), to_triple(rotation.col(2))};
}

// A basis whose z is along `axis`.
Basis basis_along(const Eigen::Vector3d& axis) {
  const Eigen::Vector3d z = axis.normalized();
  const Eigen::Vector3d x = z.unitOrthogonal();
  return {to_triple(x), to_triple(z.cross(x)), to_triple(z)};
}

Eigen::Matrix3d about_z(double angle_rad) {
  return Eigen::AngleAxisd(angle_rad, Eigen::Vector3d::UnitZ()).toRotationMatrix();
}

Effector::Angle angle_of(const Goal& goal) {
  if (std::holds_alternative<AimGoal>(goal.kind)) return Effector::Angle::kAim;
  if (std::holds_alternative<AlignGoal>(goal.kind)) return Effector::Angle::kAlign;
  return blocks_of(goal).angle ? Effector::Angle::kRotation : Effector::Angle::kNone;
}

Link::Kind kind_of(const ik::Link& link) {
  if (link.kind == ik::Link::Kind::kBall) return Link::Kind::kBall;
  return link.kind == ik::Link::Kind::kSlide ? Link::Kind::kSlide : Link::Kind::kTurn;
}

int numbers_of(const Link& link) { return link.kind == Link::Kind::kBall ? 4 : 1; }

// Such as the last joint of a wrist, when only the hand's position is asked for.
bool is_idle(const Program& program, int number) {
  const auto is_its = [&](const Link& link) { return link.number == number; };
  if (std::ranges::count_if(program.links, is_its) != 1) return false;
  for (std::uint64_t rest = program.numbers[number].effectors; rest != 0; rest &= rest - 1) {
    const Effector& effector = program.effectors[std::countr_zero(rest)];
    const Link& link = program.links[effector.link];
    if (!is_its(link) || link.kind != Link::Kind::kTurn ||
        effector.angle != Effector::Angle::kNone ||
        std::hypot(effector.point[0], effector.point[1]) > 1e-9F)
      return false;
  }
  return true;
}

// The squared error within which the lanes stop. It leaves room for their rounding, so that the
// core accepts the answer as it is. Where there is no such room, the core takes the last step.
float bound_for(double tolerance, float rounding) {
  const float bound = std::max(static_cast<float>(std::min(tolerance, 1e6)) - rounding, rounding);
  return bound * bound;
}

}  // namespace

bool Compiler::compile(const Objective& objective, Lanes& lanes) {
  const std::span<const ik::Link> links = objective.mechanism().links();
  if (links.size() < 2 || !add_numbers(objective)) return false;
  space_from_world_ = Eigen::Scaling(kRadiansPerLength / objective.limb_length()) *
                      Eigen::Translation3d(-links[1].parent_from_base.translation());
  program_.links.clear();
  program_.axes = 0;
  rigid_from_link_.assign(1, space_from_world_.linear());
  for (const ik::Link& link : links.subspan(1)) {
    if (!add_link(link, objective.variables())) return false;
  }
  program_.effectors.clear();
  goals_.clear();
  for (const Goal& goal : objective.problem().goals) {
    if (!add_goal(goal, objective.mechanism())) return false;
  }

  for (Link& link : program_.links) {
    link.extends_run = link.only_tilts && link.kind == Link::Kind::kTurn &&
                       !program_.links[link.parent].is_read_later;
  }
  program_.shared.clear();
  for (int index = 0; index < std::ssize(program_.numbers); ++index) {
    if (std::popcount(program_.numbers[index].effectors) > 1) program_.shared.push_back(index);
  }
  if (goals_.empty() || std::ssize(program_.shared) > kMaxShared) return false;
  for (const Effector& effector : program_.effectors) {
    const int number = program_.links[effector.link].number;
    program_.numbers[number].is_idle = is_idle(program_, number);
  }
  program_.terms.clear();
  program_.columns.clear();
  for (int index = 0; index < std::ssize(program_.effectors); ++index) add_columns(index);

  position_tolerance_ = position_tolerance(objective.skeleton(), objective.problem().options);
  rounding_ = 1e-7F * (1 + std::sqrt(static_cast<float>(links.size())));
  const std::size_t shared = program_.shared.size();
  lanes.numbers.assign(program_.numbers.size(), {});
  lanes.links.resize(program_.links.size());
  lanes.effectors.assign(program_.effectors.size(), {});
  lanes.axes.resize(program_.axes);
  lanes.columns.resize(program_.columns.size());
  lanes.reduced_columns.resize(shared > 0 ? program_.columns.size() : 0);
  lanes.shared_system.resize((shared + 1) * (shared + 2) / 2);
  return true;
}

bool Compiler::add_numbers(const Objective& objective) {
  const Variables& variables = objective.variables();
  if (variables.columns() > kMaxColumns) return false;
  program_.numbers.clear();
  program_.has_caps = false;
  for (const Variable& variable : variables.all()) {
    const bool is_capped = variable.max_move < kUnbounded;
    program_.has_caps = program_.has_caps || is_capped;
    Number number{.unit = variable.unit,
                  .lower = variable.limits.lower,
                  .upper = variable.limits.upper,
                  .max_move = variable.max_move,
                  .half_window = static_cast<float>(std::numbers::pi / variable.unit),
                  .carries_body = variable.carries_body,
                  .preferred = variable.preferred};
    if (variable.kind == Variable::Kind::kRotation) {
      if (is_capped || variables.ball(variable).is_limited()) return false;
      number.unit /= 2;
      number.half_window = static_cast<float>(kRotationWindow / number.unit);
    } else if (variable.periodic) {
      number.period = 2 * number.half_window;
    } else if (std::isfinite(number.upper - number.lower)) {
      number.half_window = std::numeric_limits<float>::infinity();
    } else if (variable.kind == Variable::Kind::kDistance) {
      number.half_window = kSlideWindow;
    }
    number.per_unit = 1 / number.unit;
    for (int part = 0; part < variable.width(); ++part) {
      number.pose_offset = variable.pose_offset + part;
      if (variable.width() > 1) number.rotation_part = part;
      program_.numbers.push_back(number);
    }
  }
  return true;
}

// Scale passes through each link to the next. A mirror is a negative one.
bool Compiler::add_link(const ik::Link& source, const Variables& variables) {
  const double scale = space_from_world_.linear()(0, 0) * source.scale;
  if (source.skewed || !std::isnormal(static_cast<float>(scale))) return false;
  const int index = static_cast<int>(program_.links.size());
  Link link{.kind = kind_of(source),
            .parent = source.parent - 1,
            .number = variables.all()[source.variable].value,
            .axis = program_.axes};
  program_.axes += numbers_of(link);

  Eigen::Matrix3d& rigid_from_parent = rigid_from_link_[source.parent];
  Eigen::Matrix3d basis =
      orthogonal_part(rigid_from_parent * source.parent_from_base.linear() / scale);
  Eigen::Matrix3d spin = Eigen::Matrix3d::Identity();
  link.only_tilts = link.parent >= 0 && link.parent == index - 1 &&
                    link.kind != Link::Kind::kBall &&
                    program_.links.back().kind == Link::Kind::kTurn;
  if (link.only_tilts) {
    const double parent_spin_rad = std::atan2(basis(0, 2), -basis(1, 2));
    float& parent_shift = program_.links.back().shift;
    parent_shift = static_cast<float>(parent_shift + parent_spin_rad);
    rigid_from_parent = about_z(-parent_spin_rad) * rigid_from_parent;
    const Eigen::Matrix3d unspun = about_z(-parent_spin_rad) * basis;
    basis << Eigen::Vector3d::UnitX(), unspun.col(2).cross(Eigen::Vector3d::UnitX()), unspun.col(2);
    spin = basis.transpose() * unspun;
  } else if (link.parent >= 0 && link.parent != index - 1) {
    program_.links[link.parent].is_read_later = true;
  }
  link.basis = to_basis(basis);
  const Eigen::Vector3d origin = source.parent_from_base.translation();
  link.origin =
      to_triple(link.parent < 0 ? space_from_world_ * origin : rigid_from_parent * origin);

  const double per_motion = link.kind == Link::Kind::kSlide ? scale : 1;
  link.scale =
      static_cast<float>(per_motion * source.multiplier * program_.numbers[link.number].unit);
  link.shift = static_cast<float>(per_motion * source.shift);
  program_.links.push_back(link);
  rigid_from_link_.emplace_back(scale * spin);
  return true;
}

bool Compiler::add_goal(const Goal& goal, const Mechanism& mechanism) {
  if (!std::holds_alternative<PoseGoal>(goal.kind) && !std::holds_alternative<AimGoal>(goal.kind) &&
      !std::holds_alternative<AlignGoal>(goal.kind)) {
    return false;
  }
  const Anchor& node = mechanism.anchor(goal.node);
  const Anchor& reference = mechanism.anchor(goal.reference);
  GoalFrames frames{.space_from_reference = space_from_world_ * reference.link_from_node};
  frames.reference_scale = std::cbrt(frames.space_from_reference.linear().determinant());
  const Eigen::Matrix3d axes = frames.space_from_reference.linear() / frames.reference_scale;
  if (node.link == 0 || reference.link != 0 || !(frames.reference_scale > 0) ||
      !axes.isUnitary(1e-6)) {
    return false;
  }
  frames.reference_rotation = Eigen::Quaterniond(axes).normalized();
  frames.link_from_node = Eigen::Affine3d(rigid_from_link_[node.link]) * node.link_from_node;

  const bool has_position = blocks_of(goal).distance;
  const Effector::Angle angle = angle_of(goal);
  auto effector = std::ranges::find_if(program_.effectors, [&](const Effector& other) {
    return other.link == node.link - 1 && !(has_position && other.has_position) &&
           (angle == Effector::Angle::kNone || other.angle == Effector::Angle::kNone);
  });
  if (effector == program_.effectors.end()) {
    effector = program_.effectors.insert(effector, {.link = node.link - 1});
  }
  frames.effector = static_cast<int>(effector - program_.effectors.begin());
  if (has_position) {
    effector->has_position = true;
    effector->point =
        to_triple(frames.link_from_node * std::get<PoseGoal>(goal.kind).point_in_node);
    effector->slack_axes = to_basis(axes);
  }
  if (angle != Effector::Angle::kNone) {
    effector->angle = angle;
    const Eigen::Matrix3d rotation = nearest_rotation(frames.link_from_node.linear());
    effector->basis = to_basis(rotation);
    frames.node_from_link_rotation = Eigen::Quaterniond(rotation).conjugate();
  }
  program_.links[effector->link].is_read_later = true;
  for (int at = effector->link; at >= 0; at = program_.links[at].parent) {
    const Link& link = program_.links[at];
    for (int part = 0; part < numbers_of(link); ++part) {
      program_.numbers[link.number + part].effectors |= std::uint64_t{1} << frames.effector;
    }
  }
  goals_.push_back(frames);
  return true;
}

void Compiler::add_columns(int effector_index) {
  Effector& effector = program_.effectors[effector_index];
  const auto next_column = [&] { return static_cast<int>(program_.columns.size()); };
  const auto add = [&](int number, int shared) {
    column_of_number_[number] = next_column() - effector.first_column;
    program_.columns.push_back({number, shared});
  };
  const std::uint64_t own = std::uint64_t{1} << effector_index;
  column_of_number_.resize(program_.numbers.size());
  effector.first_column = next_column();
  for (int number = 0; number < std::ssize(program_.numbers); ++number) {
    if (program_.numbers[number].effectors == own) add(number, -1);
  }
  effector.first_shared = next_column();
  for (int shared = 0; shared < std::ssize(program_.shared); ++shared) {
    const int number = program_.shared[shared];
    if ((program_.numbers[number].effectors & own) != 0) add(number, shared);
  }
  effector.end_column = next_column();

  // A column's number is complemented once it has a term.
  effector.first_term = static_cast<int>(program_.terms.size());
  for (int at = effector.link; at >= 0; at = program_.links[at].parent) {
    const Link& link = program_.links[at];
    for (int part = 0; part < numbers_of(link); ++part) {
      int& column = column_of_number_[link.number + part];
      const bool adds = column < 0;
      program_.terms.push_back({link.axis + part, adds ? ~column : column,
                                link.kind == Link::Kind::kBall ? 1 : link.scale,
                                link.kind == Link::Kind::kSlide, adds});
      if (!adds) column = ~column;
    }
  }
  effector.end_term = static_cast<int>(program_.terms.size());
}

void Compiler::read_settings(const Problem& problem, Lanes& lanes) {
  program_.is_weighted = false;
  const GoalFrames* frames = goals_.data();
  for (const Goal& goal : problem.goals) {
    Effector& effector = program_.effectors[frames->effector];
    const auto read_axis = [&](const auto& kind) {
      effector.basis = basis_along(frames->link_from_node.linear() * kind.axis_in_node);
      effector.angle_slack_rad[0] = static_cast<float>(kind.slack_rad);
    };
    if (const auto* pose = std::get_if<PoseGoal>(&goal.kind)) {
      if (pose->position) {
        effector.has_position_slack = pose->position_slack.maxCoeff() > 0;
        effector.position_slack = to_triple(frames->reference_scale * pose->position_slack);
      }
      if (pose->rotation) {
        effector.has_rotation_slack = pose->rotation_slack_rad.maxCoeff() > 0;
        effector.angle_slack_rad = to_triple(pose->rotation_slack_rad);
      }
    } else if (const auto* aim = std::get_if<AimGoal>(&goal.kind)) {
      read_axis(*aim);
      effector.ray_start = to_triple(frames->link_from_node * aim->point_in_node);
    } else {
      read_axis(std::get<AlignGoal>(goal.kind));
    }
    ++frames;
  }
  const Posture& posture = problem.options.posture;
  for (std::size_t index = 0; !posture.joints.empty() && index < lanes.numbers.size(); ++index) {
    const Number& number = program_.numbers[index];
    LaneRange().set(static_cast<float>(posture.pose[number.pose_offset] * number.per_unit),
                    lanes.numbers[index].posture);
  }
}

std::uint64_t Compiler::weigh_last_level(const Objective& objective, double share) {
  program_.is_weighted = true;
  std::uint64_t effectors = 0;
  for (const Block& block : objective.blocks(objective.levels().back())) {
    const int index = goals_[block.goal].effector;
    const double weight = share * std::sqrt(block.weight);
    if (block.is_angle) {
      program_.effectors[index].angle_weight = static_cast<float>(weight);
    } else {
      program_.effectors[index].position_weight = static_cast<float>(weight / kRadiansPerLength);
    }
    effectors |= std::uint64_t{1} << index;
  }
  return effectors;
}

bool Compiler::read_targets(const Problem& problem, LaneRange range, Lanes& lanes,
                            TipPose& tip) const {
  float farthest = 0;
  const auto put = [&](const Eigen::Vector3d& vector, FloatPack* packs) {
    const Triple triple = to_triple(vector);
    for (int k = 0; k < 3; ++k) range.set(triple[k], packs[k]);
    return triple;
  };
  tip = {};
  const GoalFrames* frames = goals_.data();
  for (const Goal& goal : problem.goals) {
    EffectorLanes& own = lanes.effectors[frames->effector];
    const auto* pose = std::get_if<PoseGoal>(&goal.kind);
    if (pose != nullptr && pose->position) {
      const Eigen::Vector3d position = frames->space_from_reference * *pose->position;
      std::ranges::copy(put(position, own.position.data()), tip.begin());
      const auto distance = static_cast<float>(position.lpNorm<Eigen::Infinity>());
      farthest = std::max(farthest, distance);
      range.set(
          bound_for(frames->reference_scale * position_tolerance_, rounding_ * (3 + distance)),
          own.position_bound);
    }
    if (pose != nullptr && pose->rotation) {
      const Eigen::Quaterniond rotation = frames->reference_rotation * *pose->rotation;
      // Slack is about the target's own axes. Without any, the target is carried back to the link.
      const bool has_slack = program_.effectors[frames->effector].has_rotation_slack;
      const Eigen::Matrix3d axes =
          (has_slack ? rotation : rotation * frames->node_from_link_rotation).toRotationMatrix();
      for (int k = 0; k < 3; ++k) put(axes.col(k), &own.axes[3 * k]);
      Eigen::Vector4f::Map(&tip[3]) = rotation.coeffs().cast<float>();
    } else if (const auto* aim = std::get_if<AimGoal>(&goal.kind)) {
      put(frames->space_from_reference * aim->target, own.axes.data());
    } else if (const auto* align = std::get_if<AlignGoal>(&goal.kind)) {
      put(frames->reference_rotation * align->direction.normalized(), own.axes.data());
    }
    if (pose == nullptr || pose->rotation) {
      // Allows for how far the kernel's rotation error falls short of the angle.
      const double angle = std::min(problem.options.rotation_tolerance_rad, std::numbers::pi);
      const double shortfall = angle * angle * angle * angle * (1.0 / 2000);
      range.set(bound_for(angle * (1 - shortfall), 2 * rounding_), own.angle_bound);
    }
    ++frames;
  }
  return farthest < kFarthestTarget;
}

}  // namespace rigcast::ik::lanes
