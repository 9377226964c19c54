#include "formats/further_clip.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "files/locate.h"
#include "formats/csv_clip.h"
#include "model/error.h"

namespace rigcast::formats {
namespace {

void require_joints_of(const Graph& source, const Skeleton& target) {
  std::vector<std::string> absent;
  std::size_t joints = 0;
  for (const Node& node : source.nodes) {
    if (!node.joint) continue;
    ++joints;
    const std::string& name = node.joint->name.empty() ? node.name : node.joint->name;
    if (target.joint_index.find(name) < 0) absent.push_back(name);
  }
  if (absent.empty()) return;
  const std::size_t count = absent.size();
  absent.resize(std::min<std::size_t>(count, 5));
  refuse(
      "the clip is for another skeleton: the rig lacks {} of its {} joints ('{}'{}); load it as a "
      "rig of its own",
      count, joints, fmt::join(absent, "', '"), count > absent.size() ? ", ..." : "");
}

void require_parents_of(const Graph& source, const Skeleton& target) {
  for (const Node& node : source.nodes) {
    const int index = target.node_index.find(node.name);
    if (!node.joint || node.parent.empty() || index < 0) continue;
    const int parent = target.nodes[index].parent;
    if (parent < 0 || target.nodes[parent].name != node.parent) {
      refuse("the clip is for another skeleton: it has '{}' below '{}', and the rig does not",
             node.name, node.parent);
    }
  }
}

}  // namespace

Imported import_clip(const files::Upload& upload, const std::string& name, const Skeleton& target) {
  if (files::extension_of(name) != ".csv") return import_rig(upload, name);
  const auto file = upload.contents.find(name);
  if (file == upload.contents.end()) refuse("the request lacks the content of '{}'", name);
  Sources sources(upload);
  auto motion = std::make_shared<const Motion>(read_csv_clip(name, file->second, target, sources));
  Imported imported{.warnings = sources.warnings()};
  imported.rig.graph.clips.push_back({"0", {.data = std::move(motion)}});
  return imported;
}

Clip further_clip(const Rig& source, const Skeleton& target, const std::string& name) {
  if (source.graph.clips.size() != 1) {
    refuse("the file has {} clips; a file that is added as a clip must have one",
           source.graph.clips.size());
  }
  require_joints_of(source.graph, target);
  require_parents_of(source.graph, target);
  return {.name = name, .motion = source.graph.clips.front().motion};
}

}  // namespace rigcast::formats
