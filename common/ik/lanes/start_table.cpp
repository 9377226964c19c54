#include "common/ik/lanes/start_table.h"

#include <cmath>

namespace rigcast::ik::lanes {

bool StartTable::suits(const Program& program) {
  const Effector& effector = program.effectors.front();
  const auto is_anywhere = [](const Number& number) {
    return number.effectors != 0 && (number.period > 0 || std::isinf(number.half_window));
  };
  return program.effectors.size() == 1 && !program.has_caps &&
         (effector.has_position || effector.angle == Effector::Angle::kRotation) &&
         std::ranges::all_of(program.numbers, is_anywhere);
}

void StartTable::build(const Program& program, const Kernel& kernel, Lanes& lanes) {
  if (kernel_.locate == kernel.locate) return;
  kernel_ = kernel;
  const std::size_t width = program.numbers.size();
  poses_.resize(kParts * kBlocksPerPart);
  values_.resize(poses_.size() * width);
  // It is built when first needed, and other attempts may then be under way.
  spared_ = lanes.numbers;
  for (int first = 0; first < std::ssize(poses_) * simd::kMaxLanes; first += kernel.lanes) {
    const int block = first / simd::kMaxLanes;
    const int place = first % simd::kMaxLanes;
    for (std::size_t i = 0; i < width; ++i) {
      const Number& number = program.numbers[i];
      const auto lower = static_cast<float>(number.lower * number.per_unit);
      const auto upper = static_cast<float>(number.upper * number.per_unit);
      const float middle = std::isfinite(upper - lower) ? (lower + upper) / 2 : 0;
      for (int lane = 0; lane < kernel.lanes; ++lane) {
        const float value = in_window(number, lower, upper, middle, scatter(-1 - first - lane, i));
        values_[block * width + i].lane[place + lane] = lanes.numbers[i].value.lane[lane] = value;
      }
    }
    const TipPoses found = kernel.locate(program, lanes);
    for (std::size_t k = 0; k < found.size(); ++k) {
      std::copy_n(found[k].lane.begin(), kernel.lanes, poses_[block][k].lane.begin() + place);
    }
  }
  lanes.numbers = spared_;
}

StartTable::Shortlist StartTable::near(const Program& program, int part, const TipPose& target,
                                       std::span<const float> seed) const {
  const int first = part * kBlocksPerPart;
  const Nearest nearest =
      kernel_.find_nearest(program, std::span(poses_).subspan(first, kBlocksPerPart),
                           &values_[first * program.numbers.size()], target, seed);
  const auto& distances = nearest.distance.lane;
  // Ranking by counting has no branch to mispredict.
  Shortlist starts = {};
  for (int i = 0; i < simd::kMaxLanes; ++i) {
    int rank = 0;
    for (int j = 0; j < i; ++j) rank += distances[j] <= distances[i] ? 1 : 0;
    for (int j = i + 1; j < simd::kMaxLanes; ++j) rank += distances[j] < distances[i] ? 1 : 0;
    starts[rank] = (first + static_cast<int>(nearest.block.lane[i])) * simd::kMaxLanes + i;
  }
  return starts;
}

void StartTable::place(int start, int lane, Lanes& lanes) const {
  const FloatPack* values = &values_[start / simd::kMaxLanes * lanes.numbers.size()];
  for (NumberLanes& number : lanes.numbers) {
    number.value.lane[lane] = values++->lane[start % simd::kMaxLanes];
  }
}

}  // namespace rigcast::ik::lanes
