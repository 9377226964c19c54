#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/mesh/solver_cache.h"
#include "server/live/feed.h"
#include "server/live/loaded_rigs.h"
#include "server/live/marker_set.h"
#include "server/live/ownership.h"
#include "server/live/playback/frame_timer.h"
#include "server/rigs/change.h"
#include "server/rigs/history/archive.h"
#include "server/rigs/limits.h"
#include "server/store/asset_store.h"
#include "server/store/journal.h"

namespace rigcast::state {

struct RegistryOptions {
  std::size_t max_rigs = kMaxRigs;
  std::size_t max_history = kMaxHistory;
  Clock clock = std::chrono::system_clock::now;
  std::size_t max_marker_bytes = kMaxServerMarkerBytes;
  std::size_t max_memory_bytes = kMaxRigMemoryBytes;
};

// Every rig, by name. Whatever uses a rig may have to read it first, and then fails with kDataLoss
// if it is damaged. Thread-safe. It must outlive its watches, drags and streams.
class Registry {
 public:
  Registry(journal::Journal& journal, journal::AssetStore& assets, RegistryOptions options = {});

  // For a store that other servers use too. Rigs that they own can then be read and watched, and
  // all else throws NotOwner. To be called while nothing else uses the registry.
  void share_through(Ownership* ownership) { ownership_ = ownership; }

  // Makes sure that the name is this server's, and gives the epoch of that claim.
  journal::Epoch own(const std::string& rig);

  // Ends the watches, drags and streams of the rigs that are no longer this server's.
  void drop_lost_rigs();

  // Throws kNotFound, suggesting a near name.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot(const std::string& rig);

  // The same, moved on to the present if a clip is playing.
  [[nodiscard]] std::shared_ptr<const Snapshot> present(const std::string& rig);

  // Runs `work` on a rig that exists, to play, record or mark it. Errors name the rig.
  void with_rig(const std::string& rig, const std::function<void(LiveRig&)>& work);

  // Null if there is no such rig.
  [[nodiscard]] std::shared_ptr<const Snapshot> find(const std::string& rig);

  // These two read no rig.
  [[nodiscard]] bool exists(const std::string& rig) const { return journal_.head(rig).exists; }
  [[nodiscard]] std::size_t count() const { return journal_.rig_count(); }

  // By name, the damaged ones too.
  [[nodiscard]] std::vector<v1::RigInfo> list();

  // Makes a durable change, or repeats the receipt of the one that had this request id. Only a load
  // may name a rig that does not exist, and only a load, restore or deletion one that is damaged.
  // If it throws, nothing has changed; errors name the rig.
  Receipt change(const Command& command, v1::ChangeKind kind, const Compute& compute);

  // The rig need not exist: a watch follows the name.
  std::unique_ptr<Watch> watch(const std::string& rig, const std::string& user,
                               std::function<void()> wake);

  // The same for a name that has to be this server's.
  std::unique_ptr<Watch> watch_owned(const std::string& rig, Watchers watchers,
                                     std::function<void()> wake);

  // Whether watch() would have to read the rig, make a frame of it or ask another server.
  [[nodiscard]] bool is_slow_to_watch(const std::string& rig) const;

  [[nodiscard]] Structures& structures() { return structures_; }
  [[nodiscard]] journal::AssetStore& assets() { return assets_; }
  [[nodiscard]] deform::SolverCache& solvers() { return solvers_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }
  [[nodiscard]] const LoadedRigs& loaded() const { return loaded_; }
  [[nodiscard]] const MemoryBudget& memory() const { return memory_; }
  [[nodiscard]] Time now() const { return options_.clock(); }

 private:
  friend class Drag;
  friend class JointStream;
  class Place;

  std::shared_ptr<LiveRig> open(const std::string& rig);
  // A rig that exists.
  std::shared_ptr<LiveRig> obtain(const std::string& rig);
  [[noreturn]] void fail_for_unknown(const std::string& rig) const;

  journal::Journal& journal_;
  journal::AssetStore& assets_;
  RegistryOptions options_;
  Ownership* ownership_ = nullptr;  // Null on a lone server.
  MemoryBudget memory_;
  Structures structures_;
  Archive archive_;
  deform::SolverCache solvers_;
  MarkerQuota marker_quota_{options_.max_marker_bytes};

  std::mutex places_mutex_;
  std::size_t places_taken_ = 0;  // By new rigs that are being stored.
  LoadedRigs loaded_;
  FrameTimer frame_timer_{options_.clock};  // Last, so that it stops first.
};

}  // namespace rigcast::state
