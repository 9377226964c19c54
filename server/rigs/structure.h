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
#include "server/rigs/memory_budget.h"
#include "server/rigs/name_locks.h"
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
  std::vector<MemoryBudget::Hold> memory;  // Its own, and its share in that of each asset.
};

// Compiles each structure once for as long as any rig or reader holds it. Thread-safe.
class Structures {
 public:
  Structures(journal::AssetStore& assets, MemoryBudget& budget)
      : assets_(assets), budget_(budget) {}

  // Checks the rig and stores it. An asset that it names by hash is in `blobs` or stored already.
  // If it is a changed form of `earlier`, it takes room only for what differs.
  std::shared_ptr<const Structure> add(Rig rig, wire::Blobs blobs = {},
                                       const Structure* earlier = nullptr);

  std::shared_ptr<const Structure> open(const std::string& hash);

  // Stores it and its assets again from memory, which mends any that are damaged.
  void store_again(const Structure& structure);

 private:
  // Finds things by hash for as long as someone else holds them.
  template <class Thing>
  class WeakIndex {
   public:
    std::shared_ptr<const Thing> find(const std::string& hash) const {
      const std::lock_guard lock(mutex_);
      const auto found = things_.find(hash);
      return found == things_.end() ? nullptr : found->second.lock();
    }

    void put(const std::string& hash, const std::shared_ptr<const Thing>& thing) {
      const std::lock_guard lock(mutex_);
      things_[hash] = thing;
      if (things_.size() < sweep_at_) return;
      std::erase_if(things_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = 2 * (things_.size() + 1);
    }

   private:
    mutable std::mutex mutex_;
    std::unordered_map<std::string, std::weak_ptr<const Thing>> things_;
    std::size_t sweep_at_ = 0;
  };

  std::shared_ptr<const Structure> obtain(const std::string& hash, const wire::Blobs& blobs);
  MemoryBudget::Hold memory_for_asset(const std::string& hash, const wire::Blobs& blobs);

  journal::AssetStore& assets_;
  MemoryBudget& budget_;
  wire::AssetCache decoded_;
  NameLocks compiling_;  // By hash.
  WeakIndex<Structure> compiled_;
  WeakIndex<void> asset_memory_;
};

}  // namespace rigcast::state
