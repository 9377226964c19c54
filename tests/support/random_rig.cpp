#include "tests/support/random_rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/model/rotation.h"

namespace rigcast::test {
namespace {

constexpr double kPi = std::numbers::pi;

bool chance(Random& random, double probability) { return uniform(random, 0, 1) < probability; }

int pick(Random& random, std::size_t count) { return static_cast<int>(random() % count); }

Range random_range(Random& random, double reach) {
  return {-reach * uniform(random, 0.3, 1), reach * uniform(random, 0.3, 1)};
}

Eigen::Affine3d random_transform(Random& random, const RandomRigOptions& options) {
  Trs trs{.rotation = random_rotation(random)};
  trs.translation = random_direction(random);
  trs.translation *= options.length * uniform(random, 0.5, 1.5);
  if (!options.affine) return compose(trs);
  for (double& factor : trs.scale) factor = uniform(random, 0.7, 1.4);
  if (chance(random, 0.3)) trs.scale.y() *= -1;
  // A turn after the scale shears.
  return compose(trs) * random_rotation(random);
}

Joint random_joint(Random& random, const RandomRigOptions& options) {
  Joint joint{.kind = options.kinds[pick(random, options.kinds.size())]};
  joint.axis = random_direction(random);
  for (int i = 0; i < limit_count(joint.kind); ++i) {
    const bool slides =
        joint.kind == JointKind::kPrismatic || (joint.kind == JointKind::kPlanar && i < 2);
    joint.limits.at(i) = random_range(random, slides ? options.length : 2.8);
  }
  if (joint.kind == JointKind::kBall || joint.kind == JointKind::kCharacter) {
    joint.rotation_limits = {random_direction(random), uniform(random, 0.6, 2),
                             random_range(random, 2)};
  }
  if (joint.kind == JointKind::kCharacter) {
    joint.rest = neutral_values(joint.kind);
    Eigen::Vector3d::Map(joint.rest.data()) = 0.2 * options.length * random_direction(random);
    Eigen::Vector4d::Map(&joint.rest[3]) = random_rotation(random).coeffs();
    if (options.affine) joint.rest[8] = uniform(random, 0.7, 1.4);
  }
  return joint;
}

double draw(Random& random, const Range& range, double reach) {
  return uniform(random,
                 std::isfinite(range.lower) ? range.lower : std::min(range.upper, 0.0) - reach,
                 std::isfinite(range.upper) ? range.upper : std::max(range.lower, 0.0) + reach);
}

Eigen::Quaterniond random_turn_within(Random& random, const RotationLimits& limits) {
  const Eigen::Vector3d across = limits.twist_axis.cross(random_direction(random)).normalized();
  const SwingTwist turn{across * uniform(random, 0, limits.swing_rad),
                        draw(random, limits.twist_rad, kPi)};
  return join_swing_twist(turn, limits.twist_axis);
}

}  // namespace

double uniform(Random& random, double lower, double upper) {
  return std::uniform_real_distribution<double>(lower, upper)(random);
}

Eigen::Vector3d random_direction(Random& random) {
  return random_rotation(random) * Eigen::Vector3d::UnitX();
}

Eigen::Quaterniond random_rotation(Random& random) {
  std::normal_distribution<double> normal;
  Eigen::Quaterniond rotation;
  for (double& entry : rotation.coeffs()) entry = normal(random);
  return rotation.normalized();
}

Rig random_rig(Random& random, const RandomRigOptions& options) {
  Rig rig;
  std::vector<Node>& nodes = rig.graph.nodes;
  for (int i = 0; i < options.nodes; ++i) {
    Node node{.name = fmt::format("n{}", i),
              .parent_from_joint = random_transform(random, options),
              .joint = random_joint(random, options),
              .mass_kg = uniform(random, 0.5, 2),
              .center_of_mass = 0.3 * options.length * random_direction(random)};
    node.joint->name = fmt::format("j{}", i);
    if (i > 0) {
      node.parent = nodes[chance(random, options.branching) ? pick(random, i) : i - 1].name;
      // Only like follows like, so that couplings do not depend on the unit of length.
      const Joint& leader = *nodes[pick(random, i)].joint;
      if (is_scalar(leader.kind) && is_scalar(node.joint->kind) && chance(random, options.mimics)) {
        const double unit = leader.kind == JointKind::kPrismatic ? options.length : 1;
        node.joint->kind = leader.kind;
        node.joint->mimic = {leader.name, uniform(random, -1.5, 1.5),
                             unit * uniform(random, 0, 0.3)};
      }
    }
    nodes.push_back(std::move(node));
  }
  return rig;
}

Pose random_pose(Random& random, const Skeleton& skeleton) {
  Pose pose = skeleton.rest_pose;
  for (const SkeletonJoint& joint : skeleton.joints) {
    double* values = pose.data() + joint.offset;
    const Slice rotation = channel_slice(joint, Channel::kRotation);
    if (rotation.width == 0) {
      for (int i = 0; i < joint.width; ++i) values[i] = draw(random, joint.limits.at(i), kPi);
      continue;
    }
    for (int i = 0; i < joint.dofs - 3; ++i)
      values[i] += skeleton.size * uniform(random, -0.2, 0.2);
    const Eigen::Quaterniond rest(&joint.rest[rotation.offset]);
    Eigen::Vector4d::Map(values + rotation.offset) =
        (rest * random_turn_within(random, joint.rotation_limits)).normalized().coeffs();
  }
  return pose;
}

}  // namespace rigcast::test
