#include "ik/mechanism.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "kinematics/joint_motion.h"

namespace rigcast::ik {
namespace {

// Files hold scales in single precision. Skew below this only blurs a Jacobian, never a residual.
constexpr double kNegligibleSkew = 1e-5;

// The product of two affine transforms by whole columns of four, which vectorises.
Eigen::Affine3d chain(const Eigen::Affine3d& a_from_b, const Eigen::Affine3d& b_from_c) {
  const Eigen::Matrix4d& a = a_from_b.matrix();
  const Eigen::Matrix4d& b = b_from_c.matrix();
  Eigen::Affine3d a_from_c;
  for (int i = 0; i < 4; ++i) {
    a_from_c.matrix().col(i) = a.col(0) * b(0, i) + a.col(1) * b(1, i) + a.col(2) * b(2, i);
  }
  a_from_c.matrix().col(3) += a.col(3);
  return a_from_c;
}

// A rotation that takes z to `unit_axis`.
Eigen::Affine3d z_onto(const Eigen::Vector3d& unit_axis) {
  const Eigen::Vector3d x = unit_axis.unitOrthogonal();
  Eigen::Affine3d turn = Eigen::Affine3d::Identity();
  turn.linear() << x, unit_axis.cross(x), unit_axis;
  return turn;
}

}  // namespace

void Mechanism::build(const Skeleton& skeleton, const Selection& selection,
                      std::span<const double> pose, Variables& variables) {
  selection_ = &selection;
  links_.assign(1, Link());
  anchors_.clear();
  for (const int index : selection.nodes()) {
    const SkeletonNode& node = skeleton.nodes[index];
    const Anchor& parent = anchor(node.parent);
    Anchor here{chain(parent.link_from_node, skeleton.parent_from_joint[index]), parent.link};
    if (node.joint >= 0) {
      const SkeletonJoint& joint = skeleton.joints[node.joint];
      const int slot = selection.joint_slot(independent_joint(skeleton, node.joint));
      if (slot >= 0) {
        add_joint(joint, variables.first_of(slot), pose, variables, here);
      } else if (joint.kind != JointKind::kFixed) {
        here.link_from_node = chain(here.link_from_node, joint_motion(joint, pose));
      }
    }
    anchors_.push_back(here);
  }
  world_from_link_.resize(links_.size(), Eigen::Affine3d::Identity());
  list_motions(variables);
}

void Mechanism::add_joint(const SkeletonJoint& joint, int variable, std::span<const double> pose,
                          Variables& variables, Anchor& anchor) {
  if (is_scalar(joint.kind)) {
    const bool slides = joint.kind == JointKind::kPrismatic;
    add_axis(slides ? Link::Kind::kSlide : Link::Kind::kTurn, joint.axis, variable, anchor);
    links_.back().follows = joint.leader >= 0;
    links_.back().multiplier = joint.leader_scale;
    links_.back().shift = joint.leader_shift;
    if (slides || joint.leader_scale != std::trunc(joint.leader_scale)) {
      variables[variable].periodic = false;
    }
  } else if (joint.kind == JointKind::kUniversal) {
    add_axis(Link::Kind::kTurn, joint.axis, variable, anchor);
    add_axis(Link::Kind::kTurn, joint.second_axis, variable + 1, anchor);
  } else if (joint.kind == JointKind::kPlanar) {
    add_axis(Link::Kind::kSlide, joint.second_axis, variable, anchor);
    add_axis(Link::Kind::kSlide, joint.axis.cross(joint.second_axis), variable + 1, anchor);
    add_axis(Link::Kind::kTurn, joint.axis, variable + 2, anchor);
  } else {
    const double* numbers = &pose[joint.offset];
    if (joint.dofs > 3) {
      for (int i = 0; i < 3; ++i) {
        add_axis(Link::Kind::kSlide, Eigen::Vector3d::Unit(i), variable++, anchor);
      }
    } else if (joint.kind == JointKind::kCharacter) {
      anchor.link_from_node.translate(Eigen::Vector3d(numbers));
    }
    add_link(Link::Kind::kBall, variable, anchor);
    if (joint.kind == JointKind::kCharacter) {
      anchor.link_from_node.scale(
          Eigen::Vector3d(numbers + channel_slice(joint, Channel::kScale).offset));
    }
  }
}

void Mechanism::add_axis(Link::Kind kind, const Eigen::Vector3d& axis, int variable,
                         Anchor& anchor) {
  if (axis == Eigen::Vector3d::UnitZ()) {
    add_link(kind, variable, anchor);
    return;
  }
  const Eigen::Affine3d node_from_link = z_onto(axis);
  anchor.link_from_node = chain(anchor.link_from_node, node_from_link);
  add_link(kind, variable, anchor);
  anchor.link_from_node.linear() = node_from_link.linear().transpose();
}

void Mechanism::add_link(Link::Kind kind, int variable, Anchor& anchor) {
  const Link& parent = links_[anchor.link];
  Link link{.parent_from_base = anchor.link_from_node,
            .kind = kind,
            .parent = anchor.link,
            .variable = variable};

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
  } else if (kind != Link::Kind::kSlide) {
    link.limb_length = 0;
  }
  anchor = {.link = static_cast<int>(links_.size())};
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
                          link.last_motion, link.skewed && !slides, slides});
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
    world_from_link_[index] = chain(world_from_link_[link.parent], link.parent_from_base);
    Eigen::Matrix4d& frame = world_from_link_[index].matrix();
    if (link.kind == Link::Kind::kTurn) {
      const double cosine = std::cos(motion);
      const double sine = std::sin(motion);
      const Eigen::Vector4d x = frame.col(0);
      frame.col(0) = cosine * x + sine * frame.col(1);
      frame.col(1) = cosine * frame.col(1) - sine * x;
    } else if (link.kind == Link::Kind::kSlide) {
      frame.col(3) += motion * frame.col(2);
    } else {
      frame.leftCols<3>() *= Eigen::Quaterniond(numbers).toRotationMatrix();
    }
  }
}

Eigen::Affine3d Mechanism::world_from_node(const Anchor& anchor) const {
  return chain(world_from_link_[anchor.link], anchor.link_from_node);
}

void Mechanism::find_motions(const Variables& variables) {
  for (int index = 1; index < std::ssize(links_); ++index) {
    const Link& link = links_[index];
    const Variable& variable = variables.all()[link.variable];
    const double rate = link.multiplier * variable.unit;
    const Eigen::Affine3d& frame = world_from_link_[index];
    Motion& motion = motions_[link.last_motion];
    if (link.kind == Link::Kind::kSlide) {
      motion.linear = rate * frame.linear().col(2);
    } else if (link.kind == Link::Kind::kBall) {
      for (int i = 0; i < 3; ++i) {
        set_turn(index, link.last_motion - 2 + i, rate * variables.ball(variable).axes().col(i));
      }
    } else if (link.skewed) {
      set_turn(index, link.last_motion, rate * Eigen::Vector3d::UnitZ());
    } else {
      motion.angular = rate / link.scale * frame.linear().col(2);
      motion.linear = frame.translation().cross(motion.angular);
    }
  }
}

// A turn about a in a frame with the linear part A has the gradient A [a] A^-1. If A keeps angles
// that is [A a / scale], where the sign of the scale accounts for a mirror.
void Mechanism::set_turn(int link, int motion, const Eigen::Vector3d& axis_in_link) {
  const Eigen::Affine3d& frame = world_from_link_[link];
  Motion& out = motions_[motion];
  if (!out.skewed) {
    out.angular = frame.linear() * axis_in_link / links_[link].scale;
    out.linear = frame.translation().cross(out.angular);
    return;
  }
  const Eigen::Matrix3d linear = frame.linear();
  Eigen::Matrix3d inverse = linear.inverse();
  if (!(std::abs(linear.determinant()) > 1e-12 * linear.colwise().norm().prod())) {
    // A flat frame has no inverse. This one is right for motion within its plane.
    const double ridge = 1e-8 * linear.squaredNorm() + 1e-60;
    inverse = (linear.transpose() * linear + ridge * Eigen::Matrix3d::Identity())
                  .llt()
                  .solve(linear.transpose());
  }
  skewed_gradients_[motion] = linear * crossing(axis_in_link) * inverse;
  out.linear = -skewed_gradients_[motion] * frame.translation();
}

Eigen::Matrix3d Mechanism::gradient(int motion) const {
  return motions_[motion].skewed ? skewed_gradients_[motion] : crossing(motions_[motion].angular);
}

}  // namespace rigcast::ik
