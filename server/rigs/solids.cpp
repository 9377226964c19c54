#include "server/rigs/solids.h"

#include <algorithm>
#include <string_view>

#include "common/wire/assets.h"
#include "common/wire/collision/collision.h"
#include "common/wire/rig_text.h"

namespace rigcast::state {
namespace {

// Beyond either of these, the meshes that were used longest ago are forgotten.
constexpr std::size_t kObstacleMeshesKept = 64;
constexpr std::size_t kObstacleTrianglesKept = 500'000;

template <class Number>
std::string hash_of(const google::protobuf::RepeatedField<Number>& numbers) {
  return wire::content_hash(
      {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
}

}  // namespace

const collision::Model& Solids::model() {
  const std::lock_guard lock(model_mutex_);
  if (!model_) model_.emplace(skeleton_);
  return *model_;
}

std::shared_ptr<const collision::SolidMesh> Solids::mesh_of(const v1::Obstacle& obstacle) {
  const std::string& hash = obstacle.shape().mesh().hash();
  const std::string key =
      hash.empty() ? hash_of(obstacle.vertices()) + hash_of(obstacle.triangles()) : "asset " + hash;
  {
    const std::lock_guard lock(meshes_mutex_);
    if (const auto found = std::ranges::find(meshes_, key, &KeptMesh::key);
        found != meshes_.end()) {
      meshes_.splice(meshes_.begin(), meshes_, found);
      return found->mesh;
    }
  }
  const auto data = std::make_shared<const Mesh>(
      hash.empty() ? wire::read_obstacle_mesh(obstacle) : wire::decode_mesh(assets_.asset(hash)));
  KeptMesh kept{key, std::make_shared<const collision::SolidMesh>(data)};
  for (const Primitive& primitive : data->primitives)
    kept.triangles += primitive.indices.size() / 3;

  const std::lock_guard lock(meshes_mutex_);
  meshes_.push_front(kept);
  kept_triangles_ += kept.triangles;
  while (meshes_.size() > 1 &&
         (meshes_.size() > kObstacleMeshesKept || kept_triangles_ > kObstacleTrianglesKept)) {
    kept_triangles_ -= meshes_.back().triangles;
    meshes_.pop_back();
  }
  return kept.mesh;
}

}  // namespace rigcast::state
