#include "common/kinematics/instancing.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/validate.h"

namespace rigcast {
namespace {

// What a graph comes to once its parts are instanced. Doubles, because the counts may be vast.
struct Totals {
  double nodes = 0;
  double shapes = 0;
  double bindings = 0;
  std::size_t depth = 0;
};

// Each part that the graph instances must already be in `of_parts`.
Totals total_up(const Graph& graph, const NameIndex& parts, const std::vector<Totals>& of_parts) {
  Totals sum{.nodes = static_cast<double>(graph.nodes.size())};
  for (const Skin& skin : graph.skins) sum.bindings += static_cast<double>(1 + skin.nodes.size());
  for (const Clip& clip : graph.clips) {
    sum.bindings +=
        1 + (clip.motion.data ? static_cast<double>(clip.motion.data->tracks.size()) : 0);
  }
  for (const Node& node : graph.nodes) {
    sum.shapes += static_cast<double>(node.shapes.size());
    if (node.part.empty()) continue;
    const Totals& inner = of_parts[parts.at(node.part)];
    sum.nodes += inner.nodes;
    sum.shapes += inner.shapes;
    sum.bindings += inner.bindings;
    sum.depth = std::max(sum.depth, inner.depth + 1);
  }
  return sum;
}

struct OpenPart {
  int part = 0;
  std::size_t next_node = 0;
};

[[noreturn]] void refuse_part_cycle(const Rig& rig, const std::vector<OpenPart>& path, int part) {
  std::vector<std::string_view> names;
  for (auto open = std::ranges::find(path, part, &OpenPart::part); open != path.end(); ++open) {
    names.emplace_back(rig.parts[open->part].name);
  }
  refuse("parts instance each other in a cycle: {}", describe_cycle(names));
}

std::vector<Totals> total_up_parts(const Rig& rig, const NameIndex& parts) {
  enum class Mark { kNew, kOpen, kDone };
  std::vector<Mark> marks(rig.parts.size(), Mark::kNew);
  std::vector<Totals> totals(rig.parts.size());
  std::vector<OpenPart> path;
  const auto open = [&](int part) {
    if (marks[part] == Mark::kOpen) refuse_part_cycle(rig, path, part);
    if (marks[part] == Mark::kDone) return;
    marks[part] = Mark::kOpen;
    path.push_back({.part = part});
  };
  for (int start = 0; start < std::ssize(rig.parts); ++start) {
    open(start);
    while (!path.empty()) {
      OpenPart& top = path.back();
      const Graph& graph = rig.parts[top.part].graph;
      if (top.next_node == graph.nodes.size()) {
        totals[top.part] = total_up(graph, parts, totals);
        marks[top.part] = Mark::kDone;
        path.pop_back();
      } else if (const Node& node = graph.nodes[top.next_node++]; !node.part.empty()) {
        open(parts.at(node.part));
      }
    }
  }
  return totals;
}

void require_within(double count, std::size_t limit, std::string_view what) {
  if (count > static_cast<double>(limit)) {
    refuse("the rig has {:.0f} {} after instancing; the limit is {}", count, what, limit);
  }
}

std::size_t checked_node_count(const Rig& rig, const NameIndex& parts) {
  const Totals totals = total_up(rig.graph, parts, total_up_parts(rig, parts));
  require_within(static_cast<double>(totals.depth), kMaxPartDepth, "levels of parts");
  require_within(totals.nodes, kMaxNodes, "nodes");
  require_within(totals.shapes, kMaxShapes, "shapes");
  require_within(totals.bindings, kMaxBindings, "skin joints and tracks");
  return static_cast<std::size_t>(totals.nodes);
}

// Instance after instance. `parent` is the instancing node for now.
void copy_nodes(const Rig& rig, const NameIndex& parts, InstancedRig& out) {
  std::vector<int> hosts{-1};
  out.instances.push_back({.graph = &rig.graph});
  for (int instance = 0; instance < std::ssize(out.instances); ++instance) {
    for (const Node& node : out.instances[instance].graph->nodes) {
      const int index = static_cast<int>(out.nodes.size());
      std::string name = out.instances[instance].prefix + node.name;
      if (instance > 0) require_name(name, "node");
      out.node_index.add(name, index);
      if (!node.part.empty()) {
        out.instances.push_back({&rig.parts[parts.at(node.part)].graph, name + '/'});
        hosts.push_back(index);
      }
      out.nodes.push_back({std::move(name), &node, instance, hosts[instance]});
    }
  }
}

void link_parents(InstancedRig& rig) {
  for (InstancedNode& node : rig.nodes) {
    if (node.source->parent.empty()) continue;
    node.parent = in_context("parent of node", node.name, [&] {
      return rig.node_index.at(rig.instances[node.instance].prefix + node.source->parent);
    });
  }
}

[[noreturn]] void refuse_parent_cycle(const std::vector<InstancedNode>& nodes, int unreached) {
  // As many steps up as there are nodes must end inside the cycle.
  int start = unreached;
  for (std::size_t i = 0; i < nodes.size(); ++i) start = nodes[start].parent;
  std::vector<std::string_view> names{nodes[start].name};
  for (int node = nodes[start].parent; node != start; node = nodes[node].parent) {
    names.emplace_back(nodes[node].name);
  }
  refuse("nodes are each other's parents in a cycle: {}", describe_cycle(names));
}

// Each node's place in depth-first order.
std::vector<int> depth_first_places(const std::vector<InstancedNode>& nodes) {
  const int count = static_cast<int>(nodes.size());
  std::vector<int> first_child(count, -1);
  std::vector<int> next_sibling(count, -1);
  int first_root = -1;
  for (int node = count - 1; node >= 0; --node) {
    int& first = nodes[node].parent < 0 ? first_root : first_child[nodes[node].parent];
    next_sibling[node] = std::exchange(first, node);
  }

  std::vector<int> places(count, -1);
  std::vector<int> pending{first_root};
  for (int placed = 0; !pending.empty();) {
    const int node = pending.back();
    pending.pop_back();
    if (node < 0) continue;
    places[node] = placed++;
    pending.push_back(next_sibling[node]);
    pending.push_back(first_child[node]);
  }
  if (const auto unreached = std::ranges::find(places, -1); unreached != places.end()) {
    refuse_parent_cycle(nodes, static_cast<int>(unreached - places.begin()));
  }
  return places;
}

void sort_depth_first(InstancedRig& rig) {
  const std::vector<int> places = depth_first_places(rig.nodes);
  std::vector<InstancedNode> sorted(rig.nodes.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    InstancedNode& node = sorted[places[i]] = std::move(rig.nodes[i]);
    if (node.parent >= 0) node.parent = places[node.parent];
  }
  rig.nodes = std::move(sorted);
  rig.node_index.renumber(places);
}

}  // namespace

InstancedRig instance_parts(const Rig& rig) {
  NameIndex parts("part");
  for (int i = 0; i < std::ssize(rig.parts); ++i) parts.add(rig.parts[i].name, i);

  const std::size_t node_count = checked_node_count(rig, parts);
  InstancedRig out;
  out.nodes.reserve(node_count);
  out.node_index.reserve(node_count);
  copy_nodes(rig, parts, out);
  link_parents(out);
  sort_depth_first(out);
  return out;
}

std::string describe_cycle(const std::vector<std::string_view>& names) {
  constexpr std::size_t kShown = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(kShown, names.size()); ++i) {
    text += fmt::format("{} -> ", names[i]);
  }
  if (names.size() > kShown) text += fmt::format("{} more -> ", names.size() - kShown);
  return text.append(names.front());
}

}  // namespace rigcast
