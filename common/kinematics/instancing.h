#pragma once

#include <string>
#include <vector>

#include "common/model/name_index.h"
#include "common/model/rig.h"

// The first stage of compile(): parts are instanced, and the nodes put in order.
namespace rigcast {

// The rig's own graph, or one instance of a part's.
struct Instance {
  const Graph* graph = nullptr;
  std::string prefix;  // Of the names in it: "" or "front_left/".
};

struct InstancedNode {
  std::string name;  // With its prefix.
  const Node* source = nullptr;
  int instance = 0;
  int parent = -1;
};

struct InstancedRig {
  std::vector<Instance> instances;
  std::vector<InstancedNode> nodes;  // Depth first, parents first; siblings as they were written.
  NameIndex node_index{"node"};
};

// Takes a validated rig. Sizes are worked out before anything is copied, so a part that doubles
// itself many times is refused at once. Throws for cycles, naming them.
InstancedRig instance_parts(const Rig& rig);

// "a -> b -> a", shortened if long.
std::string describe_cycle(const std::vector<std::string_view>& names);

}  // namespace rigcast
