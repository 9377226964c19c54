#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ik/solve.h"
#include "rigcast/v1/pose_service.pb.h"
#include "state/change.h"
#include "state/mesh_drags.h"

namespace rigcast::state {

// The drags in progress on one rig. They lie over its stored pose and are solved as one problem.
// It keeps no pose: each call takes the one shown and gives the next. Only the rig's writer calls.
class DragSet {
 public:
  explicit DragSet(deform::SolverCache& solvers) : meshes_(solvers) {}

  std::uint64_t begin(const std::string& user);

  // Replaces what the drag holds and solves. If it throws, the drag holds what it held.
  Pose step(std::uint64_t id, v1::DragRequest request, const Snapshot& now,
            const ik::Cancelled& cancelled, v1::DragResponse& reply);

  // The drag's own work as a change, without what only other drags have moved. Nothing if it has
  // changed nothing.
  std::optional<Draft> draft(std::uint64_t id, const Snapshot& now);

  // Forgets a drag whose work is stored.
  void end(std::uint64_t id);

  // Forgets a drag, and gives the pose without its work; nothing if it had done none.
  std::optional<Pose> discard(std::uint64_t id, const Snapshot& now);

  // The pose to show once `stored` has taken the place of `now.stored`. Drags that the change has
  // made meaningless stop, and hear of it at their next call.
  Pose follow(const Snapshot& now, const Contents& stored);

  [[nodiscard]] const std::string& user(std::uint64_t id) { return at(id).user; }
  [[nodiscard]] v1::DragList list() const;

  // The stored pins, with those that are being dragged where their drags have them.
  [[nodiscard]] v1::PinList pins(const Contents& stored) const;

  // The same for the shapes of meshes.
  v1::DeformationList deformations(const Contents& stored);

 private:
  struct Held {
    std::uint64_t id = 0;
    std::string user;
    std::optional<v1::DragRequest> step;  // Unset before the first, and after a failure.
    std::uint64_t turn = 0;               // Greatest for the drag that moved last.
    std::string failure;
  };

  Held& at(std::uint64_t id);
  [[nodiscard]] std::vector<const Held*> moving() const;
  [[nodiscard]] MeshDrags::Steps steps_except(const Held* drag) const;
  Pose without_others(const Held& drag, const Contents& stored, Pose own, const Pose& others);
  Pose settle(const Contents& stored, Pose pose);
  bool solve(const std::vector<const Held*>& drags, const Contents& stored, const v1::PinList& pins,
             Pose& pose, const ik::Cancelled& cancelled = {});

  std::vector<Held> drags_;
  MeshDrags meshes_;
  std::uint64_t last_id_ = 0;
  std::uint64_t last_turn_ = 0;
  std::optional<ik::Workspace> workspace_;  // Only while there are drags.
  ik::Answer answer_;
  std::vector<ik::StyleUse> styles_;  // Those of the last solve, at the points where it ended.
};

}  // namespace rigcast::state
