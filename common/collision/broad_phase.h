#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "common/collision/placement.h"

namespace rigcast::collision {

// Finds the pairs that may be near, without trying all of them in a large scene.
class BroadPhase {
 public:
  // Returns whether to go on.
  using Visit = std::function<bool(Pair)>;

  // Visits, once each, the checked pairs whose bounds are within `distance`, to which each link
  // adds its entry of `link_reach` unless that is empty. False if `visit` stopped it.
  bool for_each_near_pair(const Placement& placement, double distance,
                          std::span<const double> link_reach, const Visit& visit);

 private:
  // A tree of solids, and where it is.
  struct Group {
    const BoxTree* tree = nullptr;
    int link = 0;
    int first_solid = 0;
  };

  [[nodiscard]] double reach_of(int link) const {
    return link_reach_.empty() ? 0 : link_reach_[link];
  }
  bool try_fixed_by_kernel();
  bool try_fixed_by_tree();
  bool try_listed_pairs();
  bool try_links_by_tree();
  bool try_links(int node, int other_node);
  bool try_groups(const Group& a, int node_a, const Group& b, int node_b);
  [[nodiscard]] Group group_of(int link) const;
  [[nodiscard]] Eigen::AlignedBox3d grown_box(const Group& group, int node) const;

  const Placement* placement_ = nullptr;
  double distance_ = 0;
  std::span<const double> link_reach_;
  const Visit* visit_ = nullptr;

  std::vector<double>
      reaches_;  // For each solid that moves: its radius, its link's reach and the distance.
  std::vector<std::uint64_t> near_masks_;
  std::vector<int> solid_links_;
  std::vector<Eigen::AlignedBox3d> link_boxes_;
  BoxTree link_tree_;
};

}  // namespace rigcast::collision
