#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/humanoid/body/body.h"
#include "rigcast/v1/watch_service.pb.h"
#include "viewer/posing/handle.h"
#include "viewer/posing/picking.h"
#include "viewer/scene/posed_scene.h"

// What the pointer can drag: parts of a gizmo, pins, the rig's own shapes, and mesh handles.
namespace rigcast::viewer {

// What posing needs to know: the rig at one moment, and the user's settings. It owns none of it.
struct PosingContext {
  const PosedScene& scene;
  std::span<const double> pose;
  const v1::PinList& pins;
  const std::set<std::string>& locked_joints;
  bool fk = false;  // A drag drives one joint, instead of setting a goal for IK.
  const humanoid::Body* body = nullptr;  // Of the scene's skeleton, if that is a humanoid.
  bool natural = false;                  // These two need a body.
  bool has_floor = false;
};

// A handle of a deformable mesh; see mesh_draggable.h.
struct MeshDraggable {
  std::string node;
  std::string name;
  Eigen::Vector3d position = Eigen::Vector3d::Zero();  // In the mesh's coordinates.
  Eigen::Matrix3d mesh_from_world = Eigen::Matrix3d::Identity();
  std::optional<std::uint32_t> new_vertex;  // Set if the mesh does not have the handle yet.
  bool alone = false;                       // No other handle holds the mesh.
  bool group = false;                       // It holds several vertices.
};

struct Draggable {
  Handle handle;
  int node = -1;
  int color_axis = -1;  // 0, 1 or 2 for one of a set of three.
  int joint = -1;       // The joint that it drives directly, if any.
  int slot = -1;        // Which of that joint's numbers; -1 for its quaternion.
  double gain = 1;      // Of that number, for each radian or unit that the handle moves.
  std::string pin;      // The pin whose marker it is, if any.
  std::optional<MeshDraggable> mesh;
};

// The gizmo of a node: for IK a dot, arrows and rings on the world's axes; for FK a handle for
// each way in which the joint that carries it can move, unless that is locked.
std::vector<Draggable> gizmo_draggables(const PosingContext& context, int node);

// A dot for each pin that has a target.
std::vector<Draggable> pin_draggables(const PosingContext& context);

// For a press on the rig itself. Unset if no joint would answer.
std::optional<Draggable> body_draggable(const PosingContext& context, const ViewportCamera& camera,
                                        const Hit& hit);

// The index of the one under the pointer, or -1.
int draggable_at(std::span<const Draggable> draggables, const ViewportCamera& camera,
                 const Eigen::Vector2d& pointer);

// Whether a press on this gizmo ring should drag the shape under it instead. A slanted ring passes
// close to the gizmo's middle, and a user who presses there means to move the part, not turn it.
bool yields_to_body(const Draggable& draggable, const ViewportCamera& camera,
                    const Eigen::Vector2d& pointer);

// A goal's two ends in the world.
struct GoalEnds {
  int node = -1;
  Eigen::Vector3d point;                  // On the node.
  std::optional<Eigen::Vector3d> target;  // Unset if the goal names no place.
};

// Unset if the rig lacks the goal's nodes.
std::optional<GoalEnds> goal_ends(const PosedScene& scene, const v1::Goal& goal);

}  // namespace rigcast::viewer
