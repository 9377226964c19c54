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
  if (remove_unused_collada_elements(root)) {
    tinyxml2::XMLPrinter printer(nullptr, /*compact=*/true);
    document.Print(&printer);
    text.stripped = printer.CStr();
  }
  return text;
}

}  // namespace rigcast::formats
