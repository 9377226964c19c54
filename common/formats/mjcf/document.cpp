#include "common/formats/mjcf/document.h"
#include "common/files/locate.h"

#include <tinyxml2.h>

#include <utility>

#include "common/formats/reading/text.h"
#include "common/formats/xml/parse.h"

namespace rigcast::formats::mjcf {

// The next of a run of siblings, and the element that they become children of.
struct Document::Cursor {
  const tinyxml2::XMLElement* next = nullptr;
  const File* file = nullptr;
  Element* parent = nullptr;
};

void require_no_file_cycle(const Element& element, const std::string& name) {
  std::string path = name;
  int depth = 0;
  for (const File* file = element.file; file != nullptr; file = file->named_by) {
    path.insert(0, file->name + " -> ");
    if (file->name == name) element.reject("files name each other in a cycle: {}", path);
    if (++depth > kMaxFileDepth) {
      element.reject("files are nested more than {} deep, which is the limit", kMaxFileDepth);
    }
  }
}

Document::Document(File file, std::string_view bytes, Reading& reading) {
  const tinyxml2::XMLElement& xml = parse(std::move(file), bytes);
  Element& root = elements_.emplace_back(Element{.xml = &xml, .file = &files_.front()});
  if (root.tag() == "mujocoinclude") {
    root.reject("this is a piece of a model; load the file that includes it");
  }
  if (root.tag() != "mujoco") root.reject("an MJCF file's outermost element is <mujoco>");

  std::vector<Cursor> cursors{{xml.FirstChildElement(), root.file, &root}};
  while (!cursors.empty()) {
    const Cursor cursor = cursors.back();
    if (cursor.next == nullptr) {
      cursors.pop_back();
      continue;
    }
    cursors.back().next = cursor.next->NextSiblingElement();
    const Element next{.xml = cursor.next, .file = cursor.file, .parent = cursor.parent};
    if (next.tag() == "include") {
      include(next, *cursor.parent, reading, cursors);
      continue;
    }
    if (elements_.size() == kMaxElements) {
      next.reject("the model has more than {} elements, which is the limit", kMaxElements);
    }
    Element& added = elements_.emplace_back(next);
    cursor.parent->children.push_back(&added);
    cursors.push_back({added.xml->FirstChildElement(), added.file, &added});
  }
  for (const Element* section : root.children) {
    sections_[section->tag()].push_back(section);
    std::vector<const Element*>& entries = entries_[section->tag()];
    entries.insert(entries.end(), section->children.begin(), section->children.end());
  }
}

Document::~Document() = default;

const std::vector<const Element*>& Document::sections(std::string_view tag) const {
  const auto found = sections_.find(tag);
  return found != sections_.end() ? found->second : none_;
}

const std::vector<const Element*>& Document::entries(std::string_view section) const {
  const auto found = entries_.find(section);
  return found != entries_.end() ? found->second : none_;
}

const tinyxml2::XMLElement& Document::parse(File file, std::string_view bytes) {
  const File& added = files_.emplace_back(std::move(file));
  file_names_.insert(added.name);
  tinyxml2::XMLDocument& xml = *xml_.emplace_back(std::make_unique<tinyxml2::XMLDocument>());
  if (added.named_by == nullptr) return parse_xml(bytes, xml);
  return *in_context("in", added.name, [&] { return &parse_xml(bytes, xml); });
}

void Document::include(const Element& element, Element& parent, Reading& reading,
                       std::vector<Cursor>& cursors) {
  const FoundFile found = reading.find(element, element.required_text("file"), "", name(), "file");
  if (!found.why_missing.empty()) {
    element.reject("{}{}", found.why_missing,
                   files::is_known_type(found.name) ? "" : "; rename it to end in .xml");
  }
  require_no_file_cycle(element, found.name);
  // This is MuJoCo's rule, and it keeps a few small files from expanding into a vast model.
  if (file_names_.contains(found.name)) {
    element.reject("'{}' is included twice; use <replicate> or <attach> for copies", found.name);
  }
  if (found.bytes == nullptr) return;
  const tinyxml2::XMLElement& root = parse({found.name, element.file}, *found.bytes);
  const Element included{.xml = &root, .file = &files_.back()};
  if (included.tag() == "robot") included.reject("an included file must be MJCF, and this is URDF");
  cursors.push_back({root.FirstChildElement(), included.file, &parent});
}

}  // namespace rigcast::formats::mjcf
