#pragma once

#include <vector>

#include "common/ik/style/style.h"
#include "rigcast/v1/style_service.pb.h"
#include "server/rigs/contents.h"
#include "server/store/asset_store.h"

namespace rigcast::state {

// The poses that a request names: a sequence for each clip, and one for each named pose. Long clips
// are thinned evenly. `info` is told where they came from.
std::vector<style::Sequence> training_poses(const journal::AssetStore& assets,
                                            const Contents& stored,
                                            const v1::TrainStyleRequest& request,
                                            v1::StyleInfo& info);

}  // namespace rigcast::state
