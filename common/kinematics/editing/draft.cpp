#include "kinematics/draft.h"

#include <algorithm>
#include <set>

#include "model/error.h"

namespace rigcast {
namespace {

const std::string& joint_name(const Node& node) {
  return node.joint->name.empty() ? node.name : node.joint->name;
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
  for (Track& track : motion.tracks) track.joint.insert(0, prefix);
  return {prefix + clip.name, {.data = std::make_shared<const Motion>(std::move(motion))}};
}

bool can_drive(const Skeleton& skeleton, const std::string& prefix, const Track& track) {
  const int index = skeleton.joint_index.find(prefix + track.joint);
  if (index < 0 || skeleton.joints[index].mimic) return false;
  const int width = channel_slice(skeleton.joints[index], track.channel).width;
  return width * track.times_s.size() == track.values.size();
}

// A track that never fitted is left for compile() to refuse.
void drop_stale_tracks(Graph& graph, const std::string& prefix, const Skeleton& before,
                       const Skeleton& after) {
  const auto is_stale = [&](const Track& track) {
    return can_drive(before, prefix, track) && !can_drive(after, prefix, track);
  };
  // A clip goes with the last of its joints, or its name would block that of a new instance.
  std::erase_if(graph.clips, [&](const Clip& clip) {
    const auto& motion = clip.motion.data;
    return motion && !motion->tracks.empty() && std::ranges::all_of(motion->tracks, is_stale);
  });
  for (Clip& clip : graph.clips) {
    if (!clip.motion.data || std::ranges::none_of(clip.motion.data->tracks, is_stale)) continue;
    Motion motion = *clip.motion.data;
    std::erase_if(motion.tracks, is_stale);
    clip.motion = {.data = std::make_shared<const Motion>(std::move(motion))};
  }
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
  std::erase_if(nodes, [&](const Node& each) { return doomed.contains(each.name); });
  drop_unused_skins(graph(part));
  indices_.erase(part);
}

void Draft::forget_part(const std::string& part) { indices_.erase(part); }

const Skeleton& Draft::skeleton() {
  if (!changed_) return original_;
  if (!skeleton_) {
    Rig bare = rig_;
    for_each_graph(bare, [](Graph& each) { each.clips.clear(); });
    skeleton_ = compile(std::move(bare));
    count_pass(skeleton_->nodes.size());
  }
  return *skeleton_;
}

Skeleton Draft::finish() && {
  if (!original_.clips.empty()) {
    const Skeleton& after = skeleton();
    drop_stale_tracks(rig_.graph, "", original_, after);
    for (Part& part : rig_.parts) {
      if (part.graph.clips.empty()) continue;
      if (const auto prefix = first_instance_prefix(after, part.name)) {
        drop_stale_tracks(part.graph, *prefix, original_, after);
      }
    }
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
