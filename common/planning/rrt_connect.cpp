#include "common/planning/rrt_connect.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rigcast::planning {
namespace {

// The longest edge, as a share of the space's extent.
constexpr double kLongestEdgeShare = 0.09;
// A state from which growing has failed takes shorter steps, down to this share of the longest.
constexpr double kShortEdgeShare = 0.25;
constexpr double kEdgeShrinking = 0.7;
// One that has failed this often is wedged in, and tries steps of any length, however short.
constexpr int kFailuresWhenWedged = 48;

class Tree {
 public:
  Tree(Space& space, const State& root) : space_(space) { add(root, -1); }

  [[nodiscard]] std::size_t size() const { return parents_.size(); }
  [[nodiscard]] std::span<const double> state(int index) const {
    return std::span(states_).subspan(index * space_.width(), space_.width());
  }

  [[nodiscard]] int nearest_to(std::span<const double> target) const {
    int nearest = 0;
    double least = kUnbounded;
    for (int index = 0; index < std::ssize(parents_); ++index) {
      const double distance = space_.squared_distance(state(index), target);
      nearest = distance < least ? index : nearest;
      least = std::min(distance, least);
    }
    return nearest;
  }

  struct Growth {
    int index = -1;  // Of the new state. -1 if the way is blocked.
    bool arrived = false;
  };

  // One edge from a state toward a target.
  Growth grow(int from, std::span<const double> target) {
    const double longest = kLongestEdgeShare * space_.extent() * edge_share(failures_[from]);
    const double distance = space_.distance(state(from), target);
    const bool arrives = distance <= longest;
    space_.blend(state(from), target, arrives ? 1 : longest / distance, next_);
    if (!space_.project(next_) || !space_.is_free(next_) ||
        !space_.seems_free(state(from), next_)) {
      ++failures_[from];
      return {};
    }
    add(next_, from);
    return {static_cast<int>(size()) - 1, arrives && std::ranges::equal(next_, target)};
  }

  // Edge after edge, for as long as that brings it nearer. Returns the state at the target, or -1.
  int reach(std::span<const double> target) {
    for (int from = nearest_to(target);;) {
      const Growth growth = grow(from, target);
      if (growth.index < 0 || growth.arrived) return growth.index;
      const double gain =
          space_.distance(state(from), target) - space_.distance(state(growth.index), target);
      if (gain < 0.5 * kShortEdgeShare * kLongestEdgeShare * space_.extent()) return -1;
      from = growth.index;
    }
  }

  [[nodiscard]] std::vector<int> way_to_root(int index) const {
    std::vector<int> way;
    for (; index >= 0; index = parents_[index]) way.push_back(index);
    return way;
  }

  // Removes a state and all that grew from it.
  void cut(int index) {
    ++failures_[parents_[index]];
    std::vector<int> new_index(size(), -1);
    int kept = 0;
    for (int old = 0; old < std::ssize(new_index); ++old) {
      const int parent = old == 0 ? -1 : new_index[parents_[old]];
      if (old == index || (old > 0 && parent < 0)) continue;
      if (kept < old) std::ranges::copy(state(old), &states_[kept * space_.width()]);
      parents_[kept] = parent;
      failures_[kept] = failures_[old];
      new_index[old] = kept++;
    }
    states_.resize(kept * space_.width());
    parents_.resize(kept);
    failures_.resize(kept);
  }

 private:
  double edge_share(int failures) {
    if (failures >= kFailuresWhenWedged && failures % 2 == 0)
      return kShortEdgeShare * std::pow(0.01, space_.draw_share());
    return std::max(kShortEdgeShare, std::pow(kEdgeShrinking, failures));
  }

  void add(const State& added, int parent) {
    states_.insert(states_.end(), added.begin(), added.end());
    parents_.push_back(parent);
    failures_.push_back(0);
  }

  Space& space_;
  std::vector<double> states_;
  std::vector<int> parents_;
  std::vector<int> failures_;
  State next_;
};

// Proves the way between two trees that meet at these states, going straight from each corner to
// the furthest one in sight. If an edge turns out to be blocked, it is cut from its tree and there
// is none.
std::vector<State> prove_way(Space& space, Tree& from_start, int start_tip, Tree& from_goal,
                             int goal_tip) {
  std::vector<int> indices = from_start.way_to_root(start_tip);
  std::ranges::reverse(indices);
  const std::size_t meeting = indices.size() - 1;
  const std::vector<int> rest = from_goal.way_to_root(goal_tip);
  indices.insert(indices.end(), rest.begin() + 1, rest.end());
  const auto corner = [&](std::size_t at) {
    return (at <= meeting ? from_start : from_goal).state(indices[at]);
  };

  std::vector<State> way{State(corner(0).begin(), corner(0).end())};
  for (std::size_t from = 0, to = indices.size() - 1; from < indices.size() - 1;) {
    const bool is_edge = to == from + 1;
    if ((is_edge || space.seems_free(corner(from), corner(to))) &&
        space.is_way_free(corner(from), corner(to))) {
      way.emplace_back(corner(to).begin(), corner(to).end());
      from = std::exchange(to, indices.size() - 1);
    } else if (!is_edge) {
      --to;
    } else {
      if (to <= meeting) {
        from_start.cut(indices[to]);
      } else {
        from_goal.cut(rest[from - meeting]);
      }
      return {};
    }
  }
  return way;
}

}  // namespace

// The smaller tree grows, since it is the one that is hemmed in. Edges are only sampled until the
// trees meet, for most of them never become part of a way.
std::vector<State> connect_by_trees(Space& space, const State& start, const State& goal,
                                    int& iterations_left) {
  Tree from_start(space, start);
  Tree from_goal(space, goal);
  State drawn;
  for (; iterations_left > 0; --iterations_left) {
    const bool grows_start = from_start.size() < from_goal.size();
    Tree& growing = grows_start ? from_start : from_goal;
    Tree& reaching = grows_start ? from_goal : from_start;
    space.draw(drawn);
    const int added = growing.grow(growing.nearest_to(drawn), drawn).index;
    const int met = added < 0 ? -1 : reaching.reach(growing.state(added));
    if (met < 0) continue;
    std::vector<State> way = prove_way(space, from_start, grows_start ? added : met, from_goal,
                                       grows_start ? met : added);
    if (!way.empty()) return way;
  }
  return {};
}

}  // namespace rigcast::planning
