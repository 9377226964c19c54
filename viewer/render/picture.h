#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::viewer {

struct PixelSize {
  int width = 0;
  int height = 0;

  [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
  bool operator==(const PixelSize&) const = default;
};

inline constexpr int kMaxPictureSide = 8192;

struct Picture {
  PixelSize size;
  std::vector<std::uint8_t> rgba;  // sRGB, with the top row first.

  bool operator==(const Picture&) const = default;
};

// Reads a PNG, JPEG, BMP, TGA or GIF. Throws Error for anything else, or a side over the limit.
Picture decode_picture(std::string_view bytes);

std::string encode_png(const Picture& picture);

}  // namespace rigcast::viewer
