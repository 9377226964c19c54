#pragma once

#include <functional>
#include <string>

#include "common/ik/solve.h"
#include "rigcast/v1/style_service.pb.h"
#include "server/live/registry.h"

// A rig's styles. style_service.proto says what each of these does.
namespace rigcast::state {

using TrainingProgress = std::function<void(const v1::TrainStyleResponse&)>;

// Trains on a snapshot, so that the rig stays free meanwhile, and then stores the style.
v1::TrainStyleResponse train_style(Registry& registry, const v1::TrainStyleRequest& request,
                                   const std::string& user, const TrainingProgress& progress = {},
                                   const ik::Cancelled& cancelled = {});

Receipt delete_style(Registry& registry, const v1::DeleteStyleRequest& request,
                     const std::string& user);

v1::GetStyleMapResponse map_style(const Contents& stored, const v1::GetStyleMapRequest& request);

}  // namespace rigcast::state
