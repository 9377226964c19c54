#include "common/ik/mechanism/mechanism.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "common/model/cross_matrix.h"

namespace rigcast::ik {
namespace {

// Files hold scales in single precision. Skew below this only blurs a Jacobian, never a residual.
constexpr double kNegligibleSkew = 1e-5;

// The product of two affine transforms by whole columns of four, which vectorises.
Eigen::Affine3d chain(const double* a_from_b, const Eigen::Affine3d& b_from_c) {
  const Eigen::Map<const Eigen::Matrix4d> a(a_from_b);
  const Eigen::Matrix4d& b = b_from_c.matrix();
  Eigen::Affine3d a_from_c;
  for (int i = 0; i < 4; ++i) {
    a_from_c.matrix().col(i) = a.col(0) * b(0, i) + a.col(1) * b(1, i) + a.col(2) * b(2, i);
  }
  a_from_c.matrix().col(3) += a.col(3);
  return a_from_c;
}

auto top_rows(const PlainFrame& frame) {
  return Eigen::Map<const Eigen::Matrix<double, 3, 4>, 0, Eigen::OuterStride<4>>(frame.data());
}

}  // namespace

void Mechanism::build(const Skeleton& skeleton, const Selection& selection,
                      std::span<const double> pose, Variables& variables) {
  selection_ = &selection;
  links_.assign(1, Link());
  anchors_.clear();
  linkage_.clear();
  for (const int index : selection.nodes()) {
    const SkeletonNode& node = skeleton.nodes[index];
    const int slot =
        node.joint < 0 ? -1 : selection.joint_slot(independent_joint(skeleton, node.joint));
    anchors_.push_back(
        linkage_.add_node(skeleton, pose, index, anchor(node.parent),
                          slot < 0 ? Linkage::Moves::kNothing : Linkage::Moves::kDofs));
    for (const MovingLink& link : linkage_.links().subspan(links_.size())) {
      add_link(link, variables.first_of(slot), variables);
    }
  }
  list_motions(variables);

  world_from_link_.resize(links_.size());
  Eigen::Matrix4d::Map(world_from_link_.front().data()).setIdentity();
  angles_rad_.assign(links_.size() / simd::kMaxLanes + 1, {});
  placements_.resize(links_.size());
  for (std::size_t index = 0; index < links_.size(); ++index) {
    Placement& placement = placements_[index];
    Eigen::Matrix4d::Map(placement.parent_from_link.data()) =
        links_[index].parent_from_base.matrix();
    placement.parent = links_[index].parent;
  }
}

void Mechanism::add_link(const MovingLink& source, int first_variable, Variables& variables) {
  const Link& parent = links_[source.parent];
  Link link{source, first_variable};
  while (variables[link.variable].pose_offset != link.pose_offset) ++link.variable;
  if (link.kind == Link::Kind::kSlide || link.multiplier != std::trunc(link.multiplier)) {
    variables[link.variable].periodic = false;
  }

  const Eigen::Matrix3d linear = link.parent_from_base.linear();
  const double volume = linear.determinant();
  const double scale = std::abs(volume - 1) < 1e-9 ? 1 : std::cbrt(volume);
  const Eigen::Matrix3d skew =
      linear.transpose() * linear - scale * scale * Eigen::Matrix3d::Identity();
  link.scale = parent.scale * scale;
  link.skewed = parent.skewed || !(skew.cwiseAbs().maxCoeff() < kNegligibleSkew * scale * scale);

  if (parent.limb_length >= 0) {
    link.limb_length =
        parent.limb_length + std::abs(parent.scale) * link.parent_from_base.translation().norm();
  } else if (link.kind != Link::Kind::kSlide) {
    link.limb_length = 0;
  }
  links_.push_back(link);
}

void Mechanism::list_motions(const Variables& variables) {
  motions_.clear();
  for (Link& link : std::span(links_).subspan(1)) {
    const Variable& variable = variables.all()[link.variable];
    const bool slides = link.kind == Link::Kind::kSlide;
    link.last_motion = links_[link.parent].last_motion;
    for (int i = 0; i < variable.columns(); ++i) {
      motions_.push_back({Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero(), variable.column + i,
                          link.last_motion, link.skewed && !slides});
      link.last_motion = static_cast<int>(motions_.size()) - 1;
    }
  }
  skewed_gradients_.resize(motions_.size());
}

double Mechanism::limb_length(int node, const Eigen::Vector3d& point_in_node) const {
  const Anchor& end = anchor(node);
  const Link& link = links_[end.link];
  if (link.limb_length < 0) return 0;
  return link.limb_length + std::abs(link.scale) * (end.link_from_node * point_in_node).norm();
}

void Mechanism::place(const Variables& variables, const Values& values) {
  for (std::size_t index = 1; index < links_.size(); ++index) {
    const Link& link = links_[index];
    const double* numbers = &values[variables.all()[link.variable].value];
    const double motion = link.multiplier * numbers[0] + link.shift;
    const Eigen::Matrix4d& base = link.parent_from_base.matrix();
    auto local = Eigen::Matrix4d::Map(placements_[index].parent_from_link.data());
    if (link.kind == Link::Kind::kTurn) {
      angles_rad_[index / simd::kMaxLanes].lane[index % simd::kMaxLanes] = motion;
    } else if (link.kind == Link::Kind::kSlide) {
      local.col(3) = base.col(3) + motion * base.col(2);
    } else {
      local.leftCols<3>() = base.leftCols<3>() * Eigen::Quaterniond(numbers).toRotationMatrix();
    }
  }
  choose_kernels().place(placements_, angles_rad_, world_from_link_);
}

Eigen::Affine3d Mechanism::world_from_node(const Anchor& anchor) const {
  return chain(world_from_link_[anchor.link].data(), anchor.link_from_node);
}

void Mechanism::find_motions(const Variables& variables) {
  for (int index = 1; index < std::ssize(links_); ++index) {
    const Link& link = links_[index];
    const Variable& variable = variables.all()[link.variable];
    const double rate = link.multiplier * variable.unit;
    const auto frame = top_rows(world_from_link_[index]);
    Motion& motion = motions_[link.last_motion];
    if (link.kind == Link::Kind::kSlide) {
      motion.linear = rate * frame.col(2);
    } else if (link.kind == Link::Kind::kBall) {
      for (int i = 0; i < 3; ++i) {
        set_turn(index, link.last_motion - 2 + i, rate * variables.ball(variable).axes().col(i));
      }
    } else if (link.skewed) {
      set_turn(index, link.last_motion, rate * Eigen::Vector3d::UnitZ());
    } else {
      motion.angular = rate / link.scale * frame.col(2);
      motion.linear = frame.col(3).cross(motion.angular);
    }
  }
}

// A turn about a in a frame with the linear part A has the gradient A [a] A^-1. If A keeps angles
// that is [A a / scale], where the sign of the scale accounts for a mirror.
void Mechanism::set_turn(int link, int motion, const Eigen::Vector3d& axis_in_link) {
  const auto frame = top_rows(world_from_link_[link]);
  Motion& out = motions_[motion];
  if (!out.skewed) {
    out.angular = frame.leftCols<3>() * axis_in_link / links_[link].scale;
    out.linear = frame.col(3).cross(out.angular);
    return;
  }
  const Eigen::Matrix3d linear = frame.leftCols<3>();
  Eigen::Matrix3d inverse = linear.inverse();
  if (!(std::abs(linear.determinant()) > 1e-12 * linear.colwise().norm().prod())) {
    // A flat frame has no inverse. This one is right for motion within its plane.
    const double ridge = 1e-8 * linear.squaredNorm() + 1e-60;
    inverse = (linear.transpose() * linear + ridge * Eigen::Matrix3d::Identity())
                  .llt()
                  .solve(linear.transpose());
  }
  skewed_gradients_[motion] = linear * cross_matrix(axis_in_link) * inverse;
  out.linear = -skewed_gradients_[motion] * frame.col(3);
}

Eigen::Matrix3d Mechanism::gradient(int motion) const {
  return motions_[motion].skewed ? skewed_gradients_[motion]
                                 : cross_matrix(motions_[motion].angular);
}

}  // namespace rigcast::ik
