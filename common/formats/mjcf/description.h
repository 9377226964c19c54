#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "common/formats/mjcf/defaults.h"

namespace rigcast::formats::mjcf {

// One model as it is written, with what its bodies refer to by name.
struct Description {
  explicit Description(std::unique_ptr<const Document> whole_document);

  // The element with this tag and name: an asset, a body or a tendon. Null if there is none.
  [[nodiscard]] const Element* find(std::string_view tag, const std::string& name) const;
  // The same, but it refuses `referrer` if there is none.
  [[nodiscard]] const Element& at(std::string_view tag, const std::string& name,
                                  const Element& referrer) const;

  // The file of a <mesh> or <texture>.
  FoundFile find_file(const Element& asset, Reading& reading) const;

  std::unique_ptr<const Document> document;
  Compiler compiler;
  Defaults defaults;
  std::map<std::pair<std::string_view, std::string>, const Element*> by_tag_and_name;
  std::map<std::string, const Description*> models;  // Those that it may attach, by name.
  double expanded_elements = 0;  // With its replicas and attached models written out.
};

using Descriptions = std::map<std::string, Description>;  // By the names of their files.

// The main file's model, and those that it may attach, directly or not. They are of use only if the
// reading does not wait.
Descriptions read_descriptions(const std::string& name, std::string_view bytes, Reading& reading);

// How many copies a <replicate> makes.
std::int64_t replica_count(const Element& replicate);

}  // namespace rigcast::formats::mjcf
