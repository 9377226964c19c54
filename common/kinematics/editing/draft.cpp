#include "common/kinematics/editing/draft.h"

#include <algorithm>
#include <set>

#include "common/base/error.h"
#include "common/kinematics/clip_fit.h"

namespace rigcast {
namespace {

// Comparing this many pairs of names costs about as much as visiting a node.
constexpr std::size_t kExclusionsPerVisit = 32;

const std::string& joint_name(const Node& node) {
  return node.joint->name.empty() ? node.name : node.joint->name;
}

const std::string& loop_name(const Loop& loop) { return loop.name.empty() ? loop.node : loop.name; }

bool has_loop(const Skeleton& skeleton, const std::string& name) {
  return std::ranges::find(skeleton.loops, name, &SkeletonLoop::name) != skeleton.loops.end();
}

Loop prefixed(Loop loop, const std::string& host) {
  const std::string prefix = host + '/';
  if (!loop.name.empty()) loop.name.insert(0, prefix);
  loop.node.insert(0, prefix);
  loop.other_node = loop.other_node.empty() ? host : prefix + loop.other_node;
  return loop;
}

Node prefixed(Node node, const std::string& host, const Skeleton& skeleton) {
  const std::string prefix = host + '/';
  node.name.insert(0, prefix);
  node.parent = node.parent.empty() ? host : prefix + node.parent;
  if (!node.skin.empty()) node.skin.insert(0, prefix);
  if (node.joint) {
    if (!node.joint->name.empty()) node.joint->name.insert(0, prefix);
    node.joint->mimic = skeleton.joints[skeleton.joint_index.at(joint_name(node))].mimic;
  }
  return node;
}

Skin prefixed(Skin skin, const std::string& prefix) {
  skin.name.insert(0, prefix);
  for (std::string& node : skin.nodes) node.insert(0, prefix);
  return skin;
}

Clip prefixed(const Clip& clip, const std::string& prefix) {
  Motion motion = *clip.motion.data;
  prefix_names(motion, prefix);
  return {prefix + clip.name, {.data = std::make_shared<const Motion>(std::move(motion))}};
}

// A track that never fitted is left for compile() to refuse.
void drop_stale_tracks(Graph& graph, const std::string& prefix, const Skeleton& before,
                       const Skeleton& after) {
  const auto is_stale = [&](const auto& part) {
    return fits(before, prefix, part) && !fits(after, prefix, part);
  };
  std::erase_if(graph.clips, [&](Clip& clip) {
    const auto& whole = clip.motion.data;
    if (!whole || (std::ranges::none_of(whole->tracks, is_stale) &&
                   std::ranges::none_of(whole->pins, is_stale) &&
                   std::ranges::none_of(whole->shapes, is_stale))) {
      return false;
    }
    Motion motion = *whole;
    erase_parts_if(motion, is_stale);
    // A clip goes with the last of its joints, or its name would block that of a new instance.
    if (motion.tracks.empty() && motion.shapes.empty()) return true;
    clip.motion = {.data = std::make_shared<const Motion>(std::move(motion))};
    return false;
  });
}

// These are loops on nodes of an instance whose part has changed. One that never fitted is left for
// compile() to refuse.
void drop_stale_loops(Graph& graph, const std::string& prefix, const Skeleton& before,
                      const Skeleton& after) {
  const auto is_gone = [&](const std::string& node) {
    return before.node_index.find(prefix + node) >= 0 && after.node_index.find(prefix + node) < 0;
  };
  std::erase_if(graph.loops, [&](const Loop& loop) {
    return has_loop(before, prefix + loop_name(loop)) &&
           (is_gone(loop.node) || is_gone(loop.other_node));
  });
}

void drop_stale_exclusions(Graph& graph, const std::string& prefix, const Skeleton& before,
                           const Skeleton& after) {
  const auto is_gone = [&](const std::string& node) {
    return before.node_index.find(prefix + node) >= 0 && after.node_index.find(prefix + node) < 0;
  };
  std::erase_if(graph.exclusions, [&](const Exclusion& exclusion) {
    return is_gone(exclusion.node) || is_gone(exclusion.other_node);
  });
}

bool is_same_pair(const Exclusion& a, const Exclusion& b) {
  return std::minmax(a.node, a.other_node) == std::minmax(b.node, b.other_node);
}

void drop_unused_skins(Graph& graph) {
  std::set<std::string_view> used;
  for (const Node& node : graph.nodes) used.insert(node.skin);
  std::erase_if(graph.skins, [&](const Skin& skin) { return !used.contains(skin.name); });
}

}  // namespace

Draft::Draft(const Skeleton& original) : original_(original), rig_(*original.rig) {}

Rig& Draft::rig() {
  mark_changed();
  return rig_;
}

void Draft::mark_changed() {
  changed_ = true;
  skeleton_.reset();
}

Graph& Draft::graph(const std::string& part) {
  if (part.empty()) return rig_.graph;
  const auto found = std::ranges::find(rig_.parts, part, &Part::name);
  if (found == rig_.parts.end()) fail(ErrorCode::kNotFound, "no part '{}'", part);
  return found->graph;
}

Node& Draft::node(const std::string& part, const std::string& name) {
  while (part.empty() && index(part).nodes.find(name) < 0) {
    const int host = holder_of(part, name);
    if (host < 0) break;
    (void)skeleton().node_index.at(name);
    inline_instance(host);
  }
  const int found = index(part).nodes.at(name);
  mark_changed();
  return graph(part).nodes[found];
}

Node& Draft::node_of_joint(const std::string& part, const std::string& joint) {
  const auto& own = index(part).node_of_joint;
  if (const auto found = own.find(joint); found != own.end()) {
    return node(part, graph(part).nodes[found->second].name);
  }
  if (!part.empty()) fail(ErrorCode::kNotFound, "no joint '{}' in part '{}'", joint, part);
  const Skeleton& whole = skeleton();
  const std::string name = whole.nodes[whole.joints[whole.joint_index.at(joint)].node].name;
  return node(part, name);
}

void Draft::add_node(const std::string& part, Node node) {
  Index& names = index(part);
  std::vector<Node>& nodes = graph(part).nodes;
  names.nodes.add(node.name, static_cast<int>(nodes.size()));
  if (node.joint) names.node_of_joint[joint_name(node)] = static_cast<int>(nodes.size());
  nodes.push_back(std::move(node));
  mark_changed();
}

void Draft::set_joint(const std::string& part, Node& node, std::optional<Joint> joint) {
  Index& names = index(part);
  if (node.joint) names.node_of_joint.erase(joint_name(node));
  node.joint = std::move(joint);
  if (node.joint) names.node_of_joint[joint_name(node)] = names.nodes.at(node.name);
}

void Draft::remove_subtree(const std::string& part, const std::string& name) {
  node(part, name);
  std::vector<Node>& nodes = graph(part).nodes;
  std::vector<std::vector<int>> children(nodes.size());
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (const int parent = holder_of(part, nodes[i].parent); parent >= 0) {
      children[parent].push_back(i);
    }
  }
  std::set<std::string> doomed;
  for (std::vector<int> pending{index(part).nodes.at(name)}; !pending.empty();) {
    const int next = pending.back();
    pending.pop_back();
    if (!doomed.insert(nodes[next].name).second) continue;
    pending.insert(pending.end(), children[next].begin(), children[next].end());
  }
  const auto is_doomed = [&](const std::string& end) {
    const int holder = holder_of(part, end);
    return holder >= 0 && doomed.contains(nodes[holder].name);
  };
  std::erase_if(graph(part).loops, [&](const Loop& loop) {
    return is_doomed(loop.node) || is_doomed(loop.other_node);
  });
  std::erase_if(graph(part).exclusions, [&](const Exclusion& exclusion) {
    return is_doomed(exclusion.node) || is_doomed(exclusion.other_node);
  });
  std::erase_if(nodes, [&](const Node& each) { return doomed.contains(each.name); });
  drop_unused_skins(graph(part));
  indices_.erase(part);
}

void Draft::set_loop(const std::string& part, Loop loop) {
  std::vector<Loop>& loops = loops_holding(part, loop_name(loop));
  const auto found = std::ranges::find(loops, loop_name(loop), loop_name);
  (found == loops.end() ? loops.emplace_back() : *found) = std::move(loop);
}

void Draft::remove_loop(const std::string& part, const std::string& name) {
  std::vector<Loop>& loops = loops_holding(part, name);
  if (std::erase_if(loops, [&](const Loop& loop) { return loop_name(loop) == name; }) == 0) {
    fail(ErrorCode::kNotFound, "no loop '{}'", name);
  }
}

void Draft::exclude(const std::string& part, const Exclusion& pair) {
  std::vector<Exclusion>& exclusions = graph(part).exclusions;
  count_pass(exclusions.size() / kExclusionsPerVisit);
  const auto is_it = [&](const Exclusion& each) { return is_same_pair(each, pair); };
  if (std::ranges::none_of(exclusions, is_it)) exclusions.push_back(pair);
  changed_ = true;
}

void Draft::include(const std::string& part, const Exclusion& pair) {
  std::size_t removed = 0;
  for (bool inlined = true; inlined;) {
    count_pass(graph(part).exclusions.size() / kExclusionsPerVisit);
    removed += std::erase_if(graph(part).exclusions,
                             [&](const Exclusion& each) { return is_same_pair(each, pair); });
    // A part may exclude the pair too, if both nodes are in one of its instances.
    const int host = part.empty() ? holder_of(part, pair.node) : -1;
    inlined = host >= 0 && host == holder_of(part, pair.other_node) &&
              rig_.graph.nodes[host].name != pair.node &&
              rig_.graph.nodes[host].name != pair.other_node;
    if (inlined) inline_instance(host);
  }
  if (removed == 0) {
    fail(ErrorCode::kNotFound, "the pair of '{}' and '{}' is not excluded", pair.node,
         pair.other_node);
  }
  changed_ = true;
}

void Draft::forget_part(const std::string& part) { indices_.erase(part); }

const Skeleton& Draft::skeleton() {
  if (!changed_) return original_;
  if (!skeleton_) {
    Rig bare = rig_;
    for_each_graph(bare, [](Graph& each) {
      each.clips.clear();
      each.loops.clear();
      each.exclusions.clear();
    });
    skeleton_ = compile(std::move(bare));
    count_pass(skeleton_->nodes.size());
  }
  return *skeleton_;
}

Skeleton Draft::finish() && {
  if (!original_.clips.empty() || !original_.loops.empty() || !original_.exclusions.empty()) {
    const Skeleton& after = skeleton();
    drop_stale_tracks(rig_.graph, "", original_, after);
    drop_stale_loops(rig_.graph, "", original_, after);
    drop_stale_exclusions(rig_.graph, "", original_, after);
    for (Part& part : rig_.parts) {
      if (part.graph.clips.empty() && part.graph.loops.empty() && part.graph.exclusions.empty())
        continue;
      if (const auto prefix = first_instance_prefix(after, part.name)) {
        drop_stale_tracks(part.graph, *prefix, original_, after);
        drop_stale_loops(part.graph, *prefix, original_, after);
        drop_stale_exclusions(part.graph, *prefix, original_, after);
      }
    }
  }
  if (!rig_.bones.empty()) {
    const Skeleton& after = skeleton();
    std::erase_if(rig_.bones, [&](const BoneCorrection& bone) {
      return !bone.node.empty() && after.node_index.find(bone.node) < 0;
    });
  }
  return compile(std::move(rig_));
}

Draft::Index& Draft::index(const std::string& part) {
  const std::vector<Node>& nodes = graph(part).nodes;
  const auto [entry, is_new] = indices_.try_emplace(part);
  if (!is_new) return entry->second;
  count_pass(nodes.size());
  for (int i = 0; i < std::ssize(nodes); ++i) {
    entry->second.nodes.add(nodes[i].name, i);
    if (nodes[i].joint) entry->second.node_of_joint[joint_name(nodes[i])] = i;
  }
  return entry->second;
}

int Draft::holder_of(const std::string& part, std::string name) {
  const NameIndex& names = index(part).nodes;
  if (const int own = names.find(name); own >= 0) return own;
  for (std::size_t slash = name.rfind('/'); slash != std::string::npos; slash = name.rfind('/')) {
    name.resize(slash);
    const int host = names.find(name);
    if (host >= 0 && !graph(part).nodes[host].part.empty()) return host;
  }
  return -1;
}

std::vector<Loop>& Draft::loops_holding(const std::string& part, const std::string& name) {
  std::vector<Loop>& loops = graph(part).loops;
  while (part.empty() && has_loop(original_, name) &&
         std::ranges::find(loops, name, loop_name) == loops.end()) {
    const int host = holder_of(part, name);
    if (host < 0 || rig_.graph.nodes[host].name == name) break;
    inline_instance(host);
  }
  mark_changed();
  return loops;
}

void Draft::inline_instance(int host) {
  const std::string name = rig_.graph.nodes[host].name;
  const Graph& inner = graph(rig_.graph.nodes[host].part);
  std::vector<Node> nodes;
  nodes.reserve(inner.nodes.size());
  for (const Node& each : inner.nodes) nodes.push_back(prefixed(each, name, skeleton()));

  rig_.graph.nodes[host].part.clear();
  for (Node& each : nodes) add_node("", std::move(each));
  for (const Skin& skin : inner.skins) rig_.graph.skins.push_back(prefixed(skin, name + '/'));
  for (const Clip& clip : inner.clips) rig_.graph.clips.push_back(prefixed(clip, name + '/'));
  for (const Loop& loop : inner.loops) rig_.graph.loops.push_back(prefixed(loop, name));
  for (const auto& [node, other_node] : inner.exclusions) {
    rig_.graph.exclusions.push_back(
        {fmt::format("{}/{}", name, node), fmt::format("{}/{}", name, other_node)});
  }
}

void Draft::count_pass(std::size_t nodes) {
  nodes_visited_ += nodes;
  if (nodes_visited_ > kMaxEditWork) {
    refuse("the list has too many removals and moves for a rig this large; split it");
  }
}

std::optional<std::string> first_instance_prefix(const Skeleton& skeleton,
                                                 const std::string& part) {
  const auto host = std::ranges::find_if(
      skeleton.nodes, [&](const SkeletonNode& node) { return node.source->part == part; });
  if (host == skeleton.nodes.end()) return std::nullopt;
  return host->name + '/';
}

}  // namespace rigcast
