#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "posing/handle.h"
#include "posing/picking.h"
#include "rigcast/v1/watch_service.pb.h"
#include "scene/posed_scene.h"

// What the pointer can take hold of.
namespace rigcast::viewer {

// A rig at one moment, with the user's settings. It borrows all of it.
struct Puppet {
  const PosedScene& scene;
  std::span<const double> pose;
  const v1::PinList& pins;
  const std::set<std::string>& locked_joints;
  bool forward = false;  // FK: grips drive one joint. Else they set goals for IK.
};

// A handle of a deformable mesh; see mesh_grip.h.
struct MeshGrip {
  std::string node;
  std::string name;
  Eigen::Vector3d position = Eigen::Vector3d::Zero();  // In the mesh's coordinates.
  Eigen::Matrix3d mesh_from_world = Eigen::Matrix3d::Identity();
  std::optional<std::uint32_t> new_vertex;  // Set if the mesh does not have the handle yet.
  bool alone = false;                       // No other handle holds the mesh.
  bool group = false;                       // It holds several vertices.
};

struct Grip {
  Handle handle;
  int node = -1;
  int color_axis = -1;  // 0, 1 or 2 for one of a set of three.
  int joint = -1;       // The joint that it drives directly, if any.
  int slot = -1;        // Which of that joint's numbers; -1 for its quaternion.
  double gain = 1;      // Of that number, for each radian or unit that the handle moves.
  std::string pin;      // The pin whose marker it is, if any.
  std::optional<MeshGrip> mesh;
};

// The gizmo of a node: for IK a dot, arrows and rings on the world's axes; for FK a handle for
// each way in which the joint that carries it can move, unless that is locked.
std::vector<Grip> gizmo_grips(const Puppet& puppet, int node);

// A dot for each pin that has a target.
std::vector<Grip> pin_grips(const Puppet& puppet);

// For a press on the rig itself. Unset if no joint would answer.
std::optional<Grip> body_grip(const Puppet& puppet, const Lens& lens, const Hit& hit);

// The index of the grip under the pointer, or -1.
int grip_at(std::span<const Grip> grips, const Lens& lens, const Eigen::Vector2d& pointer);

// A slanted ring passes close by the gizmo's middle, over the very part that the user has just let
// go of. Taking that part again should move it, and not turn it.
bool yields_to_body(const Grip& grip, const Lens& lens, const Eigen::Vector2d& pointer);

// A goal's two ends in the world.
struct GoalEnds {
  int node = -1;
  Eigen::Vector3d point;                  // On the node.
  std::optional<Eigen::Vector3d> target;  // Unset if the goal names no place.
};

// Unset if the rig lacks the goal's nodes.
std::optional<GoalEnds> goal_ends(const PosedScene& scene, const v1::Goal& goal);

}  // namespace rigcast::viewer
