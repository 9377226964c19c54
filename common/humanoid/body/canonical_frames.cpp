// Limbs and fingers are measured by their directions, so a T-pose and an A-pose give like frames.
// The trunk, head, clavicles, thumbs and feet are built too differently from rig to rig for that,
// and are taken to stand straight in the reference pose.

#include <algorithm>
#include <cmath>

#include "common/humanoid/body/measure.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

// A lesser bend at rest may be the build of the limb, and tells nothing of its hinge.
constexpr double kTellingBendRad = 0.26;
constexpr double kMostTrunkLeanRad = 0.35;

// In leg lengths.
constexpr double kUsualBallLead = 0.16;
constexpr double kUsualSoleDepth = 0.08;
constexpr double kThickestSole = 0.2;
constexpr double kStandsOnZero = 0.06;

// Turns `frame` as little as makes its `axis` point along `direction`.
Quaterniond swung(const Quaterniond& frame, const Vector3d& axis, const Vector3d& direction) {
  return Quaterniond::FromTwoVectors(frame * axis, direction) * frame;
}

// Turns `frame` about its `axis`, until its `second_axis` leans toward `direction`.
Quaterniond twisted(const Quaterniond& frame, const Vector3d& axis, const Vector3d& second_axis,
                    const Vector3d& direction) {
  const Vector3d wanted = frame.conjugate() * direction;
  const double angle_rad = std::atan2(axis.cross(second_axis).dot(wanted), second_axis.dot(wanted));
  return frame * rotation_from_vector(angle_rad * axis);
}

class FrameFinder {
 public:
  FrameFinder(const Figure& figure, Body& body) : figure_(figure), body_(body) {}

  void find() {
    for (Bone& bone : body_.bones) bone.place = place(bone.node);
    for (Bone& bone : body_.bones) {
      bone.stage_from_bone = frame_of(bone).normalized();
      bone.carrier_from_bone = orthogonal_part(figure_.frame(bone.carrier).linear()).transpose() *
                               body_.world_from_stage * bone.stage_from_bone.toRotationMatrix();
    }
    body_.rest_floor = find_floor();
    for (const Side side : kSides) measure_foot(side);
  }

 private:
  [[nodiscard]] Vector3d on_stage(const Vector3d& in_world) const {
    return body_.world_from_stage.transpose() * in_world;
  }
  [[nodiscard]] Vector3d place(int node) const { return on_stage(figure_.place(node)); }
  [[nodiscard]] Vector3d place(Part part, Side side) const {
    return place(body_.map[{part, side}]);
  }

  [[nodiscard]] Quaterniond frame_of(const Bone& bone) const {
    if (bone.part == Part::kHips) return trunk_frame();
    const Quaterniond& parent = body_.bones[bone.parent].stage_from_bone;
    if (bone.part == kArm.upper) return upper_frame(parent, kArm, bone.side);
    if (bone.part == kLeg.upper) return upper_frame(parent, kLeg, bone.side);
    if (bone.part == kArm.middle || bone.part == kLeg.middle) return middle_frame(parent, bone);
    if (bone.part == Part::kHand) return hand_frame(parent, bone);
    if (bone.part == Part::kFoot) return foot_frame(parent, bone);
    if (is_finger(bone.part) && bone.part != Part::kThumb) return finger_frame(parent, bone);
    return parent;
  }

  [[nodiscard]] Quaterniond trunk_frame() const {
    const Vector3d trunk =
        on_stage(figure_.centre(body_.map, kArm.upper) - figure_.centre(body_.map, kLeg.upper));
    const bool leans = angle_between_rad(trunk, Vector3d::UnitZ()) > kMostTrunkLeanRad;
    return leans ? Quaterniond::FromTwoVectors(Vector3d::UnitZ(), trunk) : Quaterniond::Identity();
  }

  [[nodiscard]] Quaterniond upper_frame(const Quaterniond& trunk, const LimbParts& parts,
                                        Side side) const {
    const Vector3d upper = place(parts.middle, side) - place(parts.upper, side);
    const Vector3d lower = place(parts.end, side) - place(parts.middle, side);
    const Vector3d along = along_limb(parts.upper, side);
    const Vector3d hinge = bending_axis(parts.upper, side);
    const Quaterniond plain = swung(trunk, along, upper);
    const Vector3d bend = upper.cross(lower);
    const bool is_bent = angle_between_rad(upper, lower) > kTellingBendRad;
    const int middle = body_.map[{parts.middle, side}];
    if (const std::optional<Vector3d> motor = figure_.hinge_axis(middle)) {
      const Range& range = figure_.turning_joint(middle)->limits[0];
      const Vector3d axis = on_stage(*motor);
      // It bends the way that it is bent, else the way that it has more room.
      double sign = is_bent ? bend.dot(axis) : range.upper + range.lower;
      if (!is_bent && !(std::abs(sign) > kTellingBendRad)) sign = axis.dot(plain * hinge);
      return twisted(plain, along, hinge, std::copysign(1.0, sign) * axis);
    }
    const bool shows_hinge = is_bent && bend.dot(plain * hinge) > -0.3 * bend.norm();
    return shows_hinge ? twisted(plain, along, hinge, bend) : plain;
  }

  [[nodiscard]] Quaterniond middle_frame(const Quaterniond& upper, const Bone& bone) const {
    const Part end = bone.part == kArm.middle ? kArm.end : kLeg.end;
    return swung(upper, along_limb(bone.part, bone.side), place(end, bone.side) - bone.place);
  }

  // Two knuckles give the plane of the palm. With fewer, the wrist is taken to be straight.
  [[nodiscard]] Quaterniond hand_frame(const Quaterniond& forearm, const Bone& hand) const {
    std::vector<Vector3d> knuckles;
    for (const Part finger : std::span(kFingers).subspan(1)) {
      if (body_.map[{finger, hand.side}] >= 0) knuckles.push_back(place(finger, hand.side));
    }
    if (knuckles.size() < 2 || body_.free_joint(hand) == nullptr) return forearm;
    const Vector3d along = along_limb(hand.part, hand.side);
    const Vector3d reach = (knuckles.front() + knuckles.back()) / 2 - hand.place;
    const Vector3d width = knuckles.front() - knuckles.back();
    if (!(reach.cross(width).norm() > 0.05 * reach.squaredNorm())) return forearm;
    return twisted(swung(forearm, along, reach), along, Vector3d::UnitX(), width);
  }

  [[nodiscard]] Quaterniond finger_frame(const Quaterniond& parent, const Bone& bone) const {
    if (figure_.subtree_end(bone.node) == bone.node + 1) return parent;
    const Vector3d reach = place(bone.node + 1) - bone.place;
    if (!(reach.norm() > 1e-4 * body_.leg_length)) return parent;
    return swung(parent, along_limb(bone.part, bone.side), reach);
  }

  // Where the legs are spread at rest, some rigs keep their soles level and others tilt them with
  // the leg. The foot is square to its own side-to-side axis, which tells the two apart.
  [[nodiscard]] Quaterniond foot_frame(const Quaterniond& shin, const Bone& foot) const {
    const Quaterniond& level = body_.bones.front().stage_from_bone;
    if (body_.map[{Part::kToe, foot.side}] < 0) return level;
    const Vector3d reach = place(Part::kToe, foot.side) - foot.place;
    const Quaterniond tilted = swung(level, Vector3d::UnitY(), shin * Vector3d::UnitY());
    const auto skew = [&](const Quaterniond& frame) {
      return std::abs((frame.conjugate() * reach).y());
    };
    const Quaterniond frame = skew(tilted) < skew(level) / 2 ? tilted : level;
    return twisted(frame, Vector3d::UnitZ(), Vector3d::UnitX(), reach);
  }

  // A body that stands near height 0 was made to stand on it. Another ends where its shapes do.
  [[nodiscard]] double find_floor() const {
    const Bone& foot = body_.bone(Part::kFoot);
    double lowest = foot.place.z();
    for (int node = foot.node; node < figure_.subtree_end(foot.node); ++node) {
      lowest = std::min(lowest, place(node).z());
    }
    const double leg = body_.leg_length;
    const bool has_nothing_below = lowest == foot.place.z();
    if (lowest > -0.01 * leg && lowest < (has_nothing_below ? kThickestSole : kStandsOnZero) * leg)
      return 0;
    const Eigen::AlignedBox3d& bounds = body_.skeleton->rest_bounds;
    const double bottom = std::min(on_stage(bounds.min()).z(), on_stage(bounds.max()).z());
    if (bottom < lowest - 1e-3 * leg && bottom > lowest - kThickestSole * leg) return bottom;
    return has_nothing_below ? lowest - kUsualSoleDepth * leg : lowest;
  }

  void measure_foot(Side side) {
    const Bone& bone = body_.bone(Part::kFoot, side);
    Foot& foot = body_.feet[side];
    foot.sole_depth = std::max(bone.place.z() - body_.rest_floor, 0.0);
    foot.ball = {kUsualBallLead * body_.leg_length, 0, -foot.sole_depth};
    if (body_.map[{Part::kToe, side}] < 0) return;
    const Vector3d ball = place(Part::kToe, side);
    foot.ball = bone.stage_from_bone.conjugate() * (ball - bone.place);
    foot.sole_depth = std::max(ball.z() - body_.rest_floor, 0.0) - foot.ball.z();
  }

  const Figure& figure_;
  Body& body_;
};

}  // namespace

void find_canonical_frames(const Figure& figure, Body& body) { FrameFinder(figure, body).find(); }

}  // namespace rigcast::humanoid
