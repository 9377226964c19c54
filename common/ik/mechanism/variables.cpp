#include "common/ik/mechanism/variables.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/ik/constraints/motion_caps.h"
#include "common/model/rotation.h"

namespace rigcast::ik {
namespace {

constexpr double kWholeTurnRad = 2 * std::numbers::pi;

// Near a singular pose, answers that are really one can lie this far apart.
constexpr double kSameSolution = 0.03;

Eigen::Quaterniond rotation_of(const Variable& variable, const Values& values) {
  return Eigen::Quaterniond(&values[variable.value]);
}

void set_rotation(const Variable& variable, const Eigen::Quaterniond& rotation, Values& values) {
  std::copy_n(rotation.coeffs().data(), 4, &values[variable.value]);
}

double gap_between(const Variable& variable, const Values& a, const Values& b) {
  if (variable.kind != Variable::Kind::kRotation) return a[variable.value] - b[variable.value];
  return rotation_of(variable, a).angularDistance(rotation_of(variable, b));
}

bool is_distance(JointKind kind, int number) {
  return kind == JointKind::kPrismatic || kind == JointKind::kFree ||
         kind == JointKind::kCharacter || (kind == JointKind::kPlanar && number < 2);
}

}  // namespace

void Variables::build(const Skeleton& skeleton, const Options& options,
                      const Selection& selection) {
  variables_.clear();
  first_of_joint_.clear();
  balls_.clear();
  columns_ = 0;
  width_ = 0;
  for (const int joint : selection.joints()) {
    first_of_joint_.push_back(static_cast<int>(variables_.size()));
    add_joint(skeleton.joints[joint], joint, options);
  }
  first_of_joint_.push_back(static_cast<int>(variables_.size()));
  apply_settings(skeleton, options, selection);
  is_natural_ = options.natural;
  if (is_natural_) apply_anatomy(*options.anatomy, selection);

  for (Variable& variable : variables_) {
    if (variable.kind != Variable::Kind::kRotation) continue;
    variable.ball = static_cast<int>(balls_.size());
    balls_.emplace_back(skeleton.joints[variable.joint], variable.anatomy);
  }
  for (const int joint : options.posture.joints) {
    for (Variable& variable : of_joint(selection.joint_slot(joint))) variable.preferred = true;
  }
  if (!options.posture.joints.empty()) set_posture(options.posture.pose);
}

void Variables::add_joint(const SkeletonJoint& joint, int index, const Options& options) {
  const MotionCaps caps = motion_caps(joint, options, {});
  const auto add = [&](Variable::Kind kind, int number, const Range& limits) {
    const bool slides = kind == Variable::Kind::kDistance;
    variables_.push_back({.kind = kind,
                          .joint = index,
                          .pose_offset = joint.offset + number,
                          .value = width_,
                          .column = columns_,
                          .limits = limits,
                          .max_move = slides ? caps.slide : caps.turn_rad,
                          .periodic = kind == Variable::Kind::kAngle,
                          .carries_body = joint.motion_root});
    width_ += variables_.back().width();
    columns_ += variables_.back().columns();
  };
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  const int scalars = rotation.width > 0 ? joint.dofs - 3 : joint.dofs;
  const bool bounded = rotation.width == 0 && joint.kind != JointKind::kContinuous;
  for (int number = 0; number < scalars; ++number) {
    add(is_distance(joint.kind, number) ? Variable::Kind::kDistance : Variable::Kind::kAngle,
        number, bounded ? joint.limits.at(number) : Range());
  }
  if (rotation.width > 0) add(Variable::Kind::kRotation, rotation.offset, {});
}

void Variables::apply_settings(const Skeleton& skeleton, const Options& options,
                               const Selection& selection) {
  if (options.joints.empty() || variables_.empty()) return;
  for (const JointSetting& setting : options.joints) {
    const int slot = selection.joint_slot(independent_joint(skeleton, setting.joint));
    for (Variable& variable : of_joint(slot)) {
      variable.unit /= std::sqrt(setting.stiffness);
      const bool slides = variable.kind == Variable::Kind::kDistance;
      if (!(slides ? setting.max_slide : setting.max_turn_rad)) continue;
      const MotionCaps caps = motion_caps(skeleton.joints[variable.joint], options, setting);
      variable.max_move = slides ? caps.slide : caps.turn_rad;
    }
  }
  // Only ratios matter, and the damping is tuned for units of about 1.
  const double loosest = std::ranges::max(variables_, {}, &Variable::unit).unit;
  for (Variable& variable : variables_) variable.unit /= loosest;
}

void Variables::apply_anatomy(const Anatomy& anatomy, const Selection& selection) {
  for (const JointRange& range : anatomy.ranges) {
    const std::span<Variable> own = of_joint(selection.joint_slot(range.joint));
    if (!own.empty()) own.back().anatomy = &range;
  }
  if (!selection.stands()) return;
  for (Variable& variable : of_joint(selection.joint_slot(anatomy.root_joint)))
    variable.max_move = 0;
}

std::span<Variable> Variables::of_joint(int joint_slot) {
  if (joint_slot < 0) return {};
  return {variables_.data() + first_of(joint_slot), variables_.data() + first_of(joint_slot + 1)};
}

void Variables::load(std::span<const double> pose, Values& values) const {
  values.resize(width_);
  for (const Variable& variable : variables_) {
    for (int i = 0; i < variable.width(); ++i) {
      values[variable.value + i] = pose[variable.pose_offset + i];
    }
  }
}

void Variables::store(const Values& values, std::span<double> pose) const {
  for (const Variable& variable : variables_) {
    for (int i = 0; i < variable.width(); ++i) {
      pose[variable.pose_offset + i] = values[variable.value + i];
    }
  }
}

void Variables::load_nearest(std::span<const double> pose, Values& values) const {
  load(pose, values);
  confine(values);
}

void Variables::confine(Values& values) const {
  for (const Variable& variable : variables_) {
    if (variable.kind == Variable::Kind::kRotation) {
      set_rotation(variable, ball(variable).nearest(rotation_of(variable, values)), values);
    } else {
      double& value = values[variable.value];
      value = std::clamp(value, variable.range.lower, variable.range.upper);
    }
  }
}

void Variables::set_seed(std::span<const double> pose) {
  load(pose, seed_);
  if (is_natural_) {
    reset_ranges();
    widen_ranges(seed_);
  }
  allow_motion(kUnbounded);
}

void Variables::reset_ranges() {
  for (Ball& ball : balls_) ball.reset_range();
  for (Variable& variable : variables_) {
    if (variable.anatomy == nullptr || variable.kind == Variable::Kind::kRotation) continue;
    variable.natural_range = {variable.anatomy->lower_rad[JointRange::kTwist],
                              variable.anatomy->upper_rad[JointRange::kTwist]};
  }
}

void Variables::widen_ranges(const Values& values) {
  for (Variable& variable : variables_) {
    if (variable.kind == Variable::Kind::kRotation) {
      balls_[variable.ball].widen_range(rotation_of(variable, values));
    } else {
      Range& range = variable.natural_range;
      range = {std::min(range.lower, values[variable.value]),
               std::max(range.upper, values[variable.value])};
    }
  }
}

void Variables::narrow_ranges() {
  reset_ranges();
  allow_motion(kUnbounded);
  confine(seed_);
  allow_motion(kUnbounded);
}

void Variables::allow_motion(double allowance_rad) {
  for (Variable& variable : variables_) {
    const double most = std::min(std::max(variable.max_move - variable.used_move, 0.0),
                                 allowance_rad * variable.per_rad);
    if (variable.kind == Variable::Kind::kRotation) {
      balls_[variable.ball].set_seed(rotation_of(variable, seed_), most);
    } else {
      const double seed = seed_[variable.value];
      variable.range = {
          std::max({variable.limits.lower, variable.natural_range.lower, seed - most}),
          std::min({variable.limits.upper, variable.natural_range.upper, seed + most})};
    }
  }
}

double Variables::distance_between(const Variable& variable, const Values& a, const Values& b) {
  return std::abs(gap_between(variable, a, b));
}

void Variables::step_toward(const Values& values, const Values& other,
                            std::span<double> step) const {
  for (const Variable& variable : variables_) step_toward(variable, values, other, step);
}

void Variables::step_toward(const Variable& variable, const Values& values, const Values& other,
                            std::span<double> step) const {
  if (variable.kind != Variable::Kind::kRotation) {
    step[variable.column] = gap_between(variable, other, values) / variable.unit;
    return;
  }
  const Eigen::Vector3d turn_rad =
      rotation_vector(rotation_of(variable, values).conjugate() * rotation_of(variable, other));
  Eigen::Vector3d::Map(&step[variable.column]) =
      ball(variable).axes().transpose() * turn_rad / variable.unit;
}

void Variables::centre_on(const Values& values, std::span<double> lower, std::span<double> upper) {
  for (const Variable& variable : variables_) {
    const double per_unit = 1 / variable.unit;
    if (variable.kind != Variable::Kind::kRotation) {
      lower[variable.column] = (variable.range.lower - values[variable.value]) * per_unit;
      upper[variable.column] = (variable.range.upper - values[variable.value]) * per_unit;
      continue;
    }
    Eigen::Vector3d lower_rad;
    Eigen::Vector3d upper_rad;
    balls_[variable.ball].centre_on(rotation_of(variable, values), lower_rad, upper_rad);
    Eigen::Vector3d::Map(&lower[variable.column]) = lower_rad * per_unit;
    Eigen::Vector3d::Map(&upper[variable.column]) = upper_rad * per_unit;
  }
}

void Variables::advance(const Values& from, std::span<const double> step, Values& to) const {
  to.resize(width_);
  for (const Variable& variable : variables_) {
    if (variable.kind == Variable::Kind::kRotation) {
      const Eigen::Vector3d step_rad = variable.unit * Eigen::Vector3d(&step[variable.column]);
      set_rotation(variable, ball(variable).advance(step_rad), to);
    } else {
      to[variable.value] = std::clamp(from[variable.value] + variable.unit * step[variable.column],
                                      variable.range.lower, variable.range.upper);
    }
  }
}

double Variables::largest_motion(std::span<const double> step, double slide_per_rad) const {
  double longest = 0;
  for (const Variable& variable : variables_) {
    const double size = variable.kind == Variable::Kind::kRotation
                            ? Eigen::Vector3d(&step[variable.column]).norm()
                            : std::abs(step[variable.column]);
    const bool slides = variable.kind == Variable::Kind::kDistance;
    longest = std::max(longest, slides ? size / slide_per_rad : size * variable.unit);
  }
  return longest;
}

void Variables::draw(const Variable& variable, Sampler& sampler, Values& values) const {
  if (variable.kind == Variable::Kind::kRotation) {
    set_rotation(variable, ball(variable).draw(sampler), values);
    return;
  }
  Range window = variable.range;
  const double width = variable.kind == Variable::Kind::kAngle ? kWholeTurnRad : variable.unit;
  if (!std::isfinite(window.upper - window.lower) ||
      (variable.periodic && window.upper - window.lower > width)) {
    window.lower =
        std::max(window.lower, std::min(seed_[variable.value] - width / 2, window.upper - width));
    window.upper = std::min(window.upper, window.lower + width);
  }
  values[variable.value] = std::min(sampler.between(window.lower, window.upper), window.upper);
}

void Variables::reset(const Variable& variable, Values& values) const {
  std::copy_n(&seed_[variable.value], variable.width(), &values[variable.value]);
}

Eigen::Vector3d Variables::angles_of(const Variable& variable, const Values& values) {
  if (variable.kind != Variable::Kind::kRotation) return {0, 0, values[variable.value]};
  return variable.anatomy->angles_of(rotation_of(variable, values));
}

void Variables::set_angles(const Variable& variable, const Eigen::Vector3d& angles_rad,
                           Values& values) const {
  if (variable.kind == Variable::Kind::kRotation) {
    set_rotation(variable, ball(variable).nearest(variable.anatomy->rotation_at(angles_rad)),
                 values);
  } else {
    values[variable.value] =
        std::clamp(angles_rad[JointRange::kTwist], variable.range.lower, variable.range.upper);
  }
}

void Variables::turn_toward_seed(Values& values) const {
  for (const Variable& variable : variables_) {
    double& value = values[variable.value];
    if (!variable.periodic || std::abs(value - seed_[variable.value]) <= std::numbers::pi) continue;
    const double turns = std::clamp(std::round((seed_[variable.value] - value) / kWholeTurnRad),
                                    std::ceil((variable.range.lower - value) / kWholeTurnRad),
                                    std::floor((variable.range.upper - value) / kWholeTurnRad));
    value = std::clamp(value + turns * kWholeTurnRad, variable.range.lower, variable.range.upper);
  }
}

double Variables::squared_distance(const Values& a, const Values& b) const {
  double sum = 0;
  for (const Variable& variable : variables_) {
    const double gap = gap_between(variable, a, b) / variable.unit;
    sum += gap * gap;
  }
  return sum;
}

bool Variables::distinct(const Values& a, const Values& b) const {
  return std::ranges::any_of(variables_, [&](const Variable& variable) {
    double gap = gap_between(variable, a, b);
    if (variable.periodic) gap = std::remainder(gap, kWholeTurnRad);
    if (variable.kind == Variable::Kind::kDistance) gap /= variable.unit;
    return std::abs(gap) > kSameSolution;
  });
}

double Variables::posture_cost(const Values& values) const {
  double sum = 0;
  for (const Variable& variable : variables_) {
    if (!variable.preferred) continue;
    const double gap = gap_between(variable, values, posture_) / variable.unit;
    sum += gap * gap;
  }
  return sum;
}

void Variables::posture_pull(const Values& values, std::span<double> pull) const {
  std::ranges::fill(pull, 0.0);
  for (const Variable& variable : variables_) {
    if (variable.preferred) step_toward(variable, values, posture_, pull);
  }
}

}  // namespace rigcast::ik
