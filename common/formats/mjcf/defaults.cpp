#include "common/formats/mjcf/defaults.h"

#include <tinyxml2.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "common/base/number.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats::mjcf {
namespace {

// Converters write "no limit" as "inf" or as a huge number.
std::optional<double> bound_of(std::string_view word) {
  if (word == "inf" || word == "-inf") return word == "inf" ? kUnbounded : -kUnbounded;
  const std::optional<double> bound = to_number(word);
  return bound && std::abs(*bound) > kMaxMagnitude ? std::copysign(kUnbounded, *bound) : bound;
}

void read_class(const Element& element, const Compiler& compiler, DefaultClass& defaults) {
  for (const Element* child : element.children) {
    const std::string_view tag = child->tag();
    if (tag == "joint") defaults.joint.read(*child);
    if (tag == "geom") defaults.geom.read(*child, compiler);
    if (tag == "site") defaults.site.read(*child, compiler);
    if (tag == "mesh") defaults.mesh.read(*child);
    if (tag == "material") defaults.material.read(*child);
    if (tag == "tendon") defaults.tendon.read(*child);
    if (tag == "equality") {
      defaults.equality_is_active = child->flag("active", defaults.equality_is_active);
    }
  }
}

}  // namespace

void LimitSettings::read(const Element& element) {
  limited = read_choice(element, "limited", limited);
  if (!element.has("range")) return;
  const std::string_view text = element.xml->Attribute("range");
  std::string_view rest = text;
  const std::optional<double> lower = bound_of(take_word(rest));
  const std::optional<double> upper = bound_of(take_word(rest));
  if (!lower || !upper || !trim(rest).empty()) {
    element.reject("attribute 'range' needs 2 numbers with a space between, not {}", excerpt(text));
  }
  range = {*lower, *upper};
}

std::optional<Range> LimitSettings::limits(const Element& element, const Compiler& compiler) const {
  if (limited == Choice::kFalse) return std::nullopt;
  const bool is_ordered = range.lower < range.upper;
  if (limited == Choice::kTrue && !is_ordered) {
    element.reject("it is limited, so it needs a 'range' from a lower number to a higher");
  }
  if (limited == Choice::kAuto && is_ordered && !compiler.auto_limits) {
    element.reject("it has a 'range', and 'autolimits' is off; say whether it is 'limited'");
  }
  return is_ordered ? std::optional(range) : std::nullopt;
}

void JointSettings::read(const Element& element) {
  type = element.keyword("type", {"free", "ball", "slide", "hinge"}, type);
  position = element.vector<3>("pos", position);
  axis = element.vector<3>("axis", axis);
  reference = element.number("ref", reference);
  limit.read(element);
}

void GeomSettings::read(const Element& element, const Compiler& compiler) {
  type = element.keyword(
      "type",
      {"plane", "hfield", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "sdf"},
      type);
  element.read("size", {size.data(), 3}, 1);
  placement.read(element, compiler);
  if (element.has("fromto")) {
    from_to = element.vector<6>("fromto", Eigen::Matrix<double, 6, 1>::Zero());
  }
  mesh = element.text("mesh", mesh);
  fit_scale = element.number("fitscale", fit_scale);
  // An empty name takes away the class's material.
  if (element.xml->Attribute("material") != nullptr) material = element.text("material");
  rgba = element.vector<4>("rgba", rgba);
  group = element.integer("group", group);
  contact_type = element.integer("contype", contact_type);
  contact_affinity = element.integer("conaffinity", contact_affinity);
  if (element.has("mass")) mass_kg = element.number("mass", 0);
  density = element.number("density", density);
  is_shell = element.flag("shellinertia", is_shell);
  if (mass_kg.value_or(0) < 0 || density < 0) element.reject("its mass or density is negative");
}

void MeshSettings::read(const Element& element) {
  scale = element.vector<3>("scale", scale);
  inertia = element.keyword("inertia", {"convex", "exact", "legacy", "shell"}, inertia);
}

void MaterialSettings::read(const Element& element) {
  rgba = element.vector<4>("rgba", rgba);
  emission = element.number("emission", emission);
  metallic = element.number("metallic", metallic);
  roughness = element.number("roughness", roughness);
  texture_repeat = element.vector<2>("texrepeat", texture_repeat);
  texture = element.text("texture", texture);
  if (!element.children.empty()) with_layers = &element;
}

Defaults::Defaults(const Document& document, const Compiler& compiler) {
  DefaultClass& main = classes_["main"];
  if (compiler.exact_mesh_inertia) main.mesh.inertia = MeshInertia::kExact;
  for (const Element* section : document.sections("default")) {
    read_class(*section, compiler, main);
    // Older versions of MuJoCo let the main class have another name.
    if (const std::string name = section->text("class", "main"); name != "main") {
      classes_[name] = main;
    }
    std::vector<std::pair<const Element*, const DefaultClass*>> parents{{section, &main}};
    while (!parents.empty()) {
      const auto [parent, inherited] = parents.back();
      parents.pop_back();
      for (const Element* child : parent->children) {
        if (child->tag() != "default") continue;
        const auto [entry, fresh] = classes_.try_emplace(child->required_text("class"), *inherited);
        if (!fresh) child->reject("another class is named {} too", excerpt(entry->first));
        read_class(*child, compiler, entry->second);
        parents.emplace_back(child, &entry->second);
      }
    }
  }
}

const DefaultClass& Defaults::of(const Element& element, const DefaultClass* inherited,
                                 const char* attribute) const {
  if (!element.has(attribute)) return inherited != nullptr ? *inherited : main();
  const std::string name = element.text(attribute);
  const auto found = classes_.find(name);
  if (found == classes_.end()) element.reject("there is no default class {}", excerpt(name));
  return found->second;
}

}  // namespace rigcast::formats::mjcf
