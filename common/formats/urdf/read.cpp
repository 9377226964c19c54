// Read from the XML itself, not through urdfdom, which gives no line numbers, loses the file's
// order, and passes over in silence several of the faults that get a warning here.

#include "common/formats/urdf/read.h"

#include <tinyxml2.h>

#include <map>
#include <set>

#include "common/formats/reading/file_names.h"
#include "common/formats/reading/text.h"
#include "common/formats/urdf/read_joints.h"
#include "common/formats/urdf/read_warnings.h"
#include "common/formats/urdf/shapes.h"
#include "common/model/limits.h"
#include "common/model/name_index.h"

namespace rigcast::formats {
namespace {

void read_urdf_inertial(const UrdfElement& inertial, Node& node) {
  const auto mass = inertial.child("mass");
  const double mass_kg = mass ? mass->number("value") : 0;
  if (mass_kg < 0 || mass_kg > kMaxMagnitude) {
    mass->reject("it is {}, but must be from 0 to {:g}", mass_kg, kMaxMagnitude);
  }
  const Eigen::Vector3d center = inertial.origin().translation();
  if (center.cwiseAbs().maxCoeff() > kMaxMagnitude) {
    inertial.reject("its origin is beyond the limit of {:g}", kMaxMagnitude);
  }
  node.mass_kg = mass_kg;
  node.center_of_mass = center;
}

// A robot's links, and which of them each joint joins.
class UrdfTree {
 public:
  UrdfTree(const std::vector<UrdfElement>& links, const UrdfWarnings& warnings)
      : warnings_(warnings) {
    for (const UrdfElement& link : links) {
      spellings_[link.text("name")].insert(link.untrimmed_text("name"));
    }
  }

  void add_link(const UrdfElement& link, UrdfShapes& shapes) {
    Node node{.name = link_name(link, "name"), .shapes = shapes.read(link)};
    if (links_.find(node.name) >= 0) link.reject("an earlier link has this name");
    if (node.name != link.text("name")) {
      warnings_.add(link, "only spaces tell its name from another link's, so it keeps them");
    }
    if (const auto inertial = link.child("inertial")) {
      warnings_.attempt(*inertial, [&] { read_urdf_inertial(*inertial, node); });
    }
    add_node(std::move(node));
  }

  void add_joint(const UrdfElement& joint) {
    if (!joint_names_.reserve(joint.text("name"))) joint.reject("an earlier joint has this name");
    const int parent = parent_link(joint.required_child("parent"));
    const int child = linked_node(joint.required_child("child"));
    Node& node = nodes_[child];
    if (!node.parent.empty()) {
      return warnings_.add(
          joint, fmt::format("link '{}' already has the parent '{}', so the joint is left out; "
                             "'rigcast loop set' closes a loop",
                             node.name, node.parent));
    }
    node.parent = nodes_[parent].name;
    node.parent_from_joint = joint.origin();
    joints_.push_back(joint);
    joint_children_.push_back(child);
  }

  // A cycle, which has no root, is left for compile() to name.
  std::vector<Node> finish(const ImportOptions& options) && {
    std::vector<Joint> joints = read_urdf_joints(joints_, options, warnings_);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      nodes_[joint_children_[i]].joint = std::move(joints[i]);
    }
    std::vector<std::string> roots;
    for (const Node& node : nodes_) {
      if (node.parent.empty()) roots.push_back(excerpt(node.name));
    }
    if (roots.size() > 1) {
      warnings_.add(fmt::format("no joint leads to the links {}, so each is a root at the origin",
                                brief_list(roots)));
    }
    return std::move(nodes_);
  }

 private:
  // Spaces around a name are a slip, unless they alone tell two links apart.
  [[nodiscard]] std::string link_name(const UrdfElement& element, const char* attribute) const {
    const std::string name = element.text(attribute);
    const auto found = spellings_.find(name);
    const bool is_shared = found != spellings_.end() && found->second.size() > 1;
    return is_shared ? element.untrimmed_text(attribute) : name;
  }

  void add_node(Node node) {
    links_.add(node.name, static_cast<int>(nodes_.size()));
    nodes_.push_back(std::move(node));
  }

  [[nodiscard]] int linked_node(const UrdfElement& end) const {
    const std::string name = link_name(end, "link");
    try {
      return links_.at(name);
    } catch (const Error& error) {
      end.reject("{}", error.what());
    }
  }

  // In Drake and Gazebo, the world is a link that every model has.
  int parent_link(const UrdfElement& parent) {
    if (parent.text("link") == "world" && links_.find("world") < 0) {
      warnings_.add(parent, "there is no link 'world', so one is added as the root");
      add_node({.name = "world"});
    }
    return linked_node(parent);
  }

  const UrdfWarnings& warnings_;
  std::map<std::string, std::set<std::string>> spellings_;  // Of each link's trimmed name.
  std::vector<Node> nodes_;
  NameIndex links_{"link"};
  UniqueNames joint_names_;
  std::vector<UrdfElement> joints_;
  std::vector<int> joint_children_;
};

}  // namespace

Rig read_urdf(const std::string& name, std::string_view bytes, Sources& sources) {
  tinyxml2::XMLDocument document;
  bool mended = false;
  const UrdfElement robot = parse_robot(text_of(bytes), document, &mended);
  const UrdfWarnings warnings(name, sources);
  if (mended) warnings.add("a misplaced <?xml?> declaration, or text after </robot>, is left out");

  const std::vector<UrdfElement> links = robot.children("link");
  if (links.empty() && robot.has("xmlns:xacro")) robot.reject_as_xacro();
  if (links.empty()) robot.reject("it has no <link>");
  UrdfShapes shapes(robot, name, sources, warnings);
  UrdfTree tree(links, warnings);
  for (const UrdfElement& link : links) tree.add_link(link, shapes);
  for (const UrdfElement& element : robot.children()) {
    if (element.tag() == "joint" || element.tag() == "drake:joint") tree.add_joint(element);
  }

  Rig rig{.materials = shapes.materials(), .up_axis = UpAxis::kZ, .metres_per_unit = 1};
  rig.graph.nodes = std::move(tree).finish(sources.options());
  warn_of_unread_elements(robot, warnings);
  return with_resolved_names(std::move(rig), name);
}

}  // namespace rigcast::formats
