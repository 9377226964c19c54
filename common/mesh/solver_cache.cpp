#include "common/mesh/solver_cache.h"

#include <set>
#include <utility>

#include "common/mesh/deformable.h"

namespace rigcast::deform {
namespace {

constexpr std::size_t kMaxCachedSolvers = 64;

mesh_ik::Examples examples_of(const Mesh& mesh) {
  mesh_ik::Examples examples{.rest = vertices_of(mesh.examples.front())};
  for (const MeshExample& example : std::span(mesh.examples).subspan(1)) {
    examples.shapes.push_back(vertices_of(example));
  }
  examples.triangles.resize(3, static_cast<Eigen::Index>(triangle_count(mesh)));
  int* corner = examples.triangles.data();
  for (const Primitive& primitive : mesh.primitives) {
    for (const std::uint32_t index : primitive.indices) {
      *corner++ = static_cast<int>(primitive.file_vertices[index]);
    }
  }
  return examples;
}

}  // namespace

std::shared_ptr<const mesh_ik::Solver> SolverCache::solver(const std::shared_ptr<const Mesh>& mesh,
                                                           std::span<const mesh_ik::Handle> handles,
                                                           const mesh_ik::Cancelled& cancelled) {
  Entry entry = find(mesh, handles);
  if (entry.solver) return entry.solver;

  Shared& shared = *entry.shared;
  {
    const std::lock_guard lock(shared.building);
    if (!shared.space) shared.space = mesh_ik::make_example_space(examples_of(*mesh), cancelled);
  }
  entry.solver = std::make_shared<const mesh_ik::Solver>(shared.space, handles, cancelled);
  entry.space_bytes = mesh_ik::byte_size(*shared.space);
  entry.solver_bytes = entry.solver->byte_size();
  keep(entry);
  return entry.solver;
}

SolverCache::Entry SolverCache::find(const std::shared_ptr<const Mesh>& mesh,
                                     std::span<const mesh_ik::Handle> handles) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Shared> shared;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    // Comparing owners takes no reference, which could make this thread free a mesh.
    const std::weak_ptr<const Mesh>& known = entry->shared->mesh;
    if (known.owner_before(mesh) || mesh.owner_before(known)) continue;
    shared = entry->shared;
    if (entry->solver && entry->solver->fits(handles)) {
      entries_.splice(entries_.begin(), entries_, entry);
      return *entry;
    }
  }
  if (!shared) {
    shared = std::make_shared<Shared>();
    shared->mesh = mesh;
    entries_.push_front({shared, nullptr});
  }
  return {shared, nullptr};
}

void SolverCache::keep(Entry entry) {
  std::list<Entry> dropped;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& e) { return e.shared == entry.shared && !e.solver; });
  entries_.push_front(std::move(entry));
  std::set<const Shared*> counted;
  std::size_t bytes = 0;
  std::size_t kept = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto at = next++;
    const Shared& shared = *at->shared;
    if (!shared.mesh.expired()) {
      if (counted.insert(&shared).second) bytes += at->space_bytes;
      bytes += at->solver_bytes;
      ++kept;
      if (kept == 1 || (kept <= kMaxCachedSolvers && bytes <= budget_bytes_)) continue;
    }
    dropped.splice(dropped.end(), entries_, at);
  }
}

}  // namespace rigcast::deform
