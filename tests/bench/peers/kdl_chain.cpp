#include "tests/bench/peers/kdl_chain.h"

#include <algorithm>
#include <cmath>
#include <kdl/chainfksolverpos_recursive.hpp>
#include <kdl/chainiksolverpos_lma.hpp>
#include <numbers>
#include <optional>
#include <random>
#include <vector>

#include "common/base/error.h"
#include "common/kinematics/joint_motion.h"

namespace rigcast::bench {
namespace {

// KDL's default of 500 would let hopeless attempts run on.
constexpr int kKdlIterations = 30;
constexpr int kKdlAttempts = 2000;

KDL::Vector to_kdl(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

KDL::Frame to_kdl_frame(const Eigen::Affine3d& transform) {
  const Eigen::Matrix3d m = transform.linear();
  if (!m.isUnitary(1e-9) || m.determinant() < 0) refuse("the benchmark needs a rig with no scale");
  return {KDL::Rotation(to_kdl(m.col(0)), to_kdl(m.col(1)), to_kdl(m.col(2))),
          to_kdl(transform.translation())};
}

KDL::Frame unpack_kdl_frame(const double* v) {
  return {KDL::Rotation::Quaternion(v[3], v[4], v[5], v[6]), KDL::Vector(v[0], v[1], v[2])};
}

// KDL ignores limits, so an angle may be whole turns away from them.
bool bring_within_limits(const SkeletonJoint& joint, double& value) {
  constexpr double kTurn = 2 * std::numbers::pi;
  if (joint.kind == JointKind::kContinuous) return true;
  const auto [lower, upper] = joint.limits[0];
  if (joint.kind == JointKind::kRevolute) {
    if (value < lower) value += kTurn * std::ceil((lower - value) / kTurn);
    if (value > upper) value -= kTurn * std::ceil((value - upper) / kTurn);
  }
  return value >= lower && value <= upper;
}

}  // namespace

struct KdlChain::Parts {
  KDL::Chain chain;
  std::vector<const SkeletonJoint*> joints;
  const SkeletonJoint* free_root = nullptr;
  KDL::Frame world_from_free_root;
  std::optional<KDL::ChainIkSolverPos_LMA> solver;
  KDL::JntArray start;
  KDL::JntArray answer;
};

KdlChain::KdlChain(const Skeleton& skeleton, int tip) : parts_(std::make_unique<Parts>()) {
  std::vector<int> path;
  for (int node = tip; node >= 0; node = skeleton.nodes[node].parent) path.push_back(node);
  std::ranges::reverse(path);
  for (const int node : path) {
    const KDL::Frame frame = to_kdl_frame(skeleton.parent_from_joint[node]);
    const int index = skeleton.nodes[node].joint;
    const SkeletonJoint* joint = index < 0 ? nullptr : &skeleton.joints[index];
    if (joint == nullptr || joint->kind == JointKind::kFixed) {
      if (frame != KDL::Frame::Identity())
        parts_->chain.addSegment(KDL::Segment(KDL::Joint(), frame));
    } else if (is_scalar(joint->kind)) {
      const auto type =
          joint->kind == JointKind::kPrismatic ? KDL::Joint::TransAxis : KDL::Joint::RotAxis;
      parts_->chain.addSegment(
          KDL::Segment(KDL::Joint(frame.p, frame.M * to_kdl(joint->axis), type), frame));
      parts_->joints.push_back(joint);
    } else if (joint->kind == JointKind::kFree && node == path.front()) {
      parts_->free_root = joint;
      parts_->world_from_free_root = frame;
    } else {
      refuse("joint '{}' is {}, which KDL cannot check", joint->name, to_string(joint->kind));
    }
  }
  parts_->solver.emplace(parts_->chain, Eigen::Matrix<double, 6, 1>::Ones(), kTolerance,
                         kKdlIterations);
  parts_->start.resize(parts_->joints.size());
  parts_->answer.resize(parts_->joints.size());
}

KdlChain::~KdlChain() = default;
KdlChain::KdlChain(KdlChain&&) noexcept = default;
KdlChain& KdlChain::operator=(KdlChain&&) noexcept = default;

Eigen::Isometry3d KdlChain::world_from_tip(std::span<const double> pose) {
  for (unsigned i = 0; i < parts_->joints.size(); ++i) {
    parts_->start(i) = scalar_value(*parts_->joints[i], pose);
  }
  KDL::Frame tip;
  KDL::ChainFkSolverPos_recursive(parts_->chain).JntToCart(parts_->start, tip);
  if (parts_->free_root != nullptr) {
    tip = parts_->world_from_free_root * unpack_kdl_frame(&pose[parts_->free_root->offset]) * tip;
  }
  Eigen::Isometry3d result = Eigen::Isometry3d::Identity();
  result.linear() = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>(tip.M.data);
  result.translation() = Eigen::Vector3d(tip.p.data);
  return result;
}

bool KdlChain::can_solve() const {
  return parts_->free_root == nullptr &&
         std::ranges::none_of(parts_->joints, [](const auto* joint) { return joint->leader >= 0; });
}

void KdlChain::solve(std::span<const double> target, std::span<double> values) {
  const KDL::Frame goal = unpack_kdl_frame(target.data());
  std::minstd_rand random;
  std::ranges::copy(values, parts_->start.data.data());
  for (int attempt = 0; attempt < kKdlAttempts; ++attempt) {
    bool solved = parts_->solver->CartToJnt(parts_->start, goal, parts_->answer) >= 0;
    for (unsigned i = 0; i < values.size(); ++i) {
      const SkeletonJoint& joint = *parts_->joints[i];
      solved = solved && bring_within_limits(joint, parts_->answer(i));
      const auto [lower, upper] = joint.limits[0];
      const double share = static_cast<double>(random()) / std::minstd_rand::modulus;
      parts_->start(i) = std::isfinite(upper - lower) ? std::lerp(lower, upper, share)
                                                      : std::numbers::pi * (2 * share - 1);
    }
    if (solved) {
      std::copy_n(parts_->answer.data.data(), values.size(), values.data());
      return;
    }
  }
}

}  // namespace rigcast::bench
