#include "common/formats/decoding/images.h"

#include <png.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <cstdint>
#include <memory>
#include <utility>

#include "common/base/error.h"
#include "common/files/locate.h"

namespace rigcast::formats {
namespace {

constexpr int kMaxImageSide = 8192;
constexpr std::size_t kMaxConvertedPixels = std::size_t{4} * kMaxImageSide * kMaxImageSide;

using DecodedPixels = std::unique_ptr<std::uint8_t, void (*)(void*)>;

const std::uint8_t* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

bool has_tag_at(std::string_view bytes, std::size_t offset, std::string_view tag) {
  return bytes.size() >= offset && bytes.substr(offset).starts_with(tag);
}

void refuse_unreadable_image(std::string_view bytes) {
  const char* type = nullptr;
  if (has_tag_at(bytes, 1, "KTX ")) type = "KTX2";
  if (has_tag_at(bytes, 0, "DDS ")) type = "DDS";
  if (has_tag_at(bytes, 4, "ftypavi")) type = "AVIF";
  if (has_tag_at(bytes, 0, "II*") || has_tag_at(bytes, 0, {"MM\0*", 4})) type = "TIFF";
  if (has_tag_at(bytes, 0, "v/1\x01")) type = "OpenEXR";
  if (type != nullptr) refuse("it is {}, which is not read; use PNG, JPEG or WebP", type);
  if (bytes.empty()) refuse("it is empty");
}

std::string png_of_rgba(const DecodedPixels& pixels, int width, int height) {
  if (!pixels) refuse("it cannot be decoded");
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = PNG_FORMAT_RGBA,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.get(), 0, nullptr) == 0) {
    refuse("it cannot be turned into PNG: {}", image.message);
  }
  png.resize(size);
  png.shrink_to_fit();
  return png;
}

}  // namespace

void ImageConverter::admit(int width, int height) {
  if (width < 1 || height < 1 || width > kMaxImageSide || height > kMaxImageSide) {
    refuse("it is {} by {} pixels; the limit is {} a side", width, height, kMaxImageSide);
  }
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  if (pixels_ + pixels > kMaxConvertedPixels) {
    refuse("no more than {} pixels of one file are turned into PNG", kMaxConvertedPixels);
  }
  pixels_ += pixels;
}

std::string ImageConverter::png_from_webp(std::string_view bytes) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(unsigned_bytes(bytes), bytes.size(), &width, &height) == 0) {
    refuse("it cannot be decoded");
  }
  admit(width, height);
  const DecodedPixels pixels(WebPDecodeRGBA(unsigned_bytes(bytes), bytes.size(), &width, &height),
                             WebPFree);
  return png_of_rgba(pixels, width, height);
}

std::string ImageConverter::png_from_bitmap(std::string_view bytes, int width, int height) {
  admit(width, height);
  const DecodedPixels pixels(
      stbi_load_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()), &width, &height,
                            nullptr, STBI_rgb_alpha),
      stbi_image_free);
  return png_of_rgba(pixels, width, height);
}

Asset<Image> ImageConverter::embedded(std::string bytes) {
  refuse_unreadable_image(bytes);
  const bool is_portable = bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8");
  int width = 0;
  int height = 0;
  int channels = 0;
  if (has_tag_at(bytes, 0, "RIFF")) {
    bytes = png_from_webp(bytes);
  } else if (!is_portable &&
             stbi_info_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()), &width,
                                   &height, &channels) != 0) {
    // The rows of a bitmap whose height is negative run from the top.
    bytes = png_from_bitmap(bytes, width, height < 0 && height > -kMaxImageSide ? -height : height);
  }
  return {.data = std::make_shared<const Image>(Image{std::move(bytes)})};
}

Asset<Image> ImageConverter::external(const std::string& name, Sources& sources) {
  if (files::extension_of(name) != ".webp") return {.file = name};
  const std::string* bytes = sources.want(name, "texture");
  return bytes != nullptr ? embedded(*bytes) : Asset<Image>{.file = name};
}

}  // namespace rigcast::formats
