#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "common/kinematics/skeleton.h"

namespace rigcast {

// Removals, moves that keep the world transform and edits inside instances each pass over the whole
// rig. A list may visit this many nodes in all.
inline constexpr std::size_t kMaxEditWork = 5'000'000;

// A rig in the middle of a list of edits, with the look-ups that edits need. `part` names the
// graph to work in; "" is the rig's own.
class Draft {
 public:
  explicit Draft(const Skeleton& original);

  // For changes to materials and parts.
  Rig& rig();

  // These return a node to change. One inside an instance is first made the rig's own.
  Node& node(const std::string& part, const std::string& name);
  Node& node_of_joint(const std::string& part, const std::string& joint);

  void add_node(const std::string& part, Node node);
  void set_joint(const std::string& part, Node& node, std::optional<Joint> joint);
  void remove_subtree(const std::string& part, const std::string& name);

  // A loop inside an instance is first made the rig's own.
  void set_loop(const std::string& part, Loop loop);
  void remove_loop(const std::string& part, const std::string& name);

  // Excluding a pair twice changes nothing. To include one that an instance excludes, the instance
  // is first made the rig's own.
  void exclude(const std::string& part, const Exclusion& pair);
  void include(const std::string& part, const Exclusion& pair);

  // To be called when a part is replaced or removed.
  void forget_part(const std::string& part);

  // The draft as it stands, without its clips, loops and exclusions, which may still name what is
  // gone.
  const Skeleton& skeleton();

  // Drops the tracks, loops and exclusions of what the edits took away, and compiles.
  Skeleton finish() &&;

 private:
  struct Index {
    NameIndex nodes{"node"};
    std::unordered_map<std::string, int> node_of_joint;
  };

  void mark_changed();
  Graph& graph(const std::string& part);
  Index& index(const std::string& part);
  // The node that is `name`, else the one whose instance would hold it, else -1.
  int holder_of(const std::string& part, std::string name);
  std::vector<Loop>& loops_holding(const std::string& part, const std::string& name);
  void inline_instance(int host);
  void count_pass(std::size_t nodes);

  const Skeleton& original_;
  Rig rig_;
  std::map<std::string, Index> indices_;
  std::optional<Skeleton> skeleton_;
  bool changed_ = false;
  std::size_t nodes_visited_ = 0;
};

// The prefix of the names in the first instance of a part, if it has one.
std::optional<std::string> first_instance_prefix(const Skeleton& skeleton, const std::string& part);

}  // namespace rigcast
