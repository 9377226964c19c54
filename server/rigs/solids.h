#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "common/collision/scene.h"
#include "rigcast/v1/collision.pb.h"
#include "server/store/asset_store.h"

namespace rigcast::state {

// One skeleton's shapes, compiled when they are first needed, and the obstacle meshes that were
// last used with it: a drag sends the same ones at every step. Thread-safe.
class Solids {
 public:
  // Both must outlive it.
  Solids(const Skeleton& skeleton, const journal::AssetStore& assets)
      : skeleton_(skeleton), assets_(assets) {}

  const collision::Model& model();
  // For an obstacle that has a hash or triangles.
  std::shared_ptr<const collision::SolidMesh> mesh_of(const v1::Obstacle& obstacle);

 private:
  struct KeptMesh {
    std::string key;
    std::shared_ptr<const collision::SolidMesh> mesh;
    std::size_t triangles = 0;
  };

  const Skeleton& skeleton_;
  const journal::AssetStore& assets_;
  std::mutex model_mutex_;
  std::optional<collision::Model> model_;
  std::mutex meshes_mutex_;
  std::list<KeptMesh> meshes_;  // The latest used comes first.
  std::size_t kept_triangles_ = 0;
};

}  // namespace rigcast::state
