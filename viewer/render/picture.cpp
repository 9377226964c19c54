#include "viewer/render/picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>

#include "common/base/error.h"

namespace rigcast::viewer {

Picture decode_picture(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int length = static_cast<int>(bytes.size());
  PixelSize size;
  int channels = 0;
  if (stbi_info_from_memory(data, length, &size.width, &size.height, &channels) == 0) {
    refuse("it is not a PNG, JPEG, BMP, TGA or GIF image");
  }
  if (size.width > kMaxPictureSide || size.height > kMaxPictureSide ||
      size.height < -kMaxPictureSide) {  // A BMP stored from the top has a negative height.
    refuse("it is {}x{} pixels, and a side may have at most {}", size.width, size.height,
           kMaxPictureSide);
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, length, &size.width, &size.height, &channels, 4),
      stbi_image_free);
  if (!pixels) refuse("the image is damaged");
  return {size, {pixels.get(), pixels.get() + 4 * size.width * size.height}};
}

std::string encode_png(const Picture& picture) {
  std::string png;
  const auto append = [](void* text, void* data, int length) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), length);
  };
  if (stbi_write_png_to_func(append, &png, picture.size.width, picture.size.height, 4,
                             picture.rgba.data(), 0) == 0) {
    fail(ErrorCode::kResourceExhausted, "there is not enough memory to encode the picture");
  }
  return png;
}

}  // namespace rigcast::viewer
