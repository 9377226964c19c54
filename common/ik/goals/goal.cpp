#include "common/ik/goals/goal.h"

#include <tuple>

#include "common/base/error.h"
#include "common/ik/goals/checks.h"
#include "common/ik/mechanism/selection.h"

namespace rigcast::ik {
namespace {

template <class Kind>
void check_kind(const Skeleton& skeleton, int node, Kind kind) {
  kind.check(skeleton, node);
  const GoalSlack slack = kind.slack_widths();
  for (const double width : slack.distance) require_not_negative(width, "slack");
  for (const double width : slack.angle_rad) require_not_negative(width, "slack");
}

}  // namespace

GoalSubject subject_of(const Goal& goal) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::kSubject; }, goal.kind);
}

GoalBlocks blocks_of(const Goal& goal) {
  return std::visit([](const auto& kind) { return kind.blocks(); }, goal.kind);
}

GoalNodes nodes_of(const Skeleton& skeleton, const Goal& goal) {
  return std::visit([&](const auto& kind) { return kind.nodes(skeleton, goal.node); }, goal.kind);
}

GoalTargets targets_of(Goal& goal) {
  return std::visit([](auto& kind) { return kind.targets(); }, goal.kind);
}

GoalSlack slack_of(Goal& goal) {
  return std::visit([](auto& kind) { return kind.slack_widths(); }, goal.kind);
}

GoalReach reach_of(const Goal& goal) {
  return std::visit([](const auto& kind) { return kind.reach(); }, goal.kind);
}

bool have_equal_cache_keys(const Goal& a, const Goal& b) {
  const auto shared = [](const Goal& goal) {
    return std::tuple(goal.node, goal.kind.index(), goal.reference, goal.stop_node, goal.weight,
                      goal.priority);
  };
  const auto is_like_b = [&]<class Kind>(const Kind& kind) {
    return kind.cache_key() == std::get<Kind>(b.kind).cache_key();
  };
  return shared(a) == shared(b) && std::visit(is_like_b, a.kind);
}

void check_goal(const Skeleton& skeleton, const Goal& goal) {
  for (const int node : {goal.node, goal.reference, goal.stop_node}) {
    require_node_or_none(skeleton, node);
  }
  const bool on_masses = subject_of(goal) == GoalSubject::kMasses;
  if (goal.node < 0 && !on_masses) refuse("a goal names no node");
  const std::string_view name =
      goal.node < 0 ? std::string_view("the whole rig") : skeleton.nodes[goal.node].name;
  in_context("goal on", name, [&] {
    std::visit([&](const auto& kind) { check_kind(skeleton, goal.node, kind); }, goal.kind);
    require_ratio(goal.weight, "weight");
    if (goal.stop_node >= 0 && !on_masses && !is_within(skeleton, goal.node, goal.stop_node) &&
        !is_within(skeleton, goal.reference, goal.stop_node)) {
      refuse("the chain cannot stop at '{}', which is not an ancestor",
             skeleton.nodes[goal.stop_node].name);
    }
  });
}

}  // namespace rigcast::ik
