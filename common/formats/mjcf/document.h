#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/mjcf/element.h"
#include "common/formats/mjcf/reading.h"

namespace tinyxml2 {
class XMLDocument;
}  // namespace tinyxml2

namespace rigcast::formats::mjcf {

// Of a model, once its includes, replicas and attached models are written out.
inline constexpr std::size_t kMaxElements = 500'000;
inline constexpr int kMaxFileDepth = 64;  // Of files that include or attach others.

// Refuses `element`, which names the file `name`, if that leads back to it or lies too deep.
void require_no_file_cycle(const Element& element, const std::string& name);

// A model's file and those that it includes, as one tree. While the reading waits, it lacks some.
class Document {
 public:
  Document(File file, std::string_view bytes, Reading& reading);
  ~Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const std::string& name() const { return files_.front().name; }
  // The root is first, and each comes before its children.
  [[nodiscard]] const std::deque<Element>& elements() const { return elements_; }

  // The root's children with this tag, such as each <asset>; and all the children of those.
  [[nodiscard]] const std::vector<const Element*>& sections(std::string_view tag) const;
  [[nodiscard]] const std::vector<const Element*>& entries(std::string_view section) const;

 private:
  struct Cursor;
  using ByTag = std::map<std::string_view, std::vector<const Element*>>;

  const tinyxml2::XMLElement& parse(File file, std::string_view bytes);
  void include(const Element& element, Element& parent, Reading& reading,
               std::vector<Cursor>& cursors);

  std::deque<File> files_;
  std::set<std::string> file_names_;
  std::vector<std::unique_ptr<tinyxml2::XMLDocument>> xml_;
  std::deque<Element> elements_;
  ByTag sections_;
  ByTag entries_;
  std::vector<const Element*> none_;
};

}  // namespace rigcast::formats::mjcf
