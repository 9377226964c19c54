#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "common/formats/reading/sources.h"
#include "common/model/material.h"

namespace rigcast::formats {

// Turns the textures of one model into files that every viewer and export can read.
class ImageConverter {
 public:
  // WebP, TGA, BMP and the like become PNG, and anything else stays as it is. Throws for an image
  // that is damaged or too large, or is of a type that is known to be unreadable, such as KTX2.
  Asset<Image> embedded(std::string bytes);

  // The same for a file, by its resolved name. Only WebP is read here, since viewers cannot show
  // it; the asset of any other file is left for the importer to fill.
  Asset<Image> external(const std::string& name, Sources& sources);

 private:
  void admit(int width, int height);
  std::string png_from_webp(std::string_view bytes);
  std::string png_from_bitmap(std::string_view bytes, int width, int height);

  std::size_t pixels_ = 0;
};

}  // namespace rigcast::formats
