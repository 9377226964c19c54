#include "common/collision/motion/guard.h"

#include <algorithm>
#include <cmath>

#include "common/kinematics/travel.h"

namespace rigcast::collision {
namespace {

// Of the length scale: about half a millimetre on an arm.
constexpr double kSkinShare = 2.5e-3;
// Of the skin. Nothing could be proved of a motion that begins nearer than this.
constexpr double kTouchingShare = 0.05;
// Of the skin: what the search for a depth may be off by.
constexpr double kDepthNoiseShare = 1e-4;
// With more pairs in collision than this, the rest block every step.
constexpr std::size_t kMaxSunkPairs = 256;
// A sunk pair is looked at each time that it may have moved this share of the smaller one's radius.
constexpr double kSunkSpacingShare = 0.25;
constexpr double kMaxSunkSamples = 512;
// A link that slides is only a skin away, so a long step takes many poses to prove.
constexpr int kMaxGuardedPoses = 16'384;

}  // namespace

double Guard::skin() const { return kSkinShare * checker_.scene().model().length_scale(); }

void Guard::begin(std::span<const double> start) {
  checker_.place(start);
  sunk_pairs_ =
      checker_.pairs_within(checker_.scene().margin() + kTouchingShare * skin(), kMaxSunkPairs);
  std::ranges::sort(sunk_pairs_);
  sunk_.clear();
  for (const Pair pair : sunk_pairs_)
    sunk_.push_back({pair, checker_.contact(pair).separation.distance});
}

std::optional<Blockage> Guard::check(std::span<const double> from, std::span<const double> to) {
  std::optional<Blockage> first = prover_.check(
      from, to, {.first = true, .max_poses = kMaxGuardedPoses, .ignored = sunk_pairs_});
  for (const Sunk& sunk : sunk_) {
    const std::optional<Blockage> deeper = check_sunk(sunk, from, to);
    if (deeper && (!first || deeper->free_until < first->free_until)) first = deeper;
  }
  return first;
}

// A depth has no proof of the kind that a gap has, so this samples: finely enough that nothing
// could pass through between two samples. On the way the pair may dip by a skin, and at the end not
// at all.
std::optional<Blockage> Guard::check_sunk(const Sunk& sunk, std::span<const double> from,
                                          std::span<const double> to) {
  place_between(from, to, 0.5);
  const double travel = prover_.closing_speed(sunk.pair);
  if (travel == 0) return std::nullopt;
  const Placement& placement = checker_.placement();
  const double radius =
      std::min(placement.solid(sunk.pair.solid).radius, placement.solid(sunk.pair.other).radius);
  const int samples =
      static_cast<int>(std::min(std::ceil(travel / (kSunkSpacingShare * radius)), kMaxSunkSamples));
  const double apart = std::max(sunk.distance, 0.0);
  for (int sample = 1; sample <= samples; ++sample) {
    const double share = static_cast<double>(sample) / samples;
    place_between(from, to, share);
    if (checker_.proved_gap(sunk.pair, {apart, apart}) > apart) continue;
    const double dip = (sample == samples ? kDepthNoiseShare : 1) * skin();
    if (checker_.contact(sunk.pair).separation.distance < sunk.distance - dip) {
      return Blockage{sunk.pair, share, (sample - 1.0) / samples};
    }
  }
  return std::nullopt;
}

std::optional<Pair> Guard::stop_short(std::span<const double> start, std::span<double> pose) {
  const std::optional<Blockage> blockage = check(start, pose);
  if (!blockage) return std::nullopt;
  place_between(start, pose, blockage->free_until);
  const double room = checker_.scene().margin() + skin() / 2;
  double retreat = std::max(skin() / (2 * prover_.closing_speed(blockage->pair)), 1e-6);
  double share = blockage->free_until;
  while (share > 0 && !(checker_.proved_gap(blockage->pair, {room, room}) > room)) {
    share = std::max(share - retreat, 0.0);
    retreat *= 2;
    place_between(start, pose, share);
  }
  const Pose stopped = between_;
  const bool open = sunk_.empty() || !check(start, stopped);
  std::ranges::copy(open ? std::span<const double>(stopped) : start, pose.begin());
  return blockage->pair;
}

void Guard::place_between(std::span<const double> from, std::span<const double> to, double share) {
  between_.assign(from.begin(), from.end());
  blend_pose(checker_.scene().skeleton(), from, to, share, between_);
  checker_.place(between_);
}

}  // namespace rigcast::collision
