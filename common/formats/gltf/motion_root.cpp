#include "common/formats/gltf/motion_root.h"

#include <algorithm>
#include <tuple>

#include "common/model/name_index.h"

namespace rigcast::formats {
namespace {

// Exporters give every joint a translation track, so one that changes counts for more.
enum class Translated { kNever, kHeld, kMoved };

std::vector<Translated> find_translated(const Graph& graph, const NameIndex& index) {
  std::vector<Translated> translated(graph.nodes.size());
  for (const Clip& clip : graph.clips) {
    for (const Track& track : clip.motion.data->tracks) {
      if (track.channel != Channel::kTranslation) continue;
      const Eigen::Map<const Eigen::Matrix3Xd> keys(
          track.values.data(), 3, static_cast<Eigen::Index>(track.times_s.size()));
      const double travel = (keys.rowwise().maxCoeff() - keys.rowwise().minCoeff()).norm();
      const bool moved = travel > 1e-5 * (1 + keys.col(0).norm());
      Translated& entry = translated[index.at(track.joint)];
      entry = std::max(entry, moved ? Translated::kMoved : Translated::kHeld);
    }
  }
  return translated;
}

}  // namespace

void mark_motion_roots(Graph& graph, const std::vector<Skin>& skins) {
  const int count = static_cast<int>(graph.nodes.size());
  NameIndex index("node");
  for (int i = 0; i < count; ++i) index.add(graph.nodes[i].name, i);
  std::vector<int> subtree_end(count);
  for (int i = count - 1; i >= 0; --i) {
    subtree_end[i] = std::max(subtree_end[i], i + 1);
    const int parent = index.find(graph.nodes[i].parent);
    if (parent >= 0) subtree_end[parent] = std::max(subtree_end[parent], subtree_end[i]);
  }
  const std::vector<Translated> translated = find_translated(graph, index);

  std::vector<int> roots;
  for (const Skin& skin : skins) {
    std::vector<int> joints;
    joints.reserve(skin.nodes.size());
    for (const std::string& name : skin.nodes) joints.push_back(index.at(name));
    std::ranges::sort(joints);
    const auto merit = [&](int joint) {
      const auto carried = std::ranges::lower_bound(joints, subtree_end[joint]) -
                           std::ranges::lower_bound(joints, joint);
      const bool most = 2 * carried > std::ssize(joints);
      return std::tuple(most, most ? translated[joint] : Translated::kNever, carried);
    };
    if (!joints.empty()) roots.push_back(std::ranges::max(joints, {}, merit));
  }
  // The skin of a glove rides on the body that another skin has found.
  std::ranges::sort(roots);
  int covered_until = 0;
  for (const int root : roots) {
    if (root < covered_until) continue;
    graph.nodes[root].joint->motion_root = true;
    covered_until = subtree_end[root];
  }
}

}  // namespace rigcast::formats
