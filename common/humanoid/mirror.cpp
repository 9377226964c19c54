// Each joint's motion is read in a frame that its twin has the mirror image of: its bone's
// canonical frame, or the stage's. So it does not matter how the rig's own axes lie.

#include "common/humanoid/mirror.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/humanoid/body_pose.h"
#include "common/humanoid/joint_turns.h"
#include "common/humanoid/twins.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/kinematics/travel.h"

namespace rigcast::humanoid {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

const Eigen::DiagonalMatrix<double, 3> kAcross(1, -1, 1);

// Two joints whose axes are further from being mirror images are no twins.
constexpr double kLikeAxesCosine = 0.9;

class Mirror {
 public:
  Mirror(const Body& body, Pose& pose)
      : body_(body),
        skeleton_(*body.skeleton),
        twins_(find_twins(body)),
        before_(pose),
        pose_(pose) {}

  std::vector<std::string> mirror(Mirroring mirroring, int subtree) {
    const int hips = body_.bones.front().node;
    const bool is_whole = subtree < 0 || holds(subtree, hips);
    if (is_whole) subtree = hips;
    if (!holds(hips, subtree))
      refuse("node '{}' is no part of the body", skeleton_.nodes[subtree].name);
    for (int node = std::max(subtree, hips + 1); node < skeleton_.nodes[subtree].subtree_end;
         ++node) {
      const Twin& twin = twins_[node];
      if (twin.node < 0) {
        leave_out(node);
      } else if (mirroring == Mirroring::kFlip) {
        copy(node, twin.node);
        if (!holds(subtree, twin.node)) copy(twin.node, node);
      } else if (twin.node != node) {
        const bool gives = (twin.side == Side::kLeft) == (mirroring == Mirroring::kLeftToRight);
        copy(gives ? node : twin.node, gives ? twin.node : node);
      }
    }
    if (is_whole && mirroring == Mirroring::kFlip) reflect_hips();
    return warnings();
  }

 private:
  [[nodiscard]] bool holds(int ancestor, int node) const {
    return node >= ancestor && node < skeleton_.nodes[ancestor].subtree_end;
  }

  [[nodiscard]] const SkeletonJoint* joint_of(int node) const {
    const int joint = skeleton_.nodes[node].joint;
    return joint >= 0 && skeleton_.joints[joint].width > 0 ? &skeleton_.joints[joint] : nullptr;
  }

  void leave_out(int node) {
    const SkeletonJoint* joint = joint_of(node);
    if (joint == nullptr) return;
    const Travel travel = travel_between(*joint, body_.reference_pose, before_);
    if (travel.turn_rad > 1e-6 || travel.slide > 1e-6 * body_.leg_length)
      left_out_.push_back(joint->name);
  }

  void copy(int from_node, int to_node) {
    const SkeletonJoint* from = joint_of(from_node);
    const SkeletonJoint* to = joint_of(to_node);
    if (from == nullptr || to == nullptr || has_rotation(*from) != has_rotation(*to))
      return leave_out(from_node);
    if (has_rotation(*from)) {
      copy_rotation(*from, *to);
      copy_translation_and_scale(*from, *to);
    } else if (from->kind == JointKind::kPlanar || from->width != to->width ||
               !copy_axes(*from, *to)) {
      return leave_out(from_node);
    }
    if (!within_limits(*to, pose_)) clamped_.push_back(to->name);
    clamp_to_limits(*to, pose_);
  }

  // The frame that a joint's rotation is read in, and that frame's turn from its parent's at rest.
  [[nodiscard]] std::pair<Eigen::Matrix3d, Quaterniond> frame_of(const SkeletonJoint& joint) const {
    const auto bone = std::ranges::find(body_.bones, joint.node, &Bone::node);
    if (bone == body_.bones.end())
      return {joint_from_frame(body_, joint, Quaterniond::Identity()), Quaterniond::Identity()};
    return {joint_from_frame(body_, joint, bone->stage_from_bone), reference_turn(body_, *bone)};
  }

  void copy_rotation(const SkeletonJoint& from, const SkeletonJoint& to) {
    const auto [from_axes, from_rest] = frame_of(from);
    const auto [to_axes, to_rest] = frame_of(to);
    const Pose& reference = body_.reference_pose;
    const Quaterniond turn = from_rest * with_axis_mapped(from_axes.transpose(),
                                                          rotation_of(from, reference).conjugate() *
                                                              rotation_of(from, before_));
    set_rotation(to,
                 rotation_of(to, reference) *
                     with_axis_mapped(to_axes, to_rest.conjugate() * mirrored(turn)),
                 pose_);
  }

  void copy_translation_and_scale(const SkeletonJoint& from, const SkeletonJoint& to) {
    const Pose& reference = body_.reference_pose;
    const auto change = [&](Channel channel, const auto& combine) {
      const Slice own = channel_slice(from, channel);
      const Slice other = channel_slice(to, channel);
      if (own.width == 0 || other.width == 0) return;
      Vector3d::Map(&pose_[to.offset + other.offset]) =
          combine(Vector3d(&before_[from.offset + own.offset]),
                  Vector3d(&reference[from.offset + own.offset]),
                  Vector3d(&reference[to.offset + other.offset]));
    };
    change(
        Channel::kTranslation,
        [&](const Vector3d& value, const Vector3d& rest, const Vector3d& other_rest) -> Vector3d {
          const Vector3d shift =
              body_.world_from_stage.transpose() *
              (world_from_joint(skeleton_, from, reference).linear() * (value - rest));
          return other_rest + world_from_joint(skeleton_, to, reference).linear().inverse() *
                                  (body_.world_from_stage * (kAcross * shift));
        });
    change(
        Channel::kScale,
        [&](const Vector3d& value, const Vector3d& rest, const Vector3d& other_rest) -> Vector3d {
          if (value == rest) return other_rest;
          const Eigen::Matrix3d overlap =
              frame_of(to).first * kAcross * frame_of(from).first.transpose();
          return other_rest.cwiseProduct(overlap.cwiseAbs2() * value.cwiseQuotient(rest));
        });
  }

  // For one-axis and universal joints. A mirror reverses the sense of a turn, and not of a slide.
  bool copy_axes(const SkeletonJoint& from, const SkeletonJoint& to) {
    const Eigen::Matrix3d to_from_from =
        joint_from_frame(body_, to, Quaterniond::Identity()) * kAcross *
        joint_from_frame(body_, from, Quaterniond::Identity()).transpose();
    const Eigen::Vector2d cosines(to.axis.dot(to_from_from * from.axis),
                                  to.second_axis.dot(to_from_from * from.second_axis));
    if (cosines.head(from.width).cwiseAbs().minCoeff() < kLikeAxesCosine) return false;
    const Pose& reference = body_.reference_pose;
    for (int i = 0; i < from.width; ++i) {
      const double sign =
          std::copysign(1.0, from.kind == JointKind::kPrismatic ? cosines[i] : -cosines[i]);
      pose_[to.offset + i] =
          reference[to.offset + i] + sign * (before_[from.offset + i] - reference[from.offset + i]);
    }
    return true;
  }

  // The plane lies along the way that the feet point, so that flipping twice gives the pose back.
  void reflect_hips() {
    if (body_.root_joint < 0) return;
    const BodyPose was = read_body_pose(body_, before_);
    Vector3d normal = was.stance.left.stage_from_foot * Vector3d::UnitY() +
                      was.stance.right.stage_from_foot * Vector3d::UnitY();
    normal.z() = 0;
    normal = normal.norm() > 1e-3 ? Vector3d(normal.normalized()) : Vector3d::UnitY();
    const Eigen::Matrix3d reflection =
        Eigen::Matrix3d::Identity() - 2 * normal * normal.transpose();
    const Eigen::Matrix3d hips =
        reflection * was.stage_from_bone.front().toRotationMatrix() * kAcross;
    const SkeletonJoint& root = skeleton_.joints[body_.root_joint];
    turn_bone(body_, root, body_.bones.front(), Quaterniond(hips), pose_);
    clamp_to_limits(root, pose_);
    const auto between_feet = [](const Stance& stance) -> Vector3d {
      return (stance.left.ankle + stance.right.ankle) / 2;
    };
    shift_root(body_,
               body_.world_from_stage *
                   (between_feet(was.stance) - between_feet(read_body_pose(body_, pose_).stance)),
               pose_);
  }

  std::vector<std::string> warnings() {
    std::vector<std::string> found;
    for (auto [names, what] :
         {std::pair(&left_out_, "have no mirror image on the other side, and were left out"),
          std::pair(&clamped_, "were stopped by their limits")}) {
      std::ranges::sort(*names);
      names->erase(std::unique(names->begin(), names->end()), names->end());
      if (!names->empty())
        found.push_back(fmt::format("these joints {}: {}", what, brief_list(*names)));
    }
    return found;
  }

  const Body& body_;
  const Skeleton& skeleton_;
  std::vector<Twin> twins_;
  Pose before_;
  Pose& pose_;
  std::vector<std::string> left_out_;
  std::vector<std::string> clamped_;
};

}  // namespace

std::vector<std::string> mirror_pose(const Body& body, Mirroring mirroring, int subtree,
                                     Pose& pose) {
  return Mirror(body, pose).mirror(mirroring, subtree);
}

}  // namespace rigcast::humanoid
