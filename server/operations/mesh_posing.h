#pragma once

#include <string>

#include "rigcast/v1/mesh_service.pb.h"
#include "server/live/registry.h"
#include "server/rigs/meshes.h"

// Durable changes to deformable meshes. mesh_service.proto says what each does.
namespace rigcast::state {

v1::ApplyMeshResponse apply_mesh(Registry& registry, const v1::ApplyMeshRequest& request,
                                 const std::string& user, const mesh_ik::Cancelled& cancelled = {});

Receipt reset_mesh(Registry& registry, const v1::ResetMeshRequest& request,
                   const std::string& user);

}  // namespace rigcast::state
