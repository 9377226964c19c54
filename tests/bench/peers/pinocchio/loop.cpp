#include "tests/bench/peers/pinocchio_loop.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <pinocchio/algorithm/frames.hpp>
#include <pinocchio/algorithm/jacobian.hpp>
#include <random>
#include <string>

namespace rigcast::bench {
namespace {

namespace pin = pinocchio;
using Kind = PeerModel::Joint::Kind;

pin::SE3 to_se3(const PlainTransform& transform) {
  return {Eigen::Matrix3d(transform.data()), Eigen::Vector3d(transform.data() + 9)};
}

// Pinocchio has faster joints for the coordinate axes, and its URDF parser picks them like this.
pin::JointModel to_joint_model(const PeerModel::Joint& joint) {
  const Eigen::Vector3d axis(joint.axis.data());
  if (joint.kind == Kind::kFree) return pin::JointModelFreeFlyer();
  if (joint.kind == Kind::kRevolute) {
    if (axis == Eigen::Vector3d::UnitX()) return pin::JointModelRX();
    if (axis == Eigen::Vector3d::UnitY()) return pin::JointModelRY();
    if (axis == Eigen::Vector3d::UnitZ()) return pin::JointModelRZ();
    return pin::JointModelRevoluteUnaligned(axis);
  }
  if (axis == Eigen::Vector3d::UnitX()) return pin::JointModelPX();
  if (axis == Eigen::Vector3d::UnitY()) return pin::JointModelPY();
  if (axis == Eigen::Vector3d::UnitZ()) return pin::JointModelPZ();
  return pin::JointModelPrismaticUnaligned(axis);
}

pin::Model to_model(const PeerModel& source) {
  pin::Model model;
  for (const PeerModel::Joint& joint : source.joints) {
    model.addJoint(joint.parent + 1, to_joint_model(joint), to_se3(joint.parent_from_joint),
                   std::to_string(model.njoints));
  }
  for (const PeerModel::Frame& frame : source.frames) {
    model.addFrame(pin::Frame(std::to_string(model.nframes), frame.joint + 1,
                              to_se3(frame.joint_from_frame), pin::BODY));
  }
  return model;
}

constexpr double kTurnRad = 2 * std::numbers::pi;

bool turns_fully(const PeerModel::Joint& joint) {
  return joint.kind == Kind::kRevolute && joint.upper - joint.lower >= kTurnRad;
}

// A hinge that has passed one limit may be within the other, a whole turn back.
double nearest_allowed(const PeerModel::Joint& joint, double value) {
  const double clamped = std::clamp(value, joint.lower, joint.upper);
  if (clamped == value || joint.kind != Kind::kRevolute) return clamped;
  const double back = value - std::copysign(kTurnRad, value - clamped);
  return joint.lower <= back && back <= joint.upper ? back : clamped;
}

template <int kRows, int kDofs>
class Loop final : public PinocchioLoop {
 public:
  Loop(const PeerModel& source, const LoopSettings& settings)
      : source_(source),
        settings_(settings),
        model_(to_model(source)),
        data_(model_),
        floats_(source.joints.front().kind == Kind::kFree),
        goals_(static_cast<int>(source.frames.size())),
        world_from_target_(goals_) {
    q_.setZero(model_.nq);
    jacobian_.setZero(6 * goals_, model_.nv);
    error_.setZero(6 * goals_);
  }

  int solve(std::span<const double> targets, double tolerance, std::span<double> values) override {
    for (int goal = 0; goal < goals_; ++goal) {
      world_from_target_[goal] =
          pin::SE3(Eigen::Quaterniond(&targets[7 * goal + 3]), Eigen::Vector3d(&targets[7 * goal]));
      // An arm's target is carried back to its last joint once, which spares each iteration that.
      if (kIsArm) world_from_target_[goal] = world_from_target_[goal] * tip().inverse();
    }
    std::ranges::copy(values, q_.data());
    std::minstd_rand random;
    double best_cost = std::numeric_limits<double>::infinity();
    int stalls = 0;
    int iterations = 0;
    for (; iterations < settings_.max_iterations; ++iterations) {
      evaluate();
      if (within(tolerance)) break;
      for (int row = 0; row < error_.size(); row += 6) {
        error_.template segment<3>(row) *= settings_.radians_per_metre;
      }
      const double cost = error_.squaredNorm();
      stalls += cost < settings_.stall_ratio * best_cost ? 0 : 1;
      best_cost = std::min(best_cost, cost);
      if (stalls < settings_.stalls_before_restart) {
        step(settings_.damping * cost + 1e-12);
      } else {
        restart(values, random);
        best_cost = std::numeric_limits<double>::infinity();
        stalls = 0;
      }
    }
    std::copy_n(q_.data(), values.size(), values.data());
    return iterations;
  }

  std::array<double, 3> place_frames(std::span<const double> values) override {
    pin::framesForwardKinematics(model_, data_,
                                 Eigen::Map<const Eigen::VectorXd>(values.data(), model_.nq));
    const Eigen::Vector3d& position = data_.oMf.back().translation();
    return {position.x(), position.y(), position.z()};
  }

 private:
  static constexpr bool kIsArm = kRows == 6;
  using Normal = Eigen::Matrix<double, kRows, kRows>;
  using Change = Eigen::Matrix<double, kDofs, 1>;

  [[nodiscard]] const pin::SE3& tip() const { return model_.frames.back().placement; }

  void evaluate() {
    if constexpr (kIsArm) {
      // One pass gives the Jacobian in the last joint's frame, and leaves that frame in iMf[0].
      pin::computeJointJacobian(model_, data_, q_, kDofs, jacobian_);
      const pin::SE3 target = data_.iMf[0].actInv(world_from_target_[0]);
      error_ << target.translation(), pin::log3(target.rotation());
      jacobian_.template topRows<3>() *= settings_.radians_per_metre;
    } else {
      pin::computeJointJacobians(model_, data_, q_);
      for (int goal = 0; goal < goals_; ++goal) evaluate_in_world(goal);
    }
  }

  void evaluate_in_world(int goal) {
    const pin::Frame& frame = model_.frames[goal + 1];
    const pin::SE3 tip = data_.oMi[frame.parentJoint] * frame.placement;
    const pin::SE3& target = world_from_target_[goal];
    error_.template segment<6>(6 * goal) << target.translation() - tip.translation(),
        pin::log3(Eigen::Matrix3d(target.rotation() * tip.rotation().transpose()));
    for (pin::JointIndex joint = frame.parentJoint; joint > 0; joint = model_.parents[joint]) {
      for (int k = 0; k < model_.nvs[joint]; ++k) {
        set_column(goal, model_.idx_vs[joint] + k, data_.J, tip.translation());
      }
    }
  }

  void set_column(int goal, int dof, const pin::Data::Matrix6x& twists,
                  const Eigen::Vector3d& tip) {
    const Eigen::Vector3d angular = twists.col(dof).template tail<3>();
    jacobian_.template block<3, 1>(6 * goal, dof) =
        settings_.radians_per_metre * (twists.col(dof).template head<3>() + angular.cross(tip));
    jacobian_.template block<3, 1>(6 * goal + 3, dof) = angular;
  }

  [[nodiscard]] bool within(double tolerance) const {
    for (int row = 0; row < error_.size(); row += 3) {
      if (!(error_.template segment<3>(row).squaredNorm() <= tolerance * tolerance)) return false;
    }
    if (!kIsArm) return true;
    const Eigen::Vector3d at_tip =
        error_.template head<3>() + error_.template tail<3>().cross(tip().translation());
    return at_tip.norm() <= 0.9999 * tolerance;
  }

  // Visits each joint of one number: its description, its value and its column.
  template <class Visit>
  void for_each_scalar(Visit visit) {
    for (int joint = floats_ ? 1 : 0; joint + 1 < model_.njoints; ++joint) {
      visit(source_.joints[joint], q_[model_.idx_qs[joint + 1]], model_.idx_vs[joint + 1]);
    }
  }

  [[nodiscard]] Change damped_step(double damping) const {
    Normal normal;
    if constexpr (kIsArm) {
      normal = jacobian_.lazyProduct(jacobian_.transpose());
    } else {
      normal.noalias() = jacobian_ * jacobian_.transpose();
    }
    normal.diagonal().array() += damping;
    return jacobian_.transpose() * normal.llt().solve(error_);
  }

  void step(double damping) {
    // Locking by the slope takes about as few iterations as locking by the step, and one solve
    // less.
    for_each_scalar([&](const PeerModel::Joint& joint, double value, int dof) {
      if ((value > joint.lower && value < joint.upper) || turns_fully(joint)) return;
      const bool pushed_up = jacobian_.col(dof).dot(error_) > 0;
      if (pushed_up == (value >= joint.upper)) jacobian_.col(dof).setZero();
    });
    const Change change = damped_step(damping);
    for_each_scalar([&](const PeerModel::Joint& joint, double& value, int dof) {
      value = nearest_allowed(joint, value + change[dof]);
    });
    if (floats_) {
      Eigen::Map<Eigen::Quaterniond> rotation(q_.data() + 3);
      q_.template head<3>() += rotation * change.template head<3>();
      Eigen::Quaterniond turn;
      pin::quaternion::exp3(Eigen::Vector3d(change.template segment<3>(3)), turn);
      rotation = (rotation * turn).normalized();
    }
  }

  void restart(std::span<const double> seed, std::minstd_rand& random) {
    if (floats_) std::copy_n(seed.data(), 7, q_.data());
    for_each_scalar([&](const PeerModel::Joint& joint, double& value, int /*dof*/) {
      const bool bounded = std::isfinite(joint.upper - joint.lower);
      const double share = static_cast<double>(random()) / std::minstd_rand::modulus;
      value = bounded ? std::lerp(joint.lower, joint.upper, share)
                      : std::clamp(std::numbers::pi * (2 * share - 1), joint.lower, joint.upper);
    });
  }

  PeerModel source_;
  LoopSettings settings_;
  pin::Model model_;
  pin::Data data_;
  bool floats_;
  int goals_;
  Eigen::Matrix<double, kIsArm ? kDofs : Eigen::Dynamic, 1> q_;
  std::vector<pin::SE3> world_from_target_;
  Eigen::Matrix<double, kRows, kDofs> jacobian_;
  Eigen::Matrix<double, kRows, 1> error_;
};

}  // namespace

// The sizes are fixed for the robots of the published table.
std::unique_ptr<PinocchioLoop> make_pinocchio_loop(const PeerModel& model,
                                                   const LoopSettings& settings) {
  const bool floats = model.joints.front().kind == Kind::kFree;
  const std::size_t dofs = model.joints.size() + (floats ? 5 : 0);
  const std::size_t goals = model.frames.size();
  const bool is_arm = goals == 1 && !floats;
  if (is_arm && dofs == 6) return std::make_unique<Loop<6, 6>>(model, settings);
  if (is_arm && dofs == 7) return std::make_unique<Loop<6, 7>>(model, settings);
  if (goals == 4 && dofs == 33) return std::make_unique<Loop<24, 33>>(model, settings);
  return std::make_unique<Loop<Eigen::Dynamic, Eigen::Dynamic>>(model, settings);
}

}  // namespace rigcast::bench
