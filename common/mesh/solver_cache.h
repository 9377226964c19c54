#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <span>

#include "common/mesh/solver/solver.h"
#include "common/model/mesh.h"

namespace rigcast::deform {

// Keeps meshes factored for the sets of handles that were used last. Thread-safe: nothing is
// factored under its lock, so a large mesh delays only those who ask for that mesh.
class SolverCache {
 public:
  static constexpr std::size_t kDefaultBytes = std::size_t{1} << 30;

  // The latest solver is kept whatever its size.
  explicit SolverCache(std::size_t budget_bytes = kDefaultBytes) : budget_bytes_(budget_bytes) {}

  // A solver that fits the handles. The mesh must be deformable.
  std::shared_ptr<const mesh_ik::Solver> solver(const std::shared_ptr<const Mesh>& mesh,
                                                std::span<const mesh_ik::Handle> handles,
                                                const mesh_ik::Cancelled& cancelled = {});

 private:
  // What all the solvers of one mesh share. The first to need it builds it while the rest wait.
  struct Shared {
    std::weak_ptr<const Mesh> mesh;
    std::mutex building;
    std::shared_ptr<const mesh_ik::ExampleSpace> space;
  };
  struct Entry {
    std::shared_ptr<Shared> shared;
    std::shared_ptr<const mesh_ik::Solver> solver;  // Null in the entry that first claims a mesh.
    std::size_t space_bytes = 0;
    std::size_t solver_bytes = 0;
  };

  Entry find(const std::shared_ptr<const Mesh>& mesh, std::span<const mesh_ik::Handle> handles);
  void keep(Entry entry);

  const std::size_t budget_bytes_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The latest used comes first.
};

}  // namespace rigcast::deform
