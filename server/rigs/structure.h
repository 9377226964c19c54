#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/animation/pinning/played_clips.h"
#include "common/kinematics/skeleton.h"
#include "common/wire/assets.h"
#include "server/rigs/humanoid_cache.h"
#include "server/rigs/priors.h"
#include "server/rigs/solids.h"
#include "server/store/asset_store.h"

namespace rigcast::state {

// A stored rig description, compiled.
struct Structure {
  std::string hash;
  std::vector<std::string> assets;  // Its own hash, and those of its meshes, textures and clips.
  Skeleton skeleton;
  int joint_count = 0;  // Of those that have values of their own.
  std::unique_ptr<Priors> priors;
  std::unique_ptr<Solids> solids;
  std::unique_ptr<HumanoidCache> humanoid;
  std::unique_ptr<PlayedClips> played;
};

// Compiles each structure once for as long as any rig or reader holds it. Thread-safe.
class Structures {
 public:
  explicit Structures(journal::AssetStore& assets) : assets_(assets) {}

  // Checks the rig and stores it. An asset that it names by hash is in `blobs` or stored already.
  std::shared_ptr<const Structure> add(Rig rig, wire::Blobs blobs = {});

  std::shared_ptr<const Structure> open(const std::string& hash);

 private:
  std::shared_ptr<const Structure> obtain(const std::string& hash, const wire::Blobs& blobs);

  journal::AssetStore& assets_;
  wire::AssetCache decoded_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<const Structure>> compiled_;
};

}  // namespace rigcast::state
