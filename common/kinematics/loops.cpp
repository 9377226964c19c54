#include "common/kinematics/loops.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "common/base/error.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/jacobian.h"
#include "common/kinematics/travel.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace {

// Poses this near have Jacobians alike enough to be compared.
constexpr double kComparableTurnRad = 0.2;
constexpr double kMaxComparisons = 64;

// How the gaps of some loops change with the passive joints, whose first columns are `column_of`.
Eigen::MatrixXd passive_jacobian(const Skeleton& skeleton, std::span<const double> pose,
                                 std::span<const int> loops, const std::map<int, int>& column_of,
                                 int columns) {
  Eigen::MatrixXd all = Eigen::MatrixXd::Zero(6 * std::ssize(loops), columns);
  for (int index = 0; index < std::ssize(loops); ++index) {
    const SkeletonLoop& loop = skeleton.loops[loops[index]];
    Jacobian own = jacobian(skeleton, pose, loop.node, loop.source->node_from_joint.translation(),
                            loop.other_node);
    own.columns.topRows<3>() /= skeleton.size;
    if (!loop.source->holds_rotation) own.columns.bottomRows<3>().setZero();
    int at = 0;
    for (const int joint : own.joints) {
      const int dofs = skeleton.joints[joint].dofs;
      if (const auto column = column_of.find(joint); column != column_of.end()) {
        all.block(6 * index, column->second, 6, dofs) = own.columns.middleCols(at, dofs);
      }
      at += dofs;
    }
  }
  return all.colwise().normalized().unaryExpr([](double x) { return std::isnan(x) ? 0 : x; });
}

// The passive Jacobian's determinant changes sign there. Loops with redundant rows have none, but
// that of the product of two nearby Jacobians says the same.
bool group_changes_assembly(const Skeleton& skeleton, const LoopGroup& group,
                            std::span<const double> from, std::span<const double> to) {
  std::map<int, int> column_of;
  int columns = 0;
  double steps = 0;
  for (const int index : group.joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    const Travel travel = travel_between(joint, from, to);
    steps = std::max(steps, (travel.turn_rad + travel.slide / skeleton.size) / kComparableTurnRad);
    if (joint.passive) column_of[index] = std::exchange(columns, columns + joint.dofs);
  }
  steps = std::min(std::ceil(steps), kMaxComparisons);
  if (columns == 0 || steps == 0) return false;

  // This keeps a joint that closes nothing, such as a rod's spin, from deciding the sign.
  const Eigen::MatrixXd ridge = 1e-9 * Eigen::MatrixXd::Identity(columns, columns);
  Pose pose(from.begin(), from.end());
  Eigen::MatrixXd last = passive_jacobian(skeleton, pose, group.loops, column_of, columns);
  bool changed = false;
  for (int step = 1; step <= steps; ++step) {
    for (const int joint : group.joints)
      blend_joint(skeleton.joints[joint], from, to, step / steps, pose);
    Eigen::MatrixXd next = passive_jacobian(skeleton, pose, group.loops, column_of, columns);
    if ((last.transpose() * next + ridge).determinant() < 0) changed = !changed;
    last = std::move(next);
  }
  return changed;
}

}  // namespace

LoopGap loop_gap(const Skeleton& skeleton, std::span<const double> pose, const SkeletonLoop& loop) {
  const Loop& given = *loop.source;
  const Eigen::Affine3d other_from_node =
      world_from_node(skeleton, pose, loop.other_node).inverse() *
      world_from_node(skeleton, pose, loop.node);
  LoopGap gap{
      (other_from_node * given.node_from_joint.translation() - given.other_from_joint.translation())
          .norm()};
  if (given.holds_rotation) {
    const Eigen::Matrix3d here =
        nearest_rotation(other_from_node.linear()) * given.node_from_joint.linear();
    gap.angle_rad = Eigen::Quaterniond(here).angularDistance(
        Eigen::Quaterniond(Eigen::Matrix3d(given.other_from_joint.linear())));
  }
  return gap;
}

std::string describe_gap(const Skeleton& skeleton, std::span<const double> pose,
                         const SkeletonLoop& loop) {
  const LoopGap gap = loop_gap(skeleton, pose, loop);
  std::string text = fmt::format("its two sides stay {:.3g} apart", gap.distance);
  if (loop.source->holds_rotation) text += fmt::format(" and turned by {:.3g} rad", gap.angle_rad);
  return text;
}

bool is_closed(const Skeleton& skeleton, std::span<const double> pose, const SkeletonLoop& loop) {
  const LoopGap gap = loop_gap(skeleton, pose, loop);
  return gap.distance <= kLoopToleranceShare * skeleton.size && gap.angle_rad <= kLoopToleranceRad;
}

std::vector<int> open_loops(const Skeleton& skeleton, std::span<const double> pose) {
  std::vector<int> open;
  for (int index = 0; index < std::ssize(skeleton.loops); ++index) {
    if (!is_closed(skeleton, pose, skeleton.loops[index])) open.push_back(index);
  }
  return open;
}

void require_closed_loops(const Skeleton& skeleton, std::span<const double> pose) {
  for (const SkeletonLoop& loop : skeleton.loops) {
    if (is_closed(skeleton, pose, loop)) continue;
    fail(ErrorCode::kFailedPrecondition,
         "loop '{}' cannot close: {}; keep its joints within the range that the linkage allows",
         loop.name, describe_gap(skeleton, pose, loop));
  }
}

bool leaves_loops_to_close(const Skeleton& skeleton, std::span<const int> given_joints) {
  if (skeleton.loops.empty()) return false;
  std::vector<bool> given(skeleton.joints.size());
  for (const int joint : given_joints) given[joint] = true;
  return std::ranges::any_of(skeleton.loops, [&](const SkeletonLoop& loop) {
    const auto count = std::ranges::count_if(loop.joints, [&](int joint) { return given[joint]; });
    return count > 0 && count < std::ssize(loop.joints);
  });
}

std::vector<LoopGroup> loop_groups(const Skeleton& skeleton) {
  std::vector<LoopGroup> groups;
  for (int index = 0; index < std::ssize(skeleton.loops); ++index) {
    const std::vector<int>& own = skeleton.loops[index].joints;
    LoopGroup joined{{index}, own};
    std::erase_if(groups, [&](const LoopGroup& group) {
      if (std::ranges::find_first_of(own, group.joints) == own.end()) return false;
      joined.loops.insert(joined.loops.end(), group.loops.begin(), group.loops.end());
      joined.joints.insert(joined.joints.end(), group.joints.begin(), group.joints.end());
      return true;
    });
    std::ranges::sort(joined.joints);
    joined.joints.erase(std::unique(joined.joints.begin(), joined.joints.end()),
                        joined.joints.end());
    groups.push_back(std::move(joined));
  }
  return groups;
}

bool changes_assembly(const Skeleton& skeleton, std::span<const double> from,
                      std::span<const double> to) {
  return std::ranges::any_of(loop_groups(skeleton), [&](const LoopGroup& group) {
    return group_changes_assembly(skeleton, group, from, to);
  });
}

std::vector<int> joints_between(const Skeleton& skeleton, int node, int other_node) {
  std::vector<int> joints;
  while (node != other_node) {
    int& later = node > other_node ? node : other_node;
    if (int joint = skeleton.nodes[later].joint; joint >= 0) {
      if (skeleton.joints[joint].leader >= 0) joint = skeleton.joints[joint].leader;
      if (skeleton.joints[joint].dofs > 0) joints.push_back(joint);
    }
    later = skeleton.nodes[later].parent;
  }
  std::ranges::sort(joints);
  joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
  return joints;
}

}  // namespace rigcast
