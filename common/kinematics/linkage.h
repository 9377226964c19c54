#pragma once

#include <Eigen/Geometry>
#include <span>
#include <utility>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast {

// A body that one run of a pose's numbers moves against its parent.
struct MovingLink {
  enum class Kind {
    kTurn,       // About z, by multiplier * number + shift.
    kSlide,      // Along z, by the same.
    kBall,       // By a unit quaternion.
    kTranslate,  // By three numbers.
    kScale,      // By three numbers.
  };

  Eigen::Affine3d parent_from_base = Eigen::Affine3d::Identity();  // Where it is when unmoved.
  Kind kind = Kind::kTurn;
  int parent = 0;
  int pose_offset = 0;   // Of its first number.
  bool follows = false;  // That is another joint's.
  double multiplier = 1;
  double shift = 0;
  bool is_rigid = true;  // Its world transform neither scales nor mirrors, to the last digits.
};

// Where a node is fixed on a link. The default is the world.
struct Anchor {
  Eigen::Affine3d link_from_node = Eigen::Affine3d::Identity();
  int link = 0;
  bool is_rigid = true;  // As for a link.
};

// Part of a skeleton, with all that stays still folded away and every other joint split into
// simple motions. IK, its lanes and batch FK all run from this.
class Linkage {
 public:
  enum class Moves {
    kNothing,
    kDofs,     // What IK may move, with one slide for each distance.
    kNumbers,  // Also a character's scale, and its translation where that is no degree of freedom.
  };

  // Leaves only link 0, which is the world.
  void clear();
  // `parent` is the anchor of the node's parent. What does not move is taken from `pose`.
  Anchor add_node(const Skeleton& skeleton, std::span<const double> pose, int node,
                  const Anchor& parent, Moves moves);

  // Parents come first.
  [[nodiscard]] std::span<const MovingLink> links() const { return links_; }
  // Whether a pose has what was folded away as it was then.
  [[nodiscard]] bool is_built_for(std::span<const double> pose) const;

 private:
  void add_joint(const SkeletonJoint& joint, Anchor& anchor);
  void add_channels(const SkeletonJoint& joint, std::span<const double> pose, Moves moves,
                    Anchor& anchor);
  void add_axis(MovingLink::Kind kind, const Eigen::Vector3d& axis, int pose_offset,
                Anchor& anchor);
  void add_link(MovingLink::Kind kind, int pose_offset, Anchor& anchor);
  void note_held(std::span<const double> pose, int offset, int width);

  std::vector<MovingLink> links_;
  std::vector<std::pair<int, double>> held_numbers_;  // Offsets in a pose, and what was there.
};

}  // namespace rigcast
