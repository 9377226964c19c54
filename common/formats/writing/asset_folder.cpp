#include "common/formats/writing/asset_folder.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "common/files/locate.h"
#include "common/wire/assets.h"

namespace rigcast::formats {

std::string AssetFolder::add(const std::string& source_file, std::string_view fallback,
                             std::string bytes, const std::string& extension) {
  constexpr std::size_t kHashDigits = 16;
  const std::string suffix = "-" + wire::content_hash(bytes).substr(0, kHashDigits);
  std::string& file = by_content_[suffix + extension];
  if (file.empty()) {
    std::string stem = std::filesystem::path(source_file).stem().string();
    if (stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
    file = fmt::format("{}_assets/{}{}{}", safe_name(job_.options.file_stem),
                       safe_name(stem.empty() ? fallback : stem), suffix, extension);
    job_.add_file(file, std::move(bytes));
  }
  return file;
}

std::string AssetFolder::add(const Asset<Image>& image) {
  const std::string_view type = image_type(*image.data);
  std::string extension = type == "image/png" ? ".png" : ".jpg";
  if (type.empty()) {
    extension = files::is_known_type(image.file) ? files::extension_of(image.file) : ".bin";
  }
  return add(image.file, "texture", image.data->bytes, extension);
}

}  // namespace rigcast::formats
