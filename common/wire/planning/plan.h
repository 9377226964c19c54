#pragma once

#include <string>

#include "common/planning/plan.h"
#include "rigcast/v1/collision_service.pb.h"

namespace rigcast::wire {

planning::PlanOptions read_plan_options(const v1::PlanMotionRequest& request);

// Why a plan has no motion, and what might help.
std::string reason_for(const collision::Scene& scene, const planning::Plan& plan);

// Everything but `revision`, `rig_id`, `sequence` and `seconds`.
void write_plan(const collision::Scene& scene, const planning::Plan& plan,
                v1::PlanMotionResponse& out);

}  // namespace rigcast::wire
