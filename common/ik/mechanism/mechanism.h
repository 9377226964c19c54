#pragma once

#include <Eigen/Geometry>
#include <span>
#include <utility>
#include <vector>

#include "common/ik/mechanism/kernels.h"
#include "common/ik/mechanism/selection.h"
#include "common/ik/mechanism/variables.h"

namespace rigcast::ik {

// A body that one variable moves against its parent. Link 0 is the world; parents come first.
struct Link {
  enum class Kind { kTurn, kSlide, kBall };  // Turns and slides are about and along z.

  Eigen::Affine3d parent_from_base = Eigen::Affine3d::Identity();  // Where it is when unmoved.
  Kind kind = Kind::kTurn;
  int parent = 0;
  int variable = 0;
  bool follows = false;   // The variable is another joint's.
  double multiplier = 1;  // motion = multiplier * value + shift
  double shift = 0;
  int last_motion = -1;  // Of its own; see Motion::above.
  double scale = 1;      // The cube root of the determinant of its world transform.
  bool skewed = false;   // That transform does not keep angles.
  // The length of the limb so far, from the first link that turns; negative before that one.
  double limb_length = -1;
};

// Where a node is fixed on a link.
struct Anchor {
  Eigen::Affine3d link_from_node = Eigen::Affine3d::Identity();
  int link = 0;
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

// The selected part of a skeleton with all that stays still folded away, and every joint left
// split into turns, slides and balls.
class Mechanism {
 public:
  // Joints that stay still are taken from `pose`. Clears Variable::periodic where it is false.
  void build(const Skeleton& skeleton, const Selection& selection, std::span<const double> pose,
             Variables& variables);

  // Whether a pose has what was folded away as it was then.
  [[nodiscard]] bool is_built_for(std::span<const double> pose) const;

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
  void add_joint(const SkeletonJoint& joint, int variable, std::span<const double> pose,
                 Variables& variables, Anchor& anchor);
  void add_axis(Link::Kind kind, const Eigen::Vector3d& axis, int variable, Anchor& anchor);
  void add_link(Link::Kind kind, int variable, Anchor& anchor);
  void note_held(std::span<const double> pose, int offset, int width);
  void list_motions(const Variables& variables);
  void set_turn(int link, int motion, const Eigen::Vector3d& axis_in_link);

  const Selection* selection_ = nullptr;
  Anchor world_;
  std::vector<Link> links_;
  std::vector<Anchor> anchors_;
  std::vector<std::pair<int, double>> held_numbers_;  // Offsets in a pose, and what was there.
  std::vector<Placement> placements_;
  std::vector<simd::Pack> angles_rad_;
  std::vector<PlainFrame> world_from_link_;
  std::vector<Motion> motions_;
  std::vector<Eigen::Matrix3d> skewed_gradients_;
};

}  // namespace rigcast::ik
