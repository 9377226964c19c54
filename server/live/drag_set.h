#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/ik/solve.h"
#include "rigcast/v1/pose_service.pb.h"
#include "server/live/drag_step.h"
#include "server/live/mesh_drags.h"
#include "server/rigs/change.h"

namespace rigcast::state {

// The drags in progress on one rig. They lie over its stored pose and are solved as one problem.
// It keeps no pose: each call takes the one shown and gives the next. Only the rig's writer calls.
class DragSet {
 public:
  DragSet(deform::SolverCache& solvers, PinCache& stored_pins)
      : meshes_(solvers), stored_pins_(stored_pins) {}

  std::uint64_t begin(const std::string& user);

  // Replaces what the drag holds and solves. If it throws, the drag holds what it held. Its first
  // step takes the joints that it moves from `streamed`: the pose with any streams laid over it.
  Pose step(std::uint64_t id, v1::DragRequest request, const Snapshot& now, const Pose& streamed,
            const ik::Cancelled& cancelled, v1::DragResponse& reply);

  // The drag's own work as a change, without what only other drags have moved. Nothing if it has
  // changed nothing.
  std::optional<Draft> draft(std::uint64_t id, const Snapshot& now);

  // Forgets a drag whose work is stored.
  void end_stored(std::uint64_t id, const Skeleton& skeleton);

  // Forgets a drag, and gives the pose without its work; nothing if it had done none.
  std::optional<Pose> discard(std::uint64_t id, const Snapshot& now);

  // The pose to show once `stored` has taken the place of `now.stored`. Drags that the change has
  // made meaningless stop, and hear of it at their next call.
  Pose follow(const Snapshot& now, const Contents& stored);

  [[nodiscard]] const std::string& user(std::uint64_t id) { return at(id).user; }

  // It rises whenever a drag moves or ends. While it and the rig's structure and items stay the
  // same, so do the three lists below.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  [[nodiscard]] v1::DragList list() const;

  // The stored pins, with those that are being dragged where their drags have them.
  [[nodiscard]] Pins pins(const Contents& stored) const;

  // The same for the shapes of meshes.
  v1::DeformationList deformations(const Contents& stored);

 private:
  struct Entry {
    std::uint64_t id = 0;
    std::string user;
    std::optional<DragStep> step{};  // Unset before the first, and after a failure.
    v1::DragRequest request{};       // What `step` was resolved from, for watchers and the history.
    std::uint64_t moved_at = 0;      // The generation of its last step.
    Pose step_seed{};                // Shown when that step came. Empty after an edit.
    std::string failure{};
  };

  void end(std::uint64_t id);
  Entry& at(std::uint64_t id);
  void stop(Entry& drag, std::string failure);
  void resolve_again(const Contents& before, const Contents& after, const Pose& under, Pose& shown);
  [[nodiscard]] std::vector<const Entry*> moving() const;
  [[nodiscard]] MeshDrags::Steps steps_except(const Entry* drag) const;
  Pose without_others(const Entry& drag, const Contents& stored, Pose own, const Pose& others);
  Pose solve_over(const Contents& stored, Pose pose);
  void report(const Entry& drag, const Skeleton& skeleton, const Pins& pins, bool solved,
              const Pose& pose, v1::DragResponse& reply);
  bool solve(std::vector<const Entry*> drags, const Contents& stored, const Pins& pins,
             ik::Continuity& continuity, Pose& pose, const ik::Cancelled& cancelled = {});

  std::vector<Entry> drags_;
  MeshDrags meshes_;
  PinCache& stored_pins_;
  std::uint64_t last_id_ = 0;
  std::uint64_t generation_ = 0;
  std::optional<ik::Workspace> workspace_;  // Only while there are drags.
  ik::Continuity continuity_;               // Its home is the pose beneath the drags.
  ik::Answer answer_;
  HoldResult held_;                   // For the drag that moved last.
  std::vector<ik::StyleUse> styles_;  // Those of the last solve, at the points where it ended.
  std::shared_ptr<const collision::Scene> scene_;  // What the last solve avoided, if anything.
};

}  // namespace rigcast::state
