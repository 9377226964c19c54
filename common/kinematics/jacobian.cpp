#include "common/kinematics/jacobian.h"

#include <Eigen/LU>
#include <algorithm>
#include <map>

#include "common/kinematics/fk.h"
#include "common/kinematics/joint_motion.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace {

using TransformRate = Eigen::Matrix<double, 3, 4>;

// For each independent joint, the derivative of a transform by each of its degrees of freedom.
using RatesByJoint = std::map<int, std::vector<TransformRate>>;

// The nodes below the nearest common ancestor, on the way up from each of two.
std::pair<std::vector<int>, std::vector<int>> separate_paths(const Skeleton& skeleton, int a,
                                                             int b) {
  std::pair<std::vector<int>, std::vector<int>> paths;
  while (a != b) {
    int& later = a > b ? a : b;
    (a > b ? paths.first : paths.second).push_back(later);
    later = skeleton.nodes[later].parent;
  }
  return paths;
}

// common_from_node for each node of a path, and then the identity for the ancestor itself.
std::vector<Eigen::Affine3d> path_transforms(const Skeleton& skeleton, std::span<const double> pose,
                                             const std::vector<int>& path) {
  std::vector<Eigen::Affine3d> transforms(path.size() + 1, Eigen::Affine3d::Identity());
  for (std::size_t i = path.size(); i-- > 0;) {
    transforms[i] = transforms[i + 1] * parent_from_node(skeleton, pose, path[i]);
  }
  return transforms;
}

// Adds left * d(common_from_tip) * tip_from_end for each degree of freedom on the path.
void add_rates(const Skeleton& skeleton, std::span<const double> pose, const std::vector<int>& path,
               const Eigen::Matrix3d& left, const Eigen::Affine3d& tip_from_end,
               RatesByJoint& rates) {
  const std::vector<Eigen::Affine3d> common_from_node = path_transforms(skeleton, pose, path);
  Eigen::Affine3d node_from_end = tip_from_end;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const int index = skeleton.nodes[path[i]].joint;
    if (index >= 0 && skeleton.joints[index].kind != JointKind::kFixed) {
      const SkeletonJoint& joint = skeleton.joints[index];
      const int driver = joint.leader >= 0 ? joint.leader : index;
      const Eigen::Matrix3d outer =
          left * (common_from_node[i + 1] * skeleton.parent_from_joint[path[i]]).linear();
      std::vector<TransformRate>& sums = rates[driver];
      sums.resize(skeleton.joints[driver].dofs, TransformRate::Zero());
      for (int dof = 0; dof < std::ssize(sums); ++dof) {
        sums[dof] += outer * joint_motion_derivative(joint, pose, dof) * node_from_end.matrix();
      }
    }
    node_from_end = parent_from_node(skeleton, pose, path[i]) * node_from_end;
  }
}

// The angular velocity of nearest_rotation(M) as M changes. With M = R S, S symmetric, the skew
// part of R' dM is ([w] S + S [w]) / 2 = [(tr(S) I - S) w] / 2, for w in R's own frame.
class AngularVelocity {
 public:
  explicit AngularVelocity(const Eigen::Matrix3d& linear)
      : rotation_(nearest_rotation(linear)), unmirror_(linear.determinant() < 0 ? -1 : 1, 1, 1) {
    const Eigen::Matrix3d stretch = rotation_.transpose() * linear * unmirror_;
    solver_.compute(stretch.trace() * Eigen::Matrix3d::Identity() - stretch);
  }

  Eigen::Vector3d operator()(const Eigen::Matrix3d& rate) const {
    const Eigen::Matrix3d local = rotation_.transpose() * rate * unmirror_;
    const Eigen::Matrix3d skew = local - local.transpose();
    return rotation_ * solver_.solve(Eigen::Vector3d(skew(2, 1), skew(0, 2), skew(1, 0)));
  }

 private:
  Eigen::Matrix3d rotation_;
  Eigen::DiagonalMatrix<double, 3> unmirror_;
  Eigen::FullPivLU<Eigen::Matrix3d> solver_;  // Stays finite for a node that is scaled flat.
};

}  // namespace

Jacobian jacobian(const Skeleton& skeleton, std::span<const double> pose, int node,
                  const Eigen::Vector3d& point_in_node, int reference) {
  const auto [node_path, reference_path] = separate_paths(skeleton, node, reference);
  const Eigen::Affine3d reference_from_common =
      node_from_world(skeleton, reference, path_transforms(skeleton, pose, reference_path).front());
  const Eigen::Affine3d reference_from_node =
      reference_from_common * path_transforms(skeleton, pose, node_path).front();

  // d(A^-1 B) = A^-1 (dB - dA A^-1 B).
  RatesByJoint rates;
  const Eigen::Matrix3d left = reference_from_common.linear();
  add_rates(skeleton, pose, node_path, left, Eigen::Affine3d::Identity(), rates);
  add_rates(skeleton, pose, reference_path, -left, reference_from_node, rates);

  Jacobian result;
  int columns = 0;
  for (const auto& [joint, by_dof] : rates) columns += static_cast<int>(by_dof.size());
  result.columns.resize(6, columns);
  const AngularVelocity angular_velocity(reference_from_node.linear());
  int column = 0;
  for (const auto& [joint, by_dof] : rates) {
    result.joints.push_back(joint);
    for (const TransformRate& rate : by_dof) {
      result.columns.col(column).head<3>() = rate.leftCols<3>() * point_in_node + rate.col(3);
      result.columns.col(column++).tail<3>() = angular_velocity(rate.leftCols<3>());
    }
  }
  return result;
}

}  // namespace rigcast
