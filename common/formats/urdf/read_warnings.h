#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/sources.h"
#include "common/formats/urdf/element.h"

namespace rigcast::formats {

// Warns of what is wrong in a URDF file, or is left out of it, by file and line.
class UrdfWarnings {
 public:
  UrdfWarnings(const std::string& file, Sources& sources) : file_(file), sources_(sources) {}

  void add(std::string_view message) const {
    sources_.warn(fmt::format("file '{}': {}", file_, message));
  }

  void add(const UrdfElement& where, std::string_view message) const {
    add(fmt::format("{}: {}", where.place(), message));
  }

  // Runs `read` on an element that a robot can do without, so that a fault costs only that element.
  // Returns whether it was sound.
  template <class Read>
  bool attempt(const UrdfElement& element, Read read) const {
    try {
      read();
      return true;
    } catch (const Error& error) {
      add(fmt::format("{}; the <{}> is left out", error.what(), element.tag()));
      return false;
    }
  }

 private:
  const std::string& file_;
  Sources& sources_;
};

// Names the elements that are not read although they might place, move or draw something: those
// that are unknown, misspelt or misplaced, and repeats of those that come once.
void warn_of_unread_elements(const UrdfElement& robot, const UrdfWarnings& warnings);

}  // namespace rigcast::formats
