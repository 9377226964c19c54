#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "server/rigs/snapshot.h"

namespace rigcast::state {

// The bytes that the markers of all rigs hold.
struct MarkerQuota {
  const std::size_t limit_bytes;
  std::atomic<std::size_t> used_bytes = 0;
};

// Checks and copies the markers that a request sets. That takes time, and needs no rig.
std::vector<ShownMarker> accept_markers(const v1::UpdateMarkersRequest& request,
                                        const std::string& user);

// The markers of one rig. Only the rig's writer calls.
class MarkerSet {
 public:
  explicit MarkerSet(MarkerQuota& quota) : quota_(quota) {}

  // Makes the request's removals and sets `accepted`. If it throws, nothing has changed.
  void update(const v1::UpdateMarkersRequest& request, std::vector<ShownMarker> accepted,
              const Skeleton& skeleton);
  void clear();

  // Gives a snapshot the markers, without copying them.
  void fill(Snapshot& snapshot) const;

 private:
  void replace(Markers markers);

  MarkerQuota& quota_;
  std::size_t bytes_ = 0;
  std::shared_ptr<const Markers> markers_ = std::make_shared<const Markers>();
  std::shared_ptr<const v1::MarkerList> list_ = std::make_shared<const v1::MarkerList>();
};

}  // namespace rigcast::state
