#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/formats/reading/model_file.h"
#include "common/formats/reading/sources.h"

namespace rigcast::formats {

// An .xml file, as what its outermost element says: MJCF, URDF or Collada.
std::optional<ModelFile> read_xml(const std::string& name, std::string_view bytes,
                                  Sources& sources);

}  // namespace rigcast::formats
