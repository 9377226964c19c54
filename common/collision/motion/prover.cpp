#include "common/collision/motion/prover.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "common/kinematics/travel.h"
#include "common/model/limits.h"

namespace rigcast::collision {
namespace {

// A pair that is unproved over a motion this short, as a share of the length scale, is touching.
constexpr double kResolutionShare = 1e-5;
// A stretch with more near pairs than this is halved before they are listed.
constexpr std::size_t kMaxNearPairs = 20'000;

}  // namespace

std::optional<Blockage> Prover::check(std::span<const double> from, std::span<const double> to,
                                      const ProofOptions& options) {
  const Skeleton& skeleton = checker_.scene().skeleton();
  set_steady_rates(skeleton, from, to, steady_.rates, steady_joints_);
  const auto blend = [&](double share, std::span<double> pose) {
    for (const int joint : steady_joints_)
      blend_joint(skeleton.joints[joint], from, to, share, pose);
  };
  steady_.pose_at = std::cref(blend);
  return check(steady_, from, options);
}

// Any blockage is soonest met breadth first. The first one is met depth first, from the start.
std::optional<Blockage> Prover::check(const Course& course, std::span<const double> start,
                                      const ProofOptions& options) {
  resolution_ = kResolutionShare * checker_.scene().model().length_scale();
  pose_.assign(start.begin(), start.end());
  course.pose_at(0.5, pose_);
  sweep_.begin(checker_.scene().model(), course.rates, pose_);
  stretches_.assign(1, {});
  pairs_.clear();
  std::optional<Blockage> blockage;
  for (int count = 0; options.first ? !stretches_.empty() : count < std::ssize(stretches_);
       ++count) {
    const Stretch stretch = options.first ? stretches_.back() : stretches_[count];
    if (options.first) {
      stretches_.pop_back();
      pairs_.resize(stretch.pairs ? stretch.pairs->second : 0);
    }
    const double middle = std::midpoint(stretch.from, stretch.to);
    course.pose_at(middle, pose_);
    checker_.place(pose_);
    sweep_.start_from(checker_.placement());
    checker_.poll();
    const bool exhausted = count >= options.max_poses && stretch.pairs;
    const std::optional<Pair> touching =
        exhausted ? pairs_[stretch.pairs->first] : examine(stretch, options);
    if (!touching) continue;
    blockage = {*touching, middle, options.first ? stretch.from : 0};
    const double closing = (middle - stretch.from) * sweep_.approach_of(*touching).speed;
    if (!options.first || exhausted || !(closing > resolution_) || middle == stretch.from) break;
    stretches_.assign(1, {stretch.from, middle, stretch.pairs});
  }
  return blockage;
}

// Returns a pair that blocks the middle, or else queues what is left unproved.
std::optional<Pair> Prover::examine(const Stretch& stretch, const ProofOptions& options) {
  const double half = (stretch.to - stretch.from) / 2;
  std::pair run = stretch.pairs.value_or(std::pair(pairs_.size(), pairs_.size()));
  if (!stretch.pairs) {
    if (!gather_near_pairs(half, options.ignored)) {
      pairs_.resize(run.first);
      return split_crowded(stretch, options);
    }
    run.second = pairs_.size();
  }
  const std::size_t first_unproved = pairs_.size();
  double covered = half;
  for (std::size_t at = run.first; at < run.second; ++at) {
    const Pair pair = pairs_[at];
    const double proved = proved_share(pair, half);
    if (proved < 0) return pair;
    if (proved > half) continue;
    pairs_.push_back(pair);
    covered = std::min(covered, proved);
  }
  if (pairs_.size() == first_unproved) return std::nullopt;
  const std::pair unproved(first_unproved, pairs_.size());
  push({stretch.from, stretch.from + (half - covered), unproved},
       {stretch.to - (half - covered), stretch.to, unproved});
  return std::nullopt;
}

bool Prover::gather_near_pairs(double half, std::span<const Pair> ignored) {
  const std::span<const Link> links = checker_.scene().model().links();
  link_reach_.assign(links.size(), 0);
  for (int link = 1; link < std::ssize(links); ++link) {
    if (links[link].tree.size() > 0) link_reach_[link] = half * sweep_.speed_of(link);
  }
  const std::size_t most = pairs_.size() + kMaxNearPairs;
  const auto add = [&](Pair pair) {
    if (!std::ranges::binary_search(ignored, pair)) pairs_.push_back(pair);
    // Once the links hardly move, halving would thin the pairs out no further.
    return pairs_.size() != most ||
           std::ranges::max(link_reach_) < 0.01 * checker_.scene().model().length_scale();
  };
  return checker_.for_each_near_pair(checker_.scene().margin(), link_reach_, std::cref(add));
}

std::optional<Pair> Prover::split_crowded(const Stretch& stretch, const ProofOptions& options) {
  for (const Pair pair :
       checker_.pairs_within(checker_.scene().margin(), options.ignored.size() + 1)) {
    if (!std::ranges::binary_search(options.ignored, pair)) return pair;
  }
  const double middle = std::midpoint(stretch.from, stretch.to);
  const double widest = std::ranges::max(link_reach_);
  // A plane that turns sweeps without bound, so nothing can be proved of it.
  if (!(widest < kMaxMagnitude)) return checker_.pairs_within(kBoundless, 1).front();
  push({stretch.from, middle}, {middle, stretch.to});
  return std::nullopt;
}

// How far to either side of the placed pose a pair is proved apart. Negative if it is touching.
double Prover::proved_share(Pair pair, double half) {
  const Placement& placement = checker_.placement();
  const double margin = checker_.scene().margin();
  const auto [speed, kept] = sweep_.approach_of(pair);
  const double needed = (margin + half * speed) / kept;
  double gap = placement.rough_gap(pair);
  // Where even the shapes' true gap could not do, the stretch is halved without a closer look.
  const bool hopeless = gap > margin && gap + placement.sphere(pair.solid).w() < needed &&
                        4 * (gap - margin) > resolution_;
  if (!(gap > needed) && !hopeless)
    gap = std::max(gap, checker_.proved_gap(pair, {margin, needed}));
  if (gap > needed) return kUnbounded;
  const double room = gap * kept - margin;
  return room > 0 && half * speed > resolution_ ? room / speed : -1;
}

void Prover::push(const Stretch& earlier, const Stretch& later) {
  stretches_.push_back(later);
  stretches_.push_back(earlier);
}

double Prover::closing_speed(Pair pair) {
  sweep_.start_from(checker_.placement());
  return sweep_.approach_of(pair).speed;
}

}  // namespace rigcast::collision
