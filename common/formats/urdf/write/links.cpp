#include "common/formats/urdf/write/links.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "common/formats/reading/unique_names.h"
#include "common/formats/urdf/write/joint_chain.h"
#include "common/formats/urdf/write/stretch.h"

namespace rigcast::formats::urdf_export {
namespace {

Eigen::Matrix3d z_up_metres(const Rig& rig) {
  Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();
  if (rig.up_axis != UpAxis::kZ) {
    turn = Eigen::AngleAxisd(std::numbers::pi / 2,
                             up_vector(rig.up_axis).cross(Eigen::Vector3d::UnitZ()));
  }
  return (rig.metres_per_unit > 0 ? rig.metres_per_unit : 1) * turn;
}

Eigen::Matrix3d turn_about(const Eigen::Vector3d& axis, double angle_rad) {
  return Eigen::AngleAxisd(angle_rad, axis).toRotationMatrix();
}

class LinkMaker {
 public:
  explicit LinkMaker(ExportJob& job) : job_(job), skeleton_(job.skeleton) {
    for (const SkeletonNode& node : skeleton_.nodes) link_names_.reserve(node.name);
    for (const SkeletonJoint& joint : skeleton_.joints) joint_names_.reserve(joint.name);
    if (!job.options.keep_axes) tree_.root_from_world = z_up_metres(*skeleton_.rig);
    tree_.start = starting_pose(job);
    tree_.nodes.resize(skeleton_.nodes.size());
    value_scales_.resize(skeleton_.joints.size(), 1);
  }

  LinkTree make() && {
    const int root = root_node();
    links().push_back({.name = root >= 0 ? skeleton_.nodes[root].name : link_names_.take("world")});
    for (int node = 0; node < std::ssize(skeleton_.nodes); ++node) {
      job_.check();
      if (node == root) {
        tree_.nodes[node].link_from_node = RigidAndStretch(placed_root(node)).stretch;
      } else {
        add_node(node);
      }
      const NodeLink& placed = tree_.nodes[node];
      const Node& source = *skeleton_.nodes[node].source;
      links()[placed.link].mass_kg = source.mass_kg;
      links()[placed.link].center_of_mass = placed.link_from_node * source.center_of_mass;
    }
    add_mimics();
    return std::move(tree_);
  }

 private:
  std::vector<Link>& links() { return tree_.robot.links; }

  [[nodiscard]] Eigen::Affine3d placed_root(int node) const {
    return Eigen::Affine3d(tree_.root_from_world) * skeleton_.parent_from_joint[node];
  }

  // The root link has no joint and no origin. A node can be it if it stays at the world's frame,
  // and is the only root or is called "world". Otherwise it is -1.
  [[nodiscard]] int root_node() const {
    const bool has_one_root = skeleton_.nodes[0].subtree_end == std::ssize(skeleton_.nodes);
    const int index = has_one_root ? 0 : skeleton_.node_index.find("world");
    if (index < 0) return -1;
    const SkeletonNode& node = skeleton_.nodes[index];
    const bool moves = node.joint >= 0 && skeleton_.joints[node.joint].kind != JointKind::kFixed;
    const bool is_at_world = RigidAndStretch(placed_root(index)).rigid.matrix().isIdentity(1e-14);
    return node.parent < 0 && !moves && is_at_world ? index : -1;
  }

  void add_node(int index) {
    const SkeletonNode& node = skeleton_.nodes[index];
    NodeLink at = node.parent >= 0 ? tree_.nodes[node.parent]
                                   : NodeLink{.link_from_node = tree_.root_from_world};
    Eigen::Affine3d ahead = skeleton_.parent_from_joint[index];
    JointChain chain;
    if (node.joint >= 0) {
      const RigidAndStretch frame(Eigen::Affine3d(at.link_from_node) * ahead);
      chain = joint_chain(skeleton_.joints[node.joint], tree_.start, frame.stretch, job_);
    } else {
      chain.steps.push_back({{joint_names_.take(node.name + "_fixed")}});
    }
    ahead = ahead * chain.before;
    for (JointChain::Step& step : chain.steps) {
      if (chain.steps.size() > 1) step.joint.name = joint_names_.take(step.joint.name);
      const bool is_last = &step == &chain.steps.back();
      add_link(is_last ? node.name : link_names_.take(step.joint.name + "_link"), step, ahead,
               node.joint, at);
      ahead.setIdentity();
    }
    at.link_from_node *= chain.scale_after.asDiagonal();
    tree_.nodes[index] = at;
  }

  // Moves `at` on to the new link. `ahead` leads from the frame that `at` stands for to the joint.
  void add_link(std::string name, const JointChain::Step& step, const Eigen::Affine3d& ahead,
                int rig_joint, NodeLink& at) {
    const RigidAndStretch frame(Eigen::Affine3d(at.link_from_node) * ahead);
    LinkJoint joint = step.joint;
    joint.parent_from_joint = frame.rigid;
    at.root_from_link = at.root_from_link * frame.rigid;
    at.link_from_node = frame.stretch;
    if (joint.kind == JointKind::kPrismatic) value_scales_[rig_joint] = slide(step, joint, at);
    if (joint.kind == JointKind::kRevolute) turn(step, joint, at);
    if (joint.kind == JointKind::kFree) {
      warn_unless_even(frame.stretch, Eigen::Vector3d::UnitX(), joint.name);
      warn_unless_even(frame.stretch, Eigen::Vector3d::UnitY(), joint.name);
    }
    const bool lacks_lower = joint.limits.lower == -kUnbounded;
    const bool lacks_upper = joint.limits.upper == kUnbounded;
    if (joint.kind == JointKind::kPrismatic ? lacks_lower || lacks_upper
                                            : lacks_lower != lacks_upper) {
      job_.warn_of("URDF needs both of a joint's limits, so one that is missing becomes 1e16",
                   joint.name);
    }
    links().push_back({.name = std::move(name), .parent = at.link, .joint = std::move(joint)});
    at.link = static_cast<int>(links().size()) - 1;
  }

  // Returns what its values are multiplied by.
  double slide(const JointChain::Step& step, LinkJoint& joint, NodeLink& at) {
    const Eigen::Vector3d travel = at.link_from_node * joint.axis;
    at.root_from_link.translate(step.start * travel);
    if (travel.isZero(0)) {
      job_.warn_of("sliding joints that are scaled to nothing will move again", joint.name);
      return 1;
    }
    joint.axis = travel.normalized();
    const double scale = travel.norm();
    if (std::abs(scale - 1) < 1e-12) return 1;
    job_.warn_of("the values of scaled sliding joints become distances in the world", joint.name);
    joint.limits = {scale * joint.limits.lower, scale * joint.limits.upper};
    joint.speed *= scale;
    return scale;
  }

  // A turn passes through an even stretch unchanged, but for its axis, which a mirror reverses.
  // Through an uneven one it is no turn at all, and is right only at its starting value.
  void turn(const JointChain::Step& step, LinkJoint& joint, NodeLink& at) {
    const Eigen::Matrix3d stretch = at.link_from_node;
    joint.axis = stretched_axis(stretch, step.joint.axis);
    const Eigen::Matrix3d started = turn_about(joint.axis, step.start);
    at.root_from_link.rotate(started);
    if (warn_unless_even(stretch, step.joint.axis, joint.name)) {
      at.link_from_node = started.transpose() * stretch * turn_about(step.joint.axis, step.start);
    }
  }

  static Eigen::Vector3d stretched_axis(const Eigen::Matrix3d& stretch,
                                        const Eigen::Vector3d& axis) {
    const Eigen::Vector3d along = (stretch.determinant() < 0 ? -1.0 : 1.0) * (stretch * axis);
    return along.norm() > 0 ? along.normalized() : axis;
  }

  // Returns whether it warned.
  bool warn_unless_even(const Eigen::Matrix3d& stretch, const Eigen::Vector3d& axis,
                        const std::string& joint) {
    const Eigen::Matrix3d turned = turn_about(stretched_axis(stretch, axis), 1) * stretch;
    if (turned.isApprox(stretch * turn_about(axis, 1), kEvenScaleShare)) return false;
    job_.warn_of("joints below an uneven scale turn rigidly, so they match only where they start",
                 joint);
    return true;
  }

  // Each follows the head of its chain directly, as Pinocchio requires.
  void add_mimics() {
    for (std::size_t index = 0; index < skeleton_.joints.size(); ++index) {
      const SkeletonJoint& joint = skeleton_.joints[index];
      if (joint.leader < 0) continue;
      const double scale = value_scales_[index];
      links()[tree_.nodes[joint.node].link].joint.mimic = Mimic{
          skeleton_.joints[joint.leader].name,
          joint.leader_scale * scale / value_scales_[joint.leader], joint.leader_shift * scale};
    }
  }

  ExportJob& job_;
  const Skeleton& skeleton_;
  LinkTree tree_;
  UniqueNames link_names_;
  UniqueNames joint_names_;
  std::vector<double> value_scales_;  // For each joint of the rig, if it has a single value.
};

}  // namespace

LinkTree make_links(ExportJob& job) { return LinkMaker(job).make(); }

}  // namespace rigcast::formats::urdf_export
