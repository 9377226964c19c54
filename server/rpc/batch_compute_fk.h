#pragma once

#include <functional>

#include "rigcast/v1/kinematics_service.pb.h"
#include "state/snapshot.h"

namespace rigcast::rpc {

void batch_compute_fk(const state::Snapshot& now, const v1::BatchComputeFkRequest& request,
                      const std::function<bool()>& cancelled, v1::BatchComputeFkResponse& response);

}  // namespace rigcast::rpc
