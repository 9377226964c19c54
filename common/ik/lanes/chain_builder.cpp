#include "common/ik/lanes/chain_builder.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "common/kinematics/fk.h"
#include "common/kinematics/skeleton.h"
#include "common/model/rotation.h"

namespace rigcast::arm {
namespace {

// How many radians of error count as much as missing by the chain's whole length.
constexpr double kRadiansPerLength = 3;

bool keeps_angles(const Eigen::Matrix3d& linear) {
  const Eigen::Matrix3d metric = linear.transpose() * linear;
  const double square_scale = metric.trace() / 3;
  return (metric - square_scale * Eigen::Matrix3d::Identity()).norm() < 1e-11 * square_scale;
}

// Walks from the world to the tip. Everything since the last link gathers in one transform, whose
// scale passes through each link to the next, so that the links' own frames stay rigid.
class ChainBuilder {
 public:
  explicit ChainBuilder(Chain& chain) : chain_(chain) {}

  void add_fixed(const Eigen::Affine3d& parent_from_child) {
    link_from_here_ = link_from_here_ * parent_from_child;
  }

  bool add_link(const SkeletonJoint& joint, int variable) {
    const Eigen::Matrix3d linear = link_from_here_.linear();
    const bool slides = joint.kind == JointKind::kPrismatic;
    const double stretch = (linear * joint.axis).norm();
    if (!std::isnormal(stretch) || !(slides || keeps_angles(linear))) return false;

    const Eigen::Vector3d axis = linear * joint.axis / stretch;
    const double spin = std::atan2(axis.x(), -axis.y());
    const double twist = std::atan2(std::hypot(axis.x(), axis.y()), axis.z());
    spin_last_link(spin);
    const Eigen::Affine3d spun_from_here =
        Eigen::AngleAxisd(-spin, Eigen::Vector3d::UnitZ()) * link_from_here_;
    const Eigen::Vector3d origin = spun_from_here.translation();

    // A mirror reverses the sense of a turn.
    const double factor = slides ? stretch : std::copysign(1.0, linear.determinant());
    chain_.links.push_back({.origin = {origin.x(), origin.y(), origin.z()},
                            .cos_twist = std::cos(twist),
                            .sin_twist = std::sin(twist),
                            .scale = factor * joint.leader_scale,
                            .shift = factor * joint.leader_shift,
                            .variable = variable,
                            .slides = slides});
    link_from_here_.linear() =
        Eigen::AngleAxisd(-twist, Eigen::Vector3d::UnitX()) * spun_from_here.linear();
    link_from_here_.translation().setZero();
    return true;
  }

  void finish(const Tip& tip) {
    const Eigen::Matrix3d rotation = nearest_rotation(link_from_here_.linear());
    const Eigen::Vector3d point = link_from_here_ * Eigen::Vector3d(tip.point_in_node.data());
    for (int row = 0; row < 3; ++row) {
      chain_.last_from_tip[row] = {rotation(row, 0), rotation(row, 1), rotation(row, 2),
                                   point[row]};
    }
    std::ranges::reverse(chain_.links);
  }

 private:
  void spin_last_link(double angle) {
    if (chain_.links.empty()) {
      chain_.cos_base_spin = std::cos(angle);
      chain_.sin_base_spin = std::sin(angle);
    } else if (Link& link = chain_.links.back(); link.slides) {
      link.cos_spin = std::cos(angle);
      link.sin_spin = std::sin(angle);
    } else {
      link.shift += angle;
    }
  }

  Chain& chain_;
  Eigen::Affine3d link_from_here_ = Eigen::Affine3d::Identity();
};

// The chain's own length, not the rig's size, so that an arm in a large scene solves as it would
// alone. The first link's origin only places the chain.
double chain_length(const Chain& chain, double rig_size) {
  const Frame& tip = chain.last_from_tip;
  double length = std::hypot(tip[0][3], tip[1][3], tip[2][3]);
  for (const Link& link : chain.links) {
    if (&link != &chain.links.back()) length += Eigen::Vector3d(link.origin.data()).norm();
    if (link.slides) {
      const Variable& variable = chain.variables[link.variable];
      length += std::abs(link.scale) * std::min(variable.upper - variable.lower, rig_size) / 2;
    }
  }
  return length > 1e-9 * rig_size ? length : rig_size;
}

void set_restart_range(Variable& variable) {
  double lower = variable.lower;
  double upper = variable.upper;
  const bool bounded = std::isfinite(upper - lower);
  const double reach = std::numbers::pi * (variable.periodic ? 1 : variable.unit);
  if (!bounded || (variable.periodic && upper - lower > 2 * reach)) {
    const double middle =
        bounded ? (lower + upper) / 2 : std::clamp(0.0, lower + reach, upper - reach);
    lower = middle - reach;
    upper = middle + reach;
  }
  variable.start_lower = lower;
  variable.start_width = upper - lower;
}

// Sets units and weights. False if a variable has no link.
bool weigh(Chain& chain, const Tip& tip, double rig_size) {
  const double per_length = kRadiansPerLength / chain_length(chain, rig_size);
  chain.position_weight = tip.position ? per_length : 0;
  chain.rotation_weight = tip.rotation ? 1 : 0;

  std::vector<double> leverage(chain.variables.size(), -1);
  for (Link& link : chain.links) {
    double& most = leverage[link.variable];
    link.shares_variable = most >= 0;
    most = std::max(most, std::abs(link.scale) * (link.slides ? per_length : 1));
    if (link.slides || link.scale != std::round(link.scale)) {
      chain.variables[link.variable].periodic = false;
    }
  }
  for (std::size_t i = 0; i < leverage.size(); ++i) {
    if (leverage[i] < 0) return false;
    chain.variables[i].unit = leverage[i] > 0 ? 1 / leverage[i] : 1;
    set_restart_range(chain.variables[i]);
  }
  for (Link& link : chain.links) {
    const double gain = link.scale * chain.variables[link.variable].unit;
    link.position_gain = gain * chain.position_weight;
    link.rotation_gain = gain * chain.rotation_weight;
  }
  return true;
}

// The nodes from a root down to `node`.
std::vector<int> path_to(const Skeleton& skeleton, int node) {
  std::vector<int> path;
  for (; node >= 0; node = skeleton.nodes[node].parent) path.push_back(node);
  std::ranges::reverse(path);
  return path;
}

}  // namespace

bool ChainSource::matches(const Skeleton& skeleton, std::span<const double> pose,
                          const Tip& other_tip, std::span<const int> other_joints) const {
  return !rig.owner_before(skeleton.rig) && !skeleton.rig.owner_before(rig) && tip == other_tip &&
         std::ranges::equal(joints, other_joints) &&
         std::ranges::all_of(held, [&](const auto& one) { return pose[one.first] == one.second; });
}

bool build_chain(const Skeleton& skeleton, std::span<const double> pose, const Tip& tip,
                 std::span<const int> joints, Chain& chain, ChainSource& source) {
  source = {.rig = skeleton.rig, .tip = tip, .joints = {joints.begin(), joints.end()}};
  chain = {};
  std::unordered_map<int, int> variable_of_joint;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    if (!is_scalar(joint.kind) || joint.leader >= 0) return false;
    const Range range = joint.kind == JointKind::kContinuous ? Range() : joint.limits[0];
    variable_of_joint[index] = static_cast<int>(chain.variables.size());
    chain.variables.push_back(
        {.offset = joint.offset, .lower = range.lower, .upper = range.upper, .periodic = true});
  }

  ChainBuilder builder(chain);
  for (const int node : path_to(skeleton, tip.node)) {
    if (const int index = skeleton.nodes[node].joint; index >= 0) {
      const SkeletonJoint& joint = skeleton.joints[index];
      const bool follows = joint.leader >= 0;
      const auto moving = variable_of_joint.find(follows ? joint.leader : index);
      if (moving != variable_of_joint.end()) {
        builder.add_fixed(skeleton.parent_from_joint[node]);
        if (!builder.add_link(joint, moving->second)) return false;
        continue;
      }
      for (int i = joint.offset; i < joint.offset + (follows ? 1 : joint.width); ++i) {
        source.held.emplace_back(i, pose[i]);
      }
    }
    builder.add_fixed(parent_from_node(skeleton, pose, node));
  }
  builder.finish(tip);
  return !chain.links.empty() && weigh(chain, tip, skeleton.size);
}

}  // namespace rigcast::arm
