#pragma once

#include <memory>

#include "common/planning/plan.h"
#include "rigcast/v1/collision_service.pb.h"
#include "server/rigs/contents.h"

namespace rigcast::state {

struct PlannedMotion {
  std::shared_ptr<const collision::Scene> scene;
  Pose start;
  planning::Plan plan;
};

// `current` is the pose that the request's `start` is laid over.
PlannedMotion plan_motion(const journal::AssetStore& assets, const Contents& stored,
                          const Pose& current, const v1::PlanMotionRequest& request,
                          const collision::Cancelled& cancelled);

}  // namespace rigcast::state
