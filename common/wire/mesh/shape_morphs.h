#pragma once

#include <span>

#include "common/kinematics/skeleton.h"
#include "common/mesh/drape.h"
#include "common/mesh/solver_cache.h"

namespace rigcast::wire {

// Turns the keyed shapes of these clips into morph targets, for a format that knows no others. Each
// of their meshes in `draped` gets targets: the keys, and shapes between them where the mesh bends.
deform::MorphTracks add_shape_morphs(const Skeleton& skeleton,
                                     std::span<const SkeletonClip* const> clips,
                                     deform::SolverCache& solvers,
                                     const mesh_ik::Cancelled& cancelled,
                                     deform::DrapedMeshes& draped);

}  // namespace rigcast::wire
