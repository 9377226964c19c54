#include "render/gpu_cache.h"

#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "model/error.h"
#include "render/picture.h"

namespace rigcast::viewer {
namespace {

std::string texture_key(const Asset<Image>& image) {
  return image.hash.empty() ? fmt::format("{}", fmt::ptr(image.data.get())) : image.hash;
}

gl::Texture upload_texture(const Picture& picture) {
  gl::Texture texture;
  gl::bind(gl::Unit::kBaseTexture, GL_TEXTURE_2D, texture);
  // The top row goes first, to v = 0, where the model has it.
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, picture.size.width, picture.size.height, 0,
               GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return texture;
}

}  // namespace

GpuSurface& GpuCache::surface(const SurfacePtr& surface) {
  auto entry = surfaces_.find(surface.get());
  if (entry == surfaces_.end()) {
    entry = surfaces_.emplace(surface.get(), SurfaceEntry{surface, GpuSurface(*surface->triangles)})
                .first;
    ++upload_count_;
  }
  return entry->second.uploaded;
}

const gl::Texture* GpuCache::texture(const Asset<Image>& image) {
  if (!image.data) return nullptr;
  const auto [entry, added] = textures_.try_emplace(texture_key(image), TextureEntry{image.data});
  std::optional<gl::Texture>& uploaded = entry->second.uploaded;
  if (added) {
    try {
      uploaded = upload_texture(decode_picture(image.data->bytes));
      ++upload_count_;
    } catch (const Error& error) {
      const std::string name = image.file.empty() ? "a texture" : "texture '" + image.file + "'";
      warnings_.push_back(fmt::format("{} is left out: {}", name, error.what()));
    }
  }
  return uploaded ? &*uploaded : nullptr;
}

void GpuCache::trim(const std::vector<Material>& materials) {
  std::erase_if(surfaces_, [](const auto& entry) { return entry.second.source.use_count() == 1; });
  if (textures_.empty()) return;
  std::unordered_set<std::string> used;
  for (const Material& material : materials) {
    if (material.texture.data) used.insert(texture_key(material.texture));
  }
  std::erase_if(textures_, [&](const auto& entry) { return !used.contains(entry.first); });
}

std::vector<std::string> GpuCache::take_warnings() { return std::exchange(warnings_, {}); }

}  // namespace rigcast::viewer
