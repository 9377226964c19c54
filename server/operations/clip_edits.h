#pragma once

#include <string>

#include "common/mesh/solver_cache.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "server/rigs/snapshot.h"

namespace rigcast::state {

// Changes a clip's name or motion, and returns the line for the history.
std::string apply_clip_edit(const v1::ClipEdit& edit, const Snapshot& now,
                            deform::SolverCache& solvers, std::string& name, Motion& motion);

}  // namespace rigcast::state
