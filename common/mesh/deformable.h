#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/mesh/examples/examples.h"

// Finding a rig's deformable meshes. A node has at most one, so each goes by its node's name.
namespace rigcast::deform {

// The skeleton owns what it points to.
struct Deformable {
  int node = 0;
  const std::string* name = nullptr;  // The node's.
  const Shape* shape = nullptr;
  const Asset<Mesh>* asset = nullptr;  // It has its data.

  [[nodiscard]] const Mesh& mesh() const { return *asset->data; }
};

std::optional<Deformable> deformable_at(const Skeleton& skeleton, int node);

// In the order of their nodes.
std::vector<Deformable> deformables(const Skeleton& skeleton);

// That of the named node or, given no name, the only one. Throws if there is none, or if it is too
// large to solve.
Deformable find_deformable(const Skeleton& skeleton, const std::string& node);

std::size_t triangle_count(const Mesh& mesh);

mesh_ik::Vertices vertices_of(const MeshExample& example);

// The weights of the rest shape alone.
std::vector<double> rest_weights(const Mesh& mesh);

}  // namespace rigcast::deform
