#include "viewer/posing/body_grips.h"

#include <algorithm>

namespace rigcast::viewer {
namespace {

using humanoid::Part;

// A hand is about a fifth as long as a leg. Its fingers can be picked once it is drawn this long.
constexpr double kHandShareOfLeg = 0.2;
constexpr double kLargeHandPt = 110;

bool is_extremity(Part part) {
  return part == Part::kHand || part == Part::kFoot || part == Part::kHead;
}

}  // namespace

std::vector<Draggable> grip_draggables(const PosingContext& context) {
  std::vector<Draggable> grips;
  if (context.body == nullptr || context.fk) return grips;
  for (const humanoid::Bone& bone : context.body->bones) {
    const bool can_move = bone.part != Part::kHips || context.body->sliding_root >= 0;
    if (!can_move || !(is_extremity(bone.part) || bone.part == Part::kHips)) continue;
    grips.push_back(
        {.handle = {Handle::Shape::kDot, context.scene.world_from_node[bone.node].translation()},
         .node = bone.node});
  }
  return grips;
}

bool is_grip(const PosingContext& context, int node) {
  return std::ranges::count(grip_draggables(context), node, &Draggable::node) > 0;
}

bool carries_body(const PosingContext& context, int node) {
  return context.body != nullptr && context.body->sliding_root >= 0 &&
         node == context.body->bones.front().node;
}

int node_meant(const PosingContext& context, const ViewportCamera& camera, int node) {
  if (context.body == nullptr || context.fk) return node;
  for (const humanoid::Bone& bone : context.body->bones) {
    if (!is_extremity(bone.part) || node <= bone.node ||
        node >= context.scene.skeleton->nodes[bone.node].subtree_end)
      continue;
    const Eigen::Vector3d place = context.scene.world_from_node[bone.node].translation();
    const auto near_end = camera.project(place);
    const auto far_end = camera.project(place + kHandShareOfLeg * context.body->leg_length *
                                                    camera.towards_eye().unitOrthogonal());
    if (near_end && far_end && (*far_end - *near_end).norm() < kLargeHandPt) return bone.node;
  }
  return node;
}

// A capture rests with its hips at the origin, and its clips lift it onto a floor at 0.
double floor_height(const PosingContext& context) {
  const humanoid::Body& body = *context.body;
  const double hips =
      body.up().dot(context.scene.world_from_node[body.bones.front().node].translation());
  const bool is_lifted = body.rest_floor < -body.leg_length / 2 && hips > body.leg_length / 4;
  return is_lifted ? 0 : body.rest_floor;
}

}  // namespace rigcast::viewer
