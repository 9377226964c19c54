#include "viewer/render/gpu_cache.h"

#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "common/base/error.h"
#include "viewer/render/picture.h"

namespace rigcast::viewer {
namespace {

std::string texture_key(const Asset<Image>& image) {
  return image.hash.empty() ? fmt::format("{}", fmt::ptr(image.data.get())) : image.hash;
}

gl::Texture upload_texture(const Picture& picture, Encoding encoding, gl::Unit unit) {
  gl::Texture texture;
  gl::bind(unit, GL_TEXTURE_2D, texture);
  // The top row goes first, to v = 0, where the model has it.
  glTexImage2D(GL_TEXTURE_2D, 0, encoding == Encoding::kSrgb ? GL_SRGB8_ALPHA8 : GL_RGBA8,
               picture.size.width, picture.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               picture.rgba.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

GLint wrap_mode(Wrap wrap) {
  if (wrap == Wrap::kClamp) return GL_CLAMP_TO_EDGE;
  return wrap == Wrap::kMirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

GLint filter_mode(Filter filter, Mipmaps mipmaps) {
  const bool nearest = filter == Filter::kNearest;
  if (mipmaps == Mipmaps::kNone) return nearest ? GL_NEAREST : GL_LINEAR;
  if (mipmaps == Mipmaps::kNearest) {
    return nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
  }
  return nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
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

const gl::Texture* GpuCache::texture(const Asset<Image>& image, Encoding encoding, gl::Unit unit) {
  if (!image.data) return nullptr;
  TextureEntry& entry =
      textures_.try_emplace(texture_key(image), TextureEntry{image.data}).first->second;
  if (!entry.unreadable && !entry.uploaded.contains(encoding)) {
    try {
      entry.uploaded.emplace(encoding,
                             upload_texture(decode_picture(image.data->bytes), encoding, unit));
      ++upload_count_;
    } catch (const Error& error) {
      entry.unreadable = true;
      const std::string name = image.file.empty() ? "a texture" : "texture '" + image.file + "'";
      warnings_.push_back(fmt::format("{} is left out: {}", name, error.what()));
    }
  }
  return entry.unreadable ? nullptr : &entry.uploaded.at(encoding);
}

const gl::Sampler& GpuCache::sampler(const TextureSampler& wanted) {
  const auto [entry, added] = samplers_.try_emplace(wanted);
  if (added) {
    const GLuint id = entry->second.id();
    glSamplerParameteri(id, GL_TEXTURE_WRAP_S, wrap_mode(wanted.wrap_u));
    glSamplerParameteri(id, GL_TEXTURE_WRAP_T, wrap_mode(wanted.wrap_v));
    glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, filter_mode(wanted.mag_filter, Mipmaps::kNone));
    glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER, filter_mode(wanted.min_filter, wanted.mipmaps));
  }
  return entry->second;
}

void GpuCache::trim(const std::vector<Material>& materials) {
  std::erase_if(surfaces_, [](const auto& entry) { return entry.second.source.use_count() == 1; });
  if (textures_.empty()) return;
  std::unordered_set<std::string> used;
  for (const Material& material : materials) {
    for (const Texture* texture : textures_of(material)) {
      if (texture->image.data) used.insert(texture_key(texture->image));
    }
  }
  std::erase_if(textures_, [&](const auto& entry) { return !used.contains(entry.first); });
}

std::vector<std::string> GpuCache::take_warnings() { return std::exchange(warnings_, {}); }

}  // namespace rigcast::viewer
