#pragma once

#include <span>
#include <vector>

#include "common/mesh/examples/example_space.h"
#include "common/mesh/solver/solver.h"

namespace rigcast::mesh_ik {

// Where handles ask the mesh to be, a column for each pinned point and free group.
struct Targets {
  Vertices pins;
  Vertices group_means;
};

// What a set of handles holds, apart from where: points that are pinned, and free groups, of which
// only the mean is held.
class HandleConstraints {
 public:
  // Throws for an empty handle, a vertex that the mesh lacks, or past a limit.
  HandleConstraints(const ExampleSpace& space, std::span<const Handle> handles);

  [[nodiscard]] bool fits(std::span<const Handle> handles) const;

  // Throws unless the handles fit, their numbers are sound, and those that share a point agree.
  [[nodiscard]] Targets targets(const ExampleSpace& space, std::span<const Handle> handles) const;

  [[nodiscard]] bool empty() const { return handles_.empty(); }
  [[nodiscard]] const std::vector<int>& pins() const { return pins_; }
  [[nodiscard]] bool is_pinned(int point) const { return pin_of_point_[point] >= 0; }
  // The points of each, one for each of its vertices.
  [[nodiscard]] const std::vector<std::vector<int>>& free_groups() const { return free_groups_; }

 private:
  std::vector<Handle> handles_;
  std::vector<bool> is_free_;  // For each handle.
  std::vector<int> pins_;
  std::vector<int> pin_of_point_;  // Into pins_, or -1.
  std::vector<std::vector<int>> free_groups_;
};

}  // namespace rigcast::mesh_ik
