#pragma once

#include <functional>
#include <string>

#include "common/ik/solve.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "server/live/registry.h"

namespace rigcast::state {

using BakeProgress = std::function<void(const v1::BakeClipResponse&)>;

// Solves on a snapshot, so that the rig stays free meanwhile, and then stores the clip.
v1::BakeClipResponse bake_clip(Registry& registry, const v1::BakeClipRequest& request,
                               const std::string& user, const BakeProgress& progress = {},
                               const ik::Cancelled& cancelled = {});

}  // namespace rigcast::state
