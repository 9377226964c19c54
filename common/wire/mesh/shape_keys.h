#pragma once

#include <optional>
#include <vector>

#include "common/animation/keys.h"
#include "common/wire/mesh/deformation.h"

// The shapes of deformable meshes in clips. Between keys it is the weights and the handles that are
// interpolated, so a mesh bends there as it does in a drag, and does not shrink as a morph would.
namespace rigcast::wire {

// Those that a clip gives at a time, with their nodes' full names.
std::vector<v1::MeshDeformation> sample_shapes(const SkeletonClip& clip, double time_s);

// Lays them over a list.
void show_shapes(const SkeletonClip& clip, double time_s, v1::DeformationList& list);

// Adds a key to a motion that has full names. A handle that some keys lack is added to them where
// their shapes have its vertices already.
void key_shape(Motion& motion, const deform::Deformable& mesh, const v1::MeshDeformation& shape,
               double time_s, std::optional<Interpolation> interpolation,
               deform::SolverCache& solvers);

}  // namespace rigcast::wire
