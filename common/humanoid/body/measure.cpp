#include "common/humanoid/body/measure.h"

#include <algorithm>
#include <cmath>

namespace rigcast::humanoid {
namespace {

constexpr int kMaxFingerBones = 4;
// A spine or neck with more joints than this, such as a rope's, leaves the rest as helpers.
constexpr int kMaxSpineBones = 24;

// Up is the coordinate axis that the body stands along, whatever its file declares.
Eigen::Matrix3d find_stage(const Figure& figure, const BoneMap& map) {
  const Eigen::Vector3d rise = figure.centre(map, kArm.upper) - figure.centre(map, kLeg.end);
  int axis = 0;
  rise.cwiseAbs().maxCoeff(&axis);
  const Eigen::Vector3d up = std::copysign(1.0, rise[axis]) * Eigen::Vector3d::Unit(axis);
  Eigen::Vector3d left = Eigen::Vector3d::Zero();
  for (const Part part : {kArm.upper, kLeg.upper}) {
    left += figure.offset(map[{part, Side::kRight}], map[{part, Side::kLeft}]);
  }
  left = across(left, up).normalized();
  // A measured body is never quite symmetric, but it is meant to face along an axis.
  constexpr double kNearlyAlong = 0.995;
  if (left.cwiseAbs().maxCoeff(&axis) > kNearlyAlong) {
    left = std::copysign(1.0, left[axis]) * Eigen::Vector3d::Unit(axis);
  }
  Eigen::Matrix3d world_from_stage;
  world_from_stage << left.cross(up), left, up;
  return world_from_stage;
}

class BoneLister {
 public:
  BoneLister(const Figure& figure, Body& body) : figure_(figure), body_(body), map_(body.map) {}

  void list() {
    const int hips = map_[{Part::kHips}];
    body_.bones.push_back({.node = hips, .carrier = hips});
    const int chest = add_column(0, Part::kSpine, Part::kChest, kLeg.upper);
    add_column(chest, Part::kNeck, Part::kHead, kArm.upper);
    for (const Side side : kSides) {
      const int hand = add_limb(add({Part::kClavicle, side}, chest), kArm, side);
      for (const Part finger : kFingers) add_finger({finger, side}, hand);
      add({Part::kToe, side}, add_limb(0, kLeg, side));
    }
    list_helpers();
  }

 private:
  // Each of these returns the last bone that it adds, or `parent` if there is none.
  int add(Role role, int parent) {
    return map_[role] < 0 ? parent : add(role, parent, map_[role], 0);
  }

  int add(Role role, int parent, int node, int segment) {
    Bone bone{role.part, role.side, segment, parent, node, node};
    for (const int between : figure_.path(body_.bones[parent].carrier, node)) {
      const SkeletonJoint* joint = figure_.turning_joint(between);
      if (joint == nullptr || joint->leader >= 0 || (between != node && !is_motor(between, role)))
        continue;
      bone.joints.push_back(figure_.skeleton().nodes[between].joint);
    }
    body_.bones.push_back(std::move(bone));
    return static_cast<int>(body_.bones.size()) - 1;
  }

  // A one-axis joint on the way to a bone serves it, unless it carries other limbs too.
  [[nodiscard]] bool is_motor(int node, Role role) const {
    return is_scalar(figure_.turning_joint(node)->kind) &&
           !(is_paired(role.part) && figure_.holds(node, map_[{role.part, opposite(role.side)}]));
  }

  // A spine with its chest, or a neck with its head. `hung` is the pair of limbs at its base.
  int add_column(int parent, Part column, Part top, Part hung) {
    const int top_node = map_[{top}];
    if (top_node < 0 || top_node == body_.bones[parent].node) return parent;
    int segment = 0;
    for (const int node : figure_.path(body_.bones[parent].node, figure_.parent(top_node))) {
      if (figure_.turns(node) && !figure_.hinge_axis(node) && !figure_.holds(node, map_[{hung}]) &&
          segment < kMaxSpineBones) {
        parent = add({column}, parent, node, segment++);
      }
    }
    return add({top}, parent);
  }

  int add_limb(int parent, const LimbParts& parts, Side side) {
    const LimbNodes limb = limb_of(map_, parts, side);
    int twisted = limb.upper;
    for (const int node : figure_.path(limb.upper, figure_.parent(limb.middle))) {
      if (figure_.hinge_axis(node)) twisted = node;
    }
    const int upper = add({parts.upper, side}, parent, twisted, 0);
    body_.bones[upper].node = limb.upper;
    return add({parts.end, side}, add({parts.middle, side}, upper));
  }

  void add_finger(Role role, int parent) {
    int node = map_[role];
    for (int segment = 0; node >= 0 && segment < kMaxFingerBones; ++segment) {
      parent = add(role, parent, node, segment);
      const bool goes_on = figure_.subtree_end(node) > node + 1 && figure_.turns(node + 1);
      node = goes_on ? node + 1 : -1;
    }
  }

  void list_helpers() {
    std::vector<int>& helpers = body_.helper_joints;
    for (const Bone& bone : std::span(body_.bones).subspan(1)) {
      for (const int node : figure_.path(body_.bones[bone.parent].carrier, bone.carrier)) {
        const SkeletonJoint* joint = figure_.turning_joint(node);
        const int index = figure_.skeleton().nodes[node].joint;
        if (joint != nullptr && joint->leader < 0 && std::ranges::count(bone.joints, index) == 0) {
          helpers.push_back(index);
        }
      }
    }
    std::ranges::sort(helpers);
    helpers.erase(std::unique(helpers.begin(), helpers.end()), helpers.end());
  }

  const Figure& figure_;
  Body& body_;
  const BoneMap& map_;
};

int find_root_joint(const Figure& figure, int hips, int least_dofs) {
  for (int node = hips; node >= 0; node = figure.parent(node)) {
    const SkeletonJoint* joint = figure.turning_joint(node);
    if (joint != nullptr && joint->dofs >= least_dofs &&
        channel_slice(*joint, Channel::kTranslation).width > 0) {
      return figure.skeleton().nodes[node].joint;
    }
  }
  return -1;
}

}  // namespace

Body measure_body(const Figure& figure, const BoneMap& map) {
  Body body{.skeleton = &figure.skeleton(),
            .map = map,
            .reference_pose = figure.pose(),
            .world_from_stage = find_stage(figure, map),
            .leg_length = (figure.length(limb_of(map, kLeg, Side::kLeft)) +
                           figure.length(limb_of(map, kLeg, Side::kRight))) /
                          2,
            .root_joint = find_root_joint(figure, map[{Part::kHips}], 3),
            .sliding_root = find_root_joint(figure, map[{Part::kHips}], 6)};
  BoneLister(figure, body).list();
  find_canonical_frames(figure, body);
  return body;
}

}  // namespace rigcast::humanoid
