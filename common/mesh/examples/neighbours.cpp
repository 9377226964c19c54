#include "common/mesh/examples/neighbours.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/mesh/examples/disjoint_sets.h"

namespace rigcast::mesh_ik {
namespace {

using Link = std::pair<int, int>;

// Elements that share an edge, in the order of the edges. Those are sorted by their lower end by
// counting, which leaves only a few at each point to compare.
std::vector<Link> links_across_edges(const std::vector<Element>& elements, int points) {
  const auto for_each_edge = [&](auto visit) {
    for (int i = 0; i < std::ssize(elements); ++i) {
      const std::array<int, 3>& corners = elements[i].corners;
      for (int k = 0; k < 3; ++k) {
        const auto [low, high] = std::minmax(corners[k], corners[(k + 1) % 3]);
        visit(low, high, i);
      }
    }
  };
  std::vector<int> starts(points + 1);
  for_each_edge([&](int low, int, int) { ++starts[low]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<int, int>> edges(starts.back());  // The higher end, and the element.
  for_each_edge([&](int low, int high, int element) { edges[--starts[low]] = {high, element}; });

  std::vector<Link> links;
  links.reserve(edges.size() / 2);
  for (int point = 0; point < points; ++point) {
    std::sort(edges.begin() + starts[point], edges.begin() + starts[point + 1]);
    for (int i = starts[point] + 1; i < starts[point + 1]; ++i) {
      if (edges[i].first != edges[i - 1].first) continue;
      links.emplace_back(edges[i - 1].second, edges[i].second);
    }
  }
  return links;
}

// Ties, and triangles that meet only at a corner.
void link_across_corners(const std::vector<Element>& elements, int points,
                         std::vector<Link>& links) {
  DisjointSets linked(elements.size());
  for (const auto& [a, b] : links) linked.join(a, b);
  std::vector<int> first_at_point(points, -1);
  for (int i = 0; i < std::ssize(elements) && linked.count() > 1; ++i) {
    for (const int point : elements[i].corners) {
      int& first = first_at_point[point];
      if (first < 0) first = i;
      if (linked.join(first, i)) links.emplace_back(first, i);
    }
  }
}

}  // namespace

Neighbours::Neighbours(const std::vector<Element>& elements, int points)
    : starts_(elements.size() + 1) {
  std::vector<Link> links = links_across_edges(elements, points);
  link_across_corners(elements, points, links);
  for (const auto& [a, b] : links) {
    ++starts_[a + 1];
    ++starts_[b + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  all_.resize(starts_.back());
  std::vector<int> ends = starts_;
  for (const auto& [a, b] : links) {
    all_[ends[a]++] = b;
    all_[ends[b]++] = a;
  }
}

}  // namespace rigcast::mesh_ik
