#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "common/mesh/solver_cache.h"
#include "server/live/feed.h"
#include "server/live/frame_timer.h"
#include "server/live/marker_set.h"
#include "server/rigs/archive.h"
#include "server/rigs/change.h"
#include "server/rigs/limits.h"
#include "server/store/asset_store.h"
#include "server/store/journal.h"

namespace rigcast::state {

struct RegistryOptions {
  std::size_t max_rigs = kMaxRigs;
  std::size_t max_history = kMaxHistory;
  Clock clock = std::chrono::system_clock::now;
  std::size_t max_marker_bytes = kMaxServerMarkerBytes;
};

// Every rig, by name. Thread-safe. It must outlive its watches, drags and streams.
class Registry {
 public:
  // Recovers the rigs that the journal holds.
  Registry(journal::Journal& journal, journal::AssetStore& assets, RegistryOptions options = {});

  // Throws kNotFound, suggesting a near name.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot(const std::string& rig) const;

  // The same, moved on to the present if a clip is playing, for which it may wait for the writer.
  [[nodiscard]] std::shared_ptr<const Snapshot> present(const std::string& rig);

  // Runs `work` on a rig that exists, to play, record or mark it. Errors name the rig.
  void with_rig(const std::string& rig, const std::function<void(LiveRig&)>& work);

  // Null if there is no such rig.
  [[nodiscard]] std::shared_ptr<const Snapshot> find(const std::string& rig) const;

  // By name.
  [[nodiscard]] std::vector<std::shared_ptr<const Snapshot>> list() const;

  // Makes a durable change, or repeats the receipt of the one that had this request id. Only a load
  // may name a rig that does not exist. If it throws, nothing has changed; errors name the rig.
  Receipt change(const Command& command, v1::ChangeKind kind, const Compute& compute);

  // The rig need not exist: a watch follows the name.
  std::unique_ptr<Watch> watch(const std::string& rig, std::string user,
                               std::function<void()> wake);

  [[nodiscard]] Structures& structures() { return structures_; }
  [[nodiscard]] journal::AssetStore& assets() { return assets_; }
  [[nodiscard]] deform::SolverCache& solvers() { return solvers_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }
  [[nodiscard]] Time now() const { return options_.clock(); }

 private:
  friend class Drag;
  friend class JointStream;

  std::shared_ptr<LiveRig> obtain(const std::string& rig);

  journal::Journal& journal_;
  journal::AssetStore& assets_;
  RegistryOptions options_;
  Structures structures_;
  Archive archive_;
  deform::SolverCache solvers_;
  MarkerQuota marker_quota_{options_.max_marker_bytes};

  std::mutex loading_;  // Keeps two loads from both taking the last free place.
  mutable std::shared_mutex mutex_;
  std::map<std::string, std::shared_ptr<LiveRig>> rigs_;
  FrameTimer frame_timer_{options_.clock};  // Last, so that it stops first.
};

}  // namespace rigcast::state
