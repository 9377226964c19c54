#include "common/collision/pair_rule.h"

#include <algorithm>
#include <string>
#include <utility>

namespace rigcast::collision {

std::vector<int> instance_hosts(const Skeleton& skeleton) {
  std::vector<int> hosts;
  hosts.reserve(skeleton.nodes.size());
  for (const SkeletonNode& node : skeleton.nodes) {
    int host = -1;
    for (std::size_t end = node.name.rfind('/'); host < 0 && end != std::string::npos && end > 0;
         end = node.name.rfind('/', end - 1)) {
      host = skeleton.node_index.find(node.name.substr(0, end));
    }
    hosts.push_back(host);
  }
  return hosts;
}

PairRule::PairRule(const Skeleton& skeleton, std::vector<int> hosts,
                   const std::vector<bool>& is_solid)
    : skeleton_(skeleton), hosts_(std::move(hosts)) {
  const int count = static_cast<int>(skeleton.nodes.size());
  const auto goes_with_parent = [&](int index) {
    const int parent = skeleton.nodes[index].parent;
    return parent >= 0 && movers_[index] != index && hosts_[parent] == hosts_[index];
  };
  std::vector<bool> is_solid_body(count);
  for (int index = 0; index < count; ++index) {
    const SkeletonNode& node = skeleton.nodes[index];
    const bool moves = node.joint >= 0 && skeleton.joints[node.joint].kind != JointKind::kFixed;
    movers_.push_back(moves ? index : mover_of(node.parent));
    bodies_.push_back(node.joint >= 0 && goes_with_parent(index) ? bodies_[node.parent] : index);
    if (is_solid[index]) is_solid_body[bodies_.back()] = true;
  }
  for (int index = 0; index < count; ++index) {
    const int inherited = goes_with_parent(index) ? bases_[skeleton.nodes[index].parent] : -1;
    bases_.push_back(is_solid_body[bodies_[index]] ? bodies_[index] : inherited);
  }
}

bool PairRule::checks(int node, int other_node) const {
  const int mover = movers_[node];
  const int other_mover = movers_[other_node];
  return mover != other_mover && !is_hinged_on(mover, other_node) &&
         !is_hinged_on(other_mover, node) && !is_looped_to(mover, other_node) &&
         !is_looped_to(other_mover, node) &&
         !std::ranges::binary_search(skeleton_.exclusions, NodePair(std::minmax(node, other_node)));
}

// Whether a node belongs to the link that carries the mover's joint, and to the same robot.
bool PairRule::is_hinged_on(int mover, int other_node) const {
  if (mover < 0) return false;
  const int parent = skeleton_.nodes[mover].parent;
  const int carrier = mover_of(parent);
  if (parent < 0 || carrier != movers_[other_node] || hosts_[parent] != hosts_[mover] ||
      joins_nothing(skeleton_.joints[skeleton_.nodes[mover].joint])) {
    return false;
  }
  const int base = bases_[parent];
  if (carrier < 0) return bodies_[other_node] == base;
  // What a gripper holds hangs below its palm, and so counts as the palm's own.
  return hosts_[carrier] == hosts_[mover] ||
         (base >= 0 && other_node >= base && other_node < skeleton_.nodes[base].subtree_end);
}

// A closed loop is a joint too.
bool PairRule::is_looped_to(int mover, int other_node) const {
  const auto joins = [&](int end, int other_end) {
    return mover_of(end) == mover && other_end >= 0 && movers_[other_end] == movers_[other_node] &&
           (movers_[other_end] >= 0 || bodies_[other_node] == bases_[other_end]);
  };
  return mover >= 0 && std::ranges::any_of(skeleton_.loops, [&](const SkeletonLoop& loop) {
           return joins(loop.node, loop.other_node) || joins(loop.other_node, loop.node);
         });
}

}  // namespace rigcast::collision
