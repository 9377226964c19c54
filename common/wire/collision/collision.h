#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/collision/scene.h"
#include "rigcast/v1/collision.pb.h"

namespace rigcast::wire {

// Gives the mesh of an obstacle that has a hash or triangles.
using FindObstacleMesh =
    std::function<std::shared_ptr<const collision::SolidMesh>(const v1::Obstacle&)>;

// Refuses bad numbers, and more obstacles than the limit. Scene checks the rest.
std::vector<collision::Obstacle> read_obstacles(const v1::Collisions& collisions,
                                                const FindObstacleMesh& find_mesh);

// The `vertices` and `triangles` of an obstacle, validated.
Mesh read_obstacle_mesh(const v1::Obstacle& obstacle);

void write(const collision::Scene& scene, const collision::Contact& contact, v1::Contact& out);
void write(const collision::Scene& scene, std::span<const collision::Contact> contacts,
           google::protobuf::RepeatedPtrField<v1::Contact>& out);

// Says in a reply what its checks left out.
template <class Response>
void write_omissions(const collision::Scene& scene, Response& out) {
  out.set_incomplete(scene.model().is_incomplete());
  for (const std::string& warning : scene.model().warnings()) out.add_warnings(warning);
}

}  // namespace rigcast::wire
