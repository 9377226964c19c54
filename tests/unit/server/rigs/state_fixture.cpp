#include "tests/unit/server/rigs/state_fixture.h"

#include <utility>

#include "common/kinematics/fk.h"
#include "common/wire/geometry.h"
#include "server/operations/named_poses.h"
#include "server/operations/posing.h"
#include "server/operations/rigs.h"

namespace rigcast::state {
namespace {

Node link_node(const std::string& name, const std::string& parent, const Eigen::Vector3d& offset) {
  Node node;
  node.name = name;
  node.parent = parent;
  node.parent_from_joint = Eigen::Translation3d(offset);
  return node;
}

Node hinged(Node node, double rest_rad) {
  node.joint.emplace();
  node.joint->kind = JointKind::kRevolute;
  node.joint->limits[0] = {-3, 3};
  node.joint->rest = {rest_rad};
  return node;
}

}  // namespace

Rig two_armed_body() {
  Rig rig;
  std::vector<Node>& nodes = rig.graph.nodes;
  nodes.push_back(hinged(link_node("spine", "", {0, 0, 0}), 0));
  for (const std::string side : {"left", "right"}) {
    const double x = side == "left" ? -1 : 1;
    nodes.push_back(hinged(link_node(side + "0", "spine", {x, 1, 0}), 0));
    nodes.push_back(hinged(link_node(side + "1", side + "0", {x, 0, 0}), 0.5 * x));
    nodes.push_back(hinged(link_node(side + "2", side + "1", {x, 0, 0}), 0.5 * x));
    nodes.push_back(link_node(side + "_hand", side + "2", {x, 0, 0}));
  }
  return rig;
}

v1::Goal reach(const std::string& node, const Eigen::Vector3d& position) {
  v1::Goal goal;
  goal.set_node(node);
  wire::write(position, *goal.mutable_pose()->mutable_position());
  return goal;
}

journal::Revision ObservedJournal::append(std::string_view rig, journal::Revision expected,
                                          const journal::Change& change) {
  if (full) fail(ErrorCode::kResourceExhausted, "the disk is full");
  return real_.append(rig, expected, change);
}

std::vector<journal::Entry> ObservedJournal::read(std::string_view rig, journal::Revision from,
                                                  std::size_t limit) const {
  std::vector<journal::Entry> entries = real_.read(rig, from, limit);
  records_read += entries.size();
  return entries;
}

StateTest::StateTest() {
  restart();
  load("body", two_armed_body());
}

void StateTest::restart(RegistryOptions options) {
  registry.reset();
  store.reset();
  store::Options store_options;
  // The store counts whole seconds, so a grace of 0 would spare what was put in this one.
  store_options.asset_grace = std::chrono::seconds(-1);
  store_options.collect_every = {};
  store = store::open(folder.path(), store_options);
  journal = std::make_unique<ObservedJournal>(*store);
  registry = std::make_unique<Registry>(*journal, *store, std::move(options));
}

Receipt StateTest::load(const std::string& name, Rig rig, bool replace) {
  return load_rig(*registry, {name, "ann"}, registry->structures().add(std::move(rig)), replace);
}

Receipt StateTest::set(const std::map<std::string, double>& joints, const std::string& user) {
  v1::UpdatePoseRequest request;
  request.set_rig("body");
  for (const auto& [name, value] : joints) (*request.mutable_joints())[name].set_value(value);
  return update_pose(*registry, request, user);
}

Receipt StateTest::edit(const Edit& edit, const std::string& user) {
  return edit_rig(*registry, {"body", user}, {&edit, 1});
}

Receipt StateTest::pin(const v1::Goal& goal, bool yielding) {
  v1::UpdatePinsRequest request;
  request.set_rig("body");
  v1::Pin& pin = *request.add_set();
  *pin.mutable_goal() = goal;
  pin.set_yielding(yielding);
  return update_pins(*registry, request, "ann");
}

Receipt StateTest::save_pose(const std::string& name) {
  v1::SaveNamedPoseRequest request;
  request.set_rig("body");
  request.set_name(name);
  return save_named_pose(*registry, request, "ann");
}

double StateTest::shown(const std::string& joint) const {
  const auto snapshot = now();
  const Skeleton& skeleton = snapshot->skeleton();
  return (*snapshot->pose)[skeleton.joints[skeleton.joint_index.at(joint)].offset];
}

double StateTest::stored(const std::string& joint) const {
  const auto snapshot = now();
  const Skeleton& skeleton = snapshot->skeleton();
  return (*snapshot->stored.pose)[skeleton.joints[skeleton.joint_index.at(joint)].offset];
}

Eigen::Vector3d StateTest::position(const std::string& node) const {
  const auto snapshot = now();
  const Skeleton& skeleton = snapshot->skeleton();
  return world_from_node(skeleton, *snapshot->pose, skeleton.node_index.at(node)).translation();
}

double StateTest::miss(const v1::Goal& goal) const {
  return (position(goal.node()) - wire::read(goal.pose().position(), "position")).norm();
}

}  // namespace rigcast::state
