#include "common/formats/assimp/collada_text.h"

#include <tinyxml2.h>

#include <set>
#include <vector>

#include "common/base/text.h"

namespace rigcast::formats {
namespace {

UpAxis collada_up_axis(std::string_view text) {
  text = trim(text);
  if (text.starts_with("Z_UP")) return UpAxis::kZ;
  return text.starts_with("X_UP") ? UpAxis::kX : UpAxis::kY;
}

// Returns whether there were any.
bool remove_unused_collada_elements(tinyxml2::XMLElement& root) {
  static const std::set<std::string_view> kUnused{"library_cameras",    "instance_camera",
                                                  "library_lights",     "instance_light",
                                                  "library_animations", "library_animation_clips"};
  bool removed = false;
  for (std::vector open{&root}; !open.empty();) {
    tinyxml2::XMLElement* const parent = open.back();
    open.pop_back();
    for (tinyxml2::XMLElement* child = parent->FirstChildElement(); child != nullptr;) {
      tinyxml2::XMLElement* const next = child->NextSiblingElement();
      if (kUnused.contains(child->Name())) {
        parent->DeleteChild(child);
        removed = true;
      } else {
        open.push_back(child);
      }
      child = next;
    }
  }
  return removed;
}

// The identifiers of what is instanced, and of what a skin deforms, which may be a morph.
std::set<std::string_view> used_collada_ids(const tinyxml2::XMLElement& root) {
  std::set<std::string_view> ids;
  for (std::vector open{&root}; !open.empty();) {
    const tinyxml2::XMLElement* const element = open.back();
    open.pop_back();
    const bool is_skin = std::string_view(element->Name()) == "skin";
    if (const char* const link = element->Attribute(is_skin ? "source" : "url")) {
      ids.emplace(*link == '#' ? link + 1 : link);
    }
    for (const auto* child = element->FirstChildElement(); child != nullptr;
         child = child->NextSiblingElement()) {
      open.push_back(child);
    }
  }
  return ids;
}

// Returns whether there were any.
bool remove_unused_collada_controllers(tinyxml2::XMLElement& root) {
  const std::set<std::string_view> used = used_collada_ids(root);
  std::vector<tinyxml2::XMLElement*> unused;
  for (auto* library = root.FirstChildElement("library_controllers"); library != nullptr;
       library = library->NextSiblingElement("library_controllers")) {
    for (auto* each = library->FirstChildElement("controller"); each != nullptr;
         each = each->NextSiblingElement("controller")) {
      const char* const id = each->Attribute("id");
      if (id == nullptr || !used.contains(id)) unused.push_back(each);
    }
  }
  for (tinyxml2::XMLElement* each : unused) each->Parent()->DeleteChild(each);
  return !unused.empty();
}

}  // namespace

ColladaText prepare_collada_text(std::string_view bytes) {
  tinyxml2::XMLDocument document;
  if (document.Parse(bytes.data(), bytes.size()) != tinyxml2::XML_SUCCESS ||
      document.RootElement() == nullptr) {
    // Assimp's parser takes more, such as deeper nesting, so the verdict is left to it.
    constexpr std::string_view kTag = "<up_axis>";
    const std::size_t at = bytes.find(kTag);
    if (at == std::string_view::npos) return {};
    return {.up_axis = collada_up_axis(bytes.substr(at + kTag.size()))};
  }
  ColladaText text;
  tinyxml2::XMLElement& root = *document.RootElement();
  const tinyxml2::XMLElement* const up =
      tinyxml2::XMLHandle(root).FirstChildElement("asset").FirstChildElement("up_axis").ToElement();
  if (up != nullptr && up->GetText() != nullptr) text.up_axis = collada_up_axis(up->GetText());
  const bool had_controllers = remove_unused_collada_controllers(root);
  if (remove_unused_collada_elements(root) || had_controllers) {
    tinyxml2::XMLPrinter printer(nullptr, /*compact=*/true);
    document.Print(&printer);
    text.stripped = printer.CStr();
  }
  return text;
}

}  // namespace rigcast::formats
