#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "common/base/error.h"
#include "common/formats/import.h"
#include "exercise.h"

namespace rigcast::fuzz {

// Plays a client that has only these files. They are either refused with an Error, or make a rig
// that can be posed.
inline void import_and_exercise(const std::string& main_name,
                                const std::map<std::string, std::string>& contents) {
  files::Upload upload;
  upload.contents[main_name] = contents.at(main_name);
  std::optional<Skeleton> skeleton;
  try {
    while (!skeleton) {
      formats::Imported imported = formats::import_rig(upload, main_name);
      for (const std::string& name : imported.needed) {
        if (contents.contains(name)) {
          upload.contents[name] = contents.at(name);
        } else {
          upload.missing[name] = {};
        }
      }
      if (imported.needed.empty()) skeleton = compile(std::move(imported.rig));
    }
  } catch (const Error&) {
    return;
  }
  exercise(*skeleton);
}

}  // namespace rigcast::fuzz
