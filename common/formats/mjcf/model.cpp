#include "common/formats/mjcf/model.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/formats/mjcf/geoms/geoms.h"
#include "common/formats/mjcf/joints.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats::mjcf {
namespace {

// What an element inherits from those around it.
struct Place {
  int scope = 0;
  int body = kWorld;
  Eigen::Isometry3d body_from_frame = Eigen::Isometry3d::Identity();
  const DefaultClass* defaults = nullptr;  // Null is the main class.
};

// Goes through the body tree in the file's order.
class TreeReader {
 public:
  explicit TreeReader(Reading& reading) : reading_(reading) {}

  Model read(const Description& main) && {
    model_.scopes.push_back({.description = &main});
    model_.bodies.push_back({.element = &main.document->elements().front(), .name = "world"});
    model_.body_index.add("world", kWorld);
    queue(main.document->entries("worldbody"), {});
    while (!pending_.empty()) {
      const auto [element, place] = pending_.back();
      pending_.pop_back();
      visit(*element, place);
    }
    model_.materials = geoms_.materials();
    return std::move(model_);
  }

 private:
  void queue(const std::vector<const Element*>& elements, const Place& place) {
    for (const Element* each : std::views::reverse(elements)) {
      pending_.emplace_back(each, place);
    }
  }

  [[nodiscard]] const Description& description(const Place& place) const {
    return *model_.scopes[place.scope].description;
  }

  [[nodiscard]] const DefaultClass& defaults(const Element& element, const Place& place,
                                             const char* attribute = "class") const {
    return description(place).defaults.of(element, place.defaults, attribute);
  }

  // Returns its full name, or "" if it has none.
  std::string enter_name(const Element& element, const Place& place, std::size_t index,
                         NameIndex& names) const {
    std::string name = model_.scopes[place.scope].full_name(element.text("name"));
    if (name.empty()) return name;
    if (names.find(name) >= 0) element.reject("an earlier one is named {} too", excerpt(name));
    names.add(name, static_cast<int>(index));
    return name;
  }

  void visit(const Element& element, const Place& place) {
    const std::string_view tag = element.tag();
    if (tag == "body") return add_body(element, place);
    if (tag == "joint" || tag == "freejoint") return add_joint(element, place);
    if (tag == "geom") return add_geom(element, place);
    if (tag == "site") return add_site(element, place);
    if (tag == "inertial") return add_inertial(element, place);
    if (tag == "frame") return enter_frame(element, place);
    if (tag == "replicate") return replicate(element, place);
    if (tag == "attach") return attach(element, place);
    if (tag == "camera" || tag == "light") {
      return reading_.warn(element, "cameras and lights are left out");
    }
    if (tag == "composite" || tag == "flexcomp") {
      model_.lacks_bodies = true;
      return reading_.warn(element, "composite and flexible objects are left out");
    }
    if (tag != "plugin") reading_.warn(element, "unknown elements are left out");
  }

  void add_body(const Element& element, const Place& place) {
    const Compiler& compiler = description(place).compiler;
    const Body& parent = model_.bodies[place.body];
    const bool has_inertial = std::ranges::any_of(
        element.children, [](const Element* child) { return child->tag() == "inertial"; });
    Body body{.element = &element,
              .name = enter_name(element, place, model_.bodies.size(), model_.body_index),
              .parent = place.body,
              .scope = place.scope,
              .parent_from_body = place.body_from_frame * read_transform(element, compiler),
              .follows_mocap = element.flag("mocap", false) || parent.follows_mocap,
              .weighs_geoms = compiler.mass_from_geoms == Choice::kTrue ||
                              (compiler.mass_from_geoms == Choice::kAuto && !has_inertial)};
    body.world_from_body = parent.world_from_body * body.parent_from_body;
    queue(element.children, {.scope = place.scope,
                             .body = static_cast<int>(model_.bodies.size()),
                             .defaults = &defaults(element, place, "childclass")});
    model_.bodies.push_back(std::move(body));
  }

  void add_joint(const Element& element, const Place& place) {
    Body& body = model_.bodies[place.body];
    BodyJoint added =
        read_joint(element, defaults(element, place).joint, description(place).compiler,
                   place.body_from_frame, body, reading_);
    if (!body.joints.empty() && (added.joint.kind == JointKind::kFree ||
                                 model_.joints[body.joints[0]].joint.kind == JointKind::kFree)) {
      element.reject("a free body can have no other joint");
    }
    added.joint.name = enter_name(element, place, model_.joints.size(), model_.joint_index);
    body.joints.push_back(static_cast<int>(model_.joints.size()));
    model_.joints.push_back(std::move(added));
  }

  void add_geom(const Element& element, const Place& place) {
    enter_name(element, place, model_.geoms.size(), model_.geom_index);
    model_.geoms.push_back(geoms_.read_geom(element, defaults(element, place).geom,
                                            description(place), place.body_from_frame,
                                            model_.bodies[place.body]));
    model_.geoms.back().body = place.body;
  }

  void add_site(const Element& element, const Place& place) {
    Site site = geoms_.read_site(element, defaults(element, place).site, description(place),
                                 place.body_from_frame);
    site.name = enter_name(element, place, model_.sites.size(), model_.site_index);
    site.body = place.body;
    model_.sites.push_back(std::move(site));
  }

  // In MuJoCo, a <frame> around it does not move it.
  void add_inertial(const Element& element, const Place& place) {
    const double mass_kg = element.number("mass", -1);
    if (mass_kg < 0) element.reject("it needs a 'mass' of 0 or more");
    model_.bodies[place.body].inertial = {mass_kg, element.vector<3>("pos", {0, 0, 0})};
  }

  void enter_frame(const Element& element, Place place) {
    place.body_from_frame =
        place.body_from_frame * read_transform(element, description(place).compiler);
    place.defaults = &defaults(element, place, element.has("class") ? "class" : "childclass");
    queue(element.children, place);
  }

  int add_scope(const Element& element, Scope scope) {
    if (scope.prefix.size() + scope.suffix.size() > kMaxNameBytes) {
      element.reject("it makes names longer than the limit of {} bytes", kMaxNameBytes);
    }
    model_.scopes.push_back(std::move(scope));
    return static_cast<int>(model_.scopes.size()) - 1;
  }

  // Copy i is turned by i times the angles, and lies one offset along the axes of the copy before.
  void replicate(const Element& element, const Place& place) {
    const std::int64_t count = replica_count(element);
    const Eigen::Vector3d offset = element.vector<3>("offset", {0, 0, 0});
    const Eigen::Vector3d angles = element.vector<3>("euler", {0, 0, 0});
    const Scope outer = model_.scopes[place.scope];
    const std::size_t digits = std::to_string(count).size();
    std::vector<Place> copies;
    copies.reserve(count);
    Eigen::Vector3d position = Eigen::Vector3d::Zero();
    for (std::int64_t i = 0; i < count; ++i) {
      const Eigen::Quaterniond turn =
          euler_rotation(static_cast<double>(i) * angles, outer.description->compiler);
      const std::string suffix =
          fmt::format("{}{:0{}}{}", element.text("sep"), i, digits, outer.suffix);
      copies.push_back(
          {add_scope(element, {outer.description, outer.prefix, suffix, place.scope, true}),
           place.body, place.body_from_frame * Eigen::Translation3d(position) * turn,
           &defaults(element, place, "childclass")});
      position += turn * offset;
    }
    for (const auto& copy : std::views::reverse(copies)) queue(element.children, copy);
  }

  void attach(const Element& element, Place place) {
    if (!element.has("model") || element.has("frame")) {
      model_.lacks_bodies = true;
      return reading_.warn(element, "attachments of a frame, or of the model itself, are left out");
    }
    const Scope outer = model_.scopes[place.scope];
    const auto found = outer.description->models.find(element.text("model"));
    if (found == outer.description->models.end()) {
      element.reject("there is no model {}", excerpt(element.text("model")));
    }
    const Description& attached = *found->second;
    place.scope = add_scope(
        element, {&attached, outer.prefix + element.text("prefix"), outer.suffix, place.scope});
    place.defaults = nullptr;
    if (!element.has("body")) return queue(attached.document->entries("worldbody"), place);
    const Element& body = attached.at("body", element.text("body"), element);
    const Element* above = body.parent;
    while (above != nullptr && !above->has("childclass")) above = above->parent;
    if (above != nullptr) place.defaults = &defaults(*above, place, "childclass");
    pending_.emplace_back(&body, place);
  }

  Reading& reading_;
  GeomReader geoms_{reading_};
  Model model_;
  std::vector<std::pair<const Element*, Place>> pending_;  // The next is last.
};

// The file's own names go first, so that a made-up name never displaces one.
void make_names_unique(Model& model, Reading& reading) {
  for (const Body& body : model.bodies) model.node_names.reserve(body.name);
  for (const BodyJoint& each : model.joints) model.joint_names.reserve(each.joint.name);
  std::vector<std::size_t> sites_to_name;
  for (std::size_t i = 0; i < model.sites.size(); ++i) {
    const std::string& name = model.sites[i].name;
    if (name.empty() || !model.node_names.reserve(name)) sites_to_name.push_back(i);
  }
  for (const std::size_t i : sites_to_name) {
    Site& site = model.sites[i];
    if (!site.name.empty()) {
      reading.warn(*site.element, "a site that is named like a body gets '_site' after its name");
    }
    site.name =
        model.node_names.take(site.name.empty() ? fmt::format("site_{}", i) : site.name + "_site");
  }
  for (std::size_t i = 0; i < model.bodies.size(); ++i) {
    Body& body = model.bodies[i];
    if (body.name.empty()) body.name = model.node_names.take(fmt::format("body_{}", i));
    for (const int joint : body.joints) {
      std::string& name = model.joints[joint].joint.name;
      if (name.empty()) name = model.joint_names.take(body.name);
    }
  }
}

}  // namespace

bool Model::world_is_empty() const {
  return std::ranges::count(geoms, kWorld, &Geom::body) == 0 &&
         std::ranges::count(sites, kWorld, &Site::body) == 0;
}

Model read_model(const Description& main, Reading& reading) {
  Model model = TreeReader(reading).read(main);
  make_names_unique(model, reading);
  return model;
}

}  // namespace rigcast::formats::mjcf
