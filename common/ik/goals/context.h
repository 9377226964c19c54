#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "common/ik/mechanism/mechanism.h"

namespace rigcast::ik {

// One way in which three rows of residual change: by `gain` times the velocity of something that
// a link carries. All of it is in the coordinates of the goal's reference.
struct JacobianTerm {
  enum class On { kPoint, kVector, kRotation };

  On on = On::kPoint;
  int block = 0;
  int link = 0;
  bool own_motion_only = false;                  // Leaves out the links above, and the reference.
  Eigen::Vector3d at = Eigen::Vector3d::Zero();  // The point or the vector.
  Eigen::Matrix3d gain;
  // For a rotation R: the symmetric P of the node's linear part, P R, mirror apart.
  Eigen::Matrix3d stretch = Eigen::Matrix3d::Identity();
};

// A node as a goal sees it.
struct NodeFrame {
  Eigen::Affine3d reference_from_node;
  int link = 0;
  bool is_rigid = false;
};

// What a goal measures the mechanism with. A goal says what its residual is and what that depends
// on; it need know nothing of joints, scale or references.
class GoalContext {
 public:
  struct Mass {
    double mass_kg = 0;
    Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  };

  void attach(const Skeleton& skeleton, const Mechanism& mechanism) {
    skeleton_ = &skeleton;
    mechanism_ = &mechanism;
  }
  void clear(bool wants_terms) {
    wants_terms_ = wants_terms;
    jacobian_terms_.clear();
  }
  // If not, add() does nothing, and a goal may spare itself the work.
  [[nodiscard]] bool wants_terms() const { return wants_terms_; }

  // Readies it for a goal, whose blocks of residual it will number from `first_block`.
  void begin(int reference, int first_block) {
    first_block_ = first_block;
    relative_ = reference >= 0;
    if (!relative_) return;
    const Anchor& anchor = mechanism_->anchor(reference);
    reference_is_rigid_ = anchor.is_rigid;
    reference_from_world_ = mechanism_->world_from_node(anchor).inverse();
  }

  [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
  [[nodiscard]] std::span<const Link> links() const { return mechanism_->links(); }

  [[nodiscard]] NodeFrame frame_of(int node) const {
    const Anchor& anchor = mechanism_->anchor(node);
    NodeFrame frame{mechanism_->world_from_node(anchor), anchor.link, anchor.is_rigid};
    if (relative_) {
      frame.reference_from_node = reference_from_world_ * frame.reference_from_node;
      frame.is_rigid = frame.is_rigid && reference_is_rigid_;
    }
    return frame;
  }

  void add(const JacobianTerm& term) {
    if (!wants_terms_) return;
    jacobian_terms_.push_back(term);
    jacobian_terms_.back().block += first_block_;
  }
  [[nodiscard]] std::span<const JacobianTerm> jacobian_terms() const { return jacobian_terms_; }

  // Scratch: a zero for each link.
  std::span<Mass> zeroed_masses() {
    masses_.assign(links().size(), Mass());
    return masses_;
  }

 private:
  const Skeleton* skeleton_ = nullptr;
  const Mechanism* mechanism_ = nullptr;
  bool wants_terms_ = true;
  bool relative_ = false;
  bool reference_is_rigid_ = false;
  Eigen::Affine3d reference_from_world_ = Eigen::Affine3d::Identity();
  int first_block_ = 0;
  std::vector<JacobianTerm> jacobian_terms_;
  std::vector<Mass> masses_;
};

}  // namespace rigcast::ik
