#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/formats/mjcf/element.h"
#include "common/formats/reading/sources.h"

namespace rigcast::formats::mjcf {

struct FoundFile {
  std::string name;                    // Resolved.
  const std::string* bytes = nullptr;  // Null if it is missing, or yet to be sent.
  std::string why_missing;             // Empty unless it is missing.
};

// One reading of a model: the files that it waits for, and what it has to warn of.
class Reading {
 public:
  explicit Reading(Sources& sources) : sources_(sources) {}

  // Looks where MuJoCo does: in `folder`, which is relative to the model's own file, and then
  // beside the included file that holds `element`. `kind` is what messages call it.
  FoundFile find(const Element& element, const std::string& reference, const std::string& folder,
                 const std::string& model_file, std::string_view kind);

  // Whether a file has been asked for, so that the model must be read again.
  [[nodiscard]] bool waits() const { return waits_; }

  // Gathers the elements that one warning applies to: "file 'f': <message>: 'a', 'b' and 4 more".
  void warn(const Element& element, const std::string& message);
  void send_warnings();

 private:
  struct Things {
    std::set<const Element*> all;
    std::vector<std::string> first_labels;
  };

  Sources& sources_;
  bool waits_ = false;
  std::map<std::pair<std::string, std::string>, Things> things_by_file_and_message_;
};

}  // namespace rigcast::formats::mjcf
