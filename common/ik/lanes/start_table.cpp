#include "common/ik/lanes/start_table.h"

namespace rigcast::arm {

void StartTable::build(const Chain& chain, const Kernel& kernel, Lanes& lanes) {
  if (kernel_.locate == kernel.locate) return;
  kernel_ = kernel;
  for (int first = 0; first < kCount; first += kernel.lanes) {
    for (int lane = 0; lane < kernel.lanes; ++lane) place_start(chain, first + lane, lane, lanes);
    const TipPoses found = kernel.locate(chain, lanes);
    for (std::size_t k = 0; k < found.size(); ++k) {
      std::copy_n(found[k].lane.begin(), kernel.lanes,
                  poses_[first / simd::kMaxLanes][k].lane.begin() + first % simd::kMaxLanes);
    }
  }
}

StartTable::Shortlist StartTable::near_target(const Chain& chain, const Lanes& lanes,
                                              int lane) const {
  const NearestPoses nearest = kernel_.find_nearest(chain, poses_, lanes, lane);
  const auto& distances = nearest.distance.lane;
  // Ranking by counting has no branch to mispredict.
  Shortlist starts = {};
  for (int i = 0; i < simd::kMaxLanes; ++i) {
    int rank = 0;
    for (int j = 0; j < i; ++j) rank += distances[j] <= distances[i] ? 1 : 0;
    for (int j = i + 1; j < simd::kMaxLanes; ++j) rank += distances[j] < distances[i] ? 1 : 0;
    starts[rank] = static_cast<int>(nearest.block.lane[i]) * simd::kMaxLanes + i;
  }
  return starts;
}

}  // namespace rigcast::arm
