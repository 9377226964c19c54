#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <string>
#include "common/mesh/examples/examples.h"
#include "common/model/clip.h"
#include "common/model/mesh.h"

namespace rigcast::deform {

// What to draw in place of the deformable meshes that are not at rest, by node index.
using DrapedMeshes = std::map<int, std::shared_ptr<const Mesh>>;

// For each clip by name and each such node: the weights of morph targets that stand for keyed
// shapes.
using MorphTracks = std::map<std::string, std::map<int, Track>>;

// Lays a deformable mesh's surface over moved vertices. Edges that are sharp at rest stay sharp,
// and the others stay smooth however far they bend, across seams too.
class Drape {
 public:
  explicit Drape(const Mesh& deformable);

  // The same primitives, with normals and without examples. `vertices` are in the file's order.
  [[nodiscard]] Mesh over(const mesh_ik::Vertices& vertices) const;

 private:
  Mesh rest_;
  // For each primitive's vertices, a number shared by all that have one place and normal at rest.
  std::vector<std::vector<std::uint32_t>> fans_;
  std::size_t fan_count_ = 0;
};

}  // namespace rigcast::deform
