#include "viewer/ui/gui_image.h"

#include <bit>
#include <cstdint>

#include "viewer/render/handle.h"

namespace rigcast::viewer {

struct GuiImage::Uploaded {
  gl::Texture texture;
};

GuiImage::GuiImage(int side, std::span<const ImU32> pixels)
    : uploaded_(std::make_unique<Uploaded>()) {
  gl::bind(gl::Unit::kBaseTexture, GL_TEXTURE_2D, uploaded_->texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV,
               pixels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

GuiImage::~GuiImage() = default;

ImTextureID GuiImage::id() const {
  return std::bit_cast<ImTextureID>(std::uintptr_t{uploaded_->texture.id()});
}

}  // namespace rigcast::viewer
