#include "common/wire/collision/collision.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/model/validate.h"
#include "common/wire/geometry.h"
#include "common/wire/rig.h"

namespace rigcast::wire {
namespace {

void read_obstacle_shape(const v1::Obstacle& given, const FindObstacleMesh& find_mesh,
                         collision::Obstacle& obstacle) {
  const v1::Shape& shape = given.shape();
  if (!given.vertices().empty() || !given.triangles().empty()) {
    if (shape.geometry_case() != v1::Shape::GEOMETRY_NOT_SET)
      refuse("give either a geometry or triangles");
    obstacle.shape = {MeshShape{}, read(shape.transform())};
  } else {
    obstacle.shape = read(shape);
    if (!shape.has_mesh()) return;
    if (shape.mesh().hash().empty()) {
      refuse(
          "the server reads no file for an obstacle; give its vertices and triangles, or the hash "
          "of a mesh asset");
    }
  }
  obstacle.mesh = find_mesh(given);
}

}  // namespace

std::vector<collision::Obstacle> read_obstacles(const v1::Collisions& collisions,
                                                const FindObstacleMesh& find_mesh) {
  if (static_cast<std::size_t>(collisions.obstacles_size()) > collision::kMaxObstacles) {
    refuse("{} obstacles are too many; the most is {}", collisions.obstacles_size(),
           collision::kMaxObstacles);
  }
  std::vector<collision::Obstacle> obstacles(collisions.obstacles_size());
  for (int index = 0; index < collisions.obstacles_size(); ++index) {
    const v1::Obstacle& given = collisions.obstacles(index);
    collision::Obstacle& obstacle = obstacles[index];
    obstacle.name = given.name().empty() ? std::to_string(index) : given.name();
    require_name(obstacle.name, "obstacle");
    in_context("obstacle", obstacle.name, [&] { read_obstacle_shape(given, find_mesh, obstacle); });
  }
  return obstacles;
}

Mesh read_obstacle_mesh(const v1::Obstacle& obstacle) {
  Mesh mesh;
  Primitive& primitive = mesh.primitives.emplace_back();
  primitive.positions.assign(obstacle.vertices().begin(), obstacle.vertices().end());
  primitive.indices.assign(obstacle.triangles().begin(), obstacle.triangles().end());
  validate(mesh);
  return mesh;
}

void write(const collision::Scene& scene, const collision::Contact& contact, v1::Contact& out) {
  out.set_node(scene.skeleton().nodes[contact.node].name);
  if (contact.obstacle >= 0) {
    out.set_obstacle(scene.obstacles()[contact.obstacle].name);
  } else {
    out.set_other_node(scene.skeleton().nodes[contact.other_node].name);
  }
  const collision::Separation& separation = contact.separation;
  out.set_depth(std::max(0.0, -separation.distance));
  out.set_clearance(std::max(0.0, separation.distance));
  write(separation.point_on_a, *out.mutable_point());
  write(separation.point_on_b, *out.mutable_other_point());
  write(separation.normal, *out.mutable_normal());
}

void write(const collision::Scene& scene, std::span<const collision::Contact> contacts,
           google::protobuf::RepeatedPtrField<v1::Contact>& out) {
  for (const collision::Contact& contact : contacts) write(scene, contact, *out.Add());
}

}  // namespace rigcast::wire
