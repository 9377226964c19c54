#pragma once

#include <cstdint>
#include <optional>

#include "server/live/drag_set.h"

namespace rigcast::state {

// Makes a snapshot's lists of pins, drags and mesh shapes. A list that has not changed stays the
// same object, which spares every watcher from sending it again. A frame of playback, or a change
// to the pose alone, makes and compares none of them. Only the rig's writer calls.
class WatchedLists {
 public:
  // `next` has its version already, and follows `before`.
  // `frame_items` take the place of the stored ones, unless they are null.
  void fill(DragSet& drags, const std::shared_ptr<const Items>& frame_items, const Snapshot& before,
            Snapshot& next);

 private:
  std::shared_ptr<const Items> frame_items_;
  // What the last lists were made from.
  std::uint64_t drag_generation_ = 0;
  std::optional<Pins> pins_;
};

}  // namespace rigcast::state
