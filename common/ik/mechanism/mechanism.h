#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/ik/mechanism/kernels.h"
#include "common/ik/mechanism/selection.h"
#include "common/ik/mechanism/variables.h"
#include "common/kinematics/linkage.h"

namespace rigcast::ik {

// A turn, a slide or a ball of the linkage, and the variable that moves it.
struct Link : MovingLink {
  int variable = 0;
  int last_motion = -1;  // Of its own; see Motion::above.
  double scale = 1;      // The cube root of the determinant of its world transform.
  bool skewed = false;   // That transform does not keep angles.
  // The length of the limb so far, from the first link that turns; negative before that one.
  double limb_length = -1;
};

// How a link and all below it move for one entry of a step: a point x of the world has the
// velocity gradient * x + linear. Unless it is skewed, gradient * x is angular.cross(x).
struct Motion {
  Eigen::Vector3d angular;
  Eigen::Vector3d linear;
  int column = 0;
  int above = -1;  // The next motion on the way to the world.
  bool skewed = false;
};

// The linkage of the selected part of a skeleton, placed and differentiated.
class Mechanism {
 public:
  // Joints that stay still are taken from `pose`. Clears Variable::periodic where it is false.
  void build(const Skeleton& skeleton, const Selection& selection, std::span<const double> pose,
             Variables& variables);

  // Whether a pose has what was folded away as it was then.
  [[nodiscard]] bool is_built_for(std::span<const double> pose) const {
    return linkage_.is_built_for(pose);
  }

  [[nodiscard]] std::span<const Link> links() const { return links_; }
  [[nodiscard]] const Anchor& anchor(int node) const {
    return node < 0 ? world_ : anchors_[selection_->node_slot(node)];
  }
  // In the world, from the first link that turns to a point of a node; 0 if none turns.
  [[nodiscard]] double limb_length(int node, const Eigen::Vector3d& point_in_node) const;

  // Forward kinematics.
  void place(const Variables& variables, const Values& values);
  [[nodiscard]] Eigen::Affine3d world_from_node(const Anchor& anchor) const;

  // Finds the motions where it was last placed, which must be the variables' centre.
  void find_motions(const Variables& variables);
  [[nodiscard]] std::span<const Motion> motions() const { return motions_; }
  [[nodiscard]] Eigen::Matrix3d gradient(int motion) const;

 private:
  void add_link(const MovingLink& source, int first_variable, Variables& variables);
  void list_motions(const Variables& variables);
  void set_turn(int link, int motion, const Eigen::Vector3d& axis_in_link);

  const Selection* selection_ = nullptr;
  Linkage linkage_;
  Anchor world_;
  std::vector<Link> links_;
  std::vector<Anchor> anchors_;
  std::vector<Placement> placements_;
  std::vector<simd::Pack> angles_rad_;
  std::vector<PlainFrame> world_from_link_;
  std::vector<Motion> motions_;
  std::vector<Eigen::Matrix3d> skewed_gradients_;
};

}  // namespace rigcast::ik
