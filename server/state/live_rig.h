#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "state/archive.h"
#include "state/drag_set.h"
#include "state/feed.h"

namespace rigcast::state {

// Whatever goes by one name: a rig, or the gap before or after one. It has one writer at a time.
// Readers go to the feed, and never wait for the writer.
class LiveRig {
 public:
  LiveRig(Version version, const Archive& archive, const Clock& clock);

  [[nodiscard]] Feed& feed() { return feed_; }

  // The one path for durable changes: validate, compute, append to the journal, publish.
  Receipt change(const Command& command, v1::ChangeKind kind, const Compute& compute);

  // Drag, in drag.h, is the way to call these.
  std::uint64_t begin_drag(const std::string& user);
  v1::DragResponse step_drag(std::uint64_t id, v1::DragRequest step,
                             const ik::Cancelled& cancelled);
  v1::DragResponse commit_drag(std::uint64_t id);
  v1::DragResponse cancel_drag(std::uint64_t id);

 private:
  // The caller of each of these holds `writer_`.
  Receipt commit(const Snapshot& now, const Command& command, v1::ChangeKind kind, Draft draft,
                 std::optional<std::uint64_t> ended_drag = {});
  std::shared_ptr<const Snapshot> show(Version version, Pose pose);
  std::shared_ptr<const Snapshot> drop_drag(std::uint64_t id);

  const Archive& archive_;
  const Clock& clock_;
  Feed feed_;
  std::mutex writer_;
  DragSet drags_;
};

}  // namespace rigcast::state
