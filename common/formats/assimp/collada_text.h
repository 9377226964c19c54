#pragma once

#include <string>
#include <string_view>

#include "common/model/rig.h"

namespace rigcast::formats {

// What is settled from a Collada file's XML before Assimp reads it.
struct ColladaText {
  UpAxis up_axis = UpAxis::kY;
  // The file without its cameras, lights and animations, or empty if it has none. A mesh has no use
  // for them, yet Assimp refuses a whole file for a fault in one, such as two cameras of one name.
  std::string stripped;
};

ColladaText prepare_collada_text(std::string_view bytes);

}  // namespace rigcast::formats
