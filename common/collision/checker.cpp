#include "common/collision/checker.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "common/base/error.h"

namespace rigcast::collision {

void Checker::attach(const Scene& scene, Cancelled cancelled) {
  placement_.attach(scene);
  cancelled_ = std::move(cancelled);
}

void Checker::poll() const {
  constexpr int kCallsPerPoll = 512;
  if (++polls_ < kCallsPerPoll) return;
  polls_ = 0;
  if (cancelled_ && cancelled_()) fail(ErrorCode::kCancelled, "the call was cancelled");
}

double Checker::proved_gap(Pair pair, const GapQuery& query) const {
  poll();
  return collision::proved_gap(placement_.solid(pair.solid), placement_.solid(pair.other),
                               placement_.rough_direction(pair), query);
}

Contact Checker::contact(Pair pair, double cutoff) const {
  poll();
  return {.node = scene().fixture(pair.solid).node,
          .other_node = scene().fixture(pair.other).node,
          .obstacle = std::max(pair.other - scene().first_obstacle(), -1),
          .separation = separation(placement_.solid(pair.solid), placement_.solid(pair.other),
                                   placement_.rough_direction(pair), cutoff)};
}

// Pairs that need their triangles wait, since the hulls of another may settle the matter first.
std::optional<Pair> Checker::find_collision() {
  std::optional<Pair> found;
  undecided_.clear();
  for_each_near_pair(scene().margin(), {}, [this, &found](Pair pair) {
    poll();
    const double margin = scene().margin();
    const std::optional<double> gap =
        proved_gap_of_hulls(placement_.solid(pair.solid), placement_.solid(pair.other),
                            placement_.rough_direction(pair), {margin, margin});
    if (!gap) undecided_.push_back(pair);
    if (gap && !(*gap > margin)) found = pair;
    return !found;
  });
  if (found) return found;
  const double margin = scene().margin();
  for (const Pair pair : undecided_) {
    if (!(proved_gap(pair, {margin, margin}) > margin)) return pair;
  }
  return std::nullopt;
}

std::vector<Pair> Checker::pairs_within(double distance, std::size_t most) {
  std::vector<Pair> pairs;
  for_each_near_pair(distance, {}, [&](Pair pair) {
    if (!(proved_gap(pair, {distance, distance}) > distance)) pairs.push_back(pair);
    return pairs.size() < most;
  });
  return pairs;
}

ContactList Checker::contacts(std::size_t most) {
  // Two nodes may hold thousands of shapes each. The depth is the greatest among this many pairs.
  constexpr int kMaxPairsPerContact = 64;
  const double margin = scene().margin();
  std::map<std::tuple<int, int, int>, std::pair<Contact, int>> deepest;
  ContactList list;
  list.truncated = !for_each_near_pair(margin, {}, [&](Pair pair) {
    const std::tuple key(scene().fixture(pair.solid).node, scene().fixture(pair.other).node,
                         std::max(pair.other - scene().first_obstacle(), -1));
    const auto known = deepest.find(key);
    poll();
    if (known != deepest.end() && known->second.second == kMaxPairsPerContact) return true;
    if (proved_gap(pair, {margin, margin}) > margin) return true;
    if (known == deepest.end() && deepest.size() == most) return false;
    const Contact found = contact(pair);
    auto& [kept, count] = deepest.try_emplace(key, found, 0).first->second;
    if (found.separation.distance < kept.separation.distance) kept = found;
    ++count;
    return true;
  });
  for (const auto& entry : deepest) list.contacts.push_back(entry.second.first);
  std::ranges::stable_sort(list.contacts, {},
                           [](const Contact& each) { return each.separation.distance; });
  return list;
}

// Looks ever further, so that a large scene is searched only around its nearest pair.
std::optional<Contact> Checker::nearest() {
  constexpr double kWidening = 4;
  std::optional<Contact> best;
  double least = HUGE_VAL;
  const auto consider = [&](Pair pair) {
    if (placement_.rough_gap(pair) >= least) return true;
    const Contact found = contact(pair, least);
    if (found.separation.distance < least) {
      least = found.separation.distance;
      best = found;
    }
    return true;
  };
  double distance = scene().margin() + 0.1 * scene().model().length_scale();
  while (distance < kBoundless) {
    for_each_near_pair(distance, {}, consider);
    if (least <= distance) break;
    distance = std::min(least, kWidening * distance);
  }
  return best;
}

}  // namespace rigcast::collision
