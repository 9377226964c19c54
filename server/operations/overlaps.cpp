#include "server/operations/overlaps.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/collision/checker.h"
#include "server/rigs/loops.h"
#include "server/rigs/problems.h"

namespace rigcast::state {

std::vector<Exclusion> overlapping_pairs(const std::shared_ptr<const Structure>& structure,
                                         std::span<const double> pose) {
  const auto scene = read_scene(structure);
  collision::Checker checker(*scene);
  checker.place(pose);
  const std::vector<SkeletonNode>& nodes = structure->skeleton.nodes;
  std::vector<Exclusion> pairs;
  for (const collision::Contact& contact : checker.contacts().contacts) {
    pairs.push_back({nodes[contact.other_node].name, nodes[contact.node].name});
  }
  return pairs;
}

std::optional<std::string> warning_of_overlaps(const std::shared_ptr<const Structure>& structure) {
  const Skeleton& skeleton = structure->skeleton;
  const auto has_collision_shape = [](const SkeletonNode& node) {
    return std::ranges::any_of(node.source->shapes, &Shape::collision);
  };
  if (std::ranges::none_of(skeleton.nodes, has_collision_shape)) return std::nullopt;
  const std::vector<Exclusion> pairs = overlapping_pairs(structure, closed_rest_pose(skeleton));
  if (pairs.empty()) return std::nullopt;
  return fmt::format(
      "'{}' and '{}' overlap at rest{}, which collision checks will report; if they are meant to, "
      "load "
      "an SRDF with --srdf or run 'rigcast exclude RIG --overlapping'",
      pairs.front().node, pairs.front().other_node,
      pairs.size() > 1
          ? fmt::format(", like {} more pair{}", pairs.size() - 1, pairs.size() > 2 ? "s" : "")
          : "");
}

}  // namespace rigcast::state
