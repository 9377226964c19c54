#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/model/material.h"
#include "viewer/render/gpu_surface.h"
#include "viewer/render/handle.h"
#include "viewer/scene/surface.h"

namespace rigcast::viewer {

// What an image's bytes stand for: colours, or numbers such as roughness.
enum class Encoding { kSrgb, kLinear };

// Uploads each surface and texture when it is first drawn, and keeps it across changes of the rig.
class GpuCache {
 public:
  GpuSurface& surface(const SurfacePtr& surface);

  // Null if the image is missing or unreadable. Uploading it disturbs no unit but `unit`.
  const gl::Texture* texture(const Asset<Image>& image, Encoding encoding, gl::Unit unit);

  const gl::Sampler& sampler(const TextureSampler& wanted);

  // Frees the surfaces that no scene holds, and the textures that none of these materials use.
  void trim(const std::vector<Material>& materials);

  // What could not be uploaded since the last call, and why.
  std::vector<std::string> take_warnings();

  // How many surfaces and textures have ever been uploaded.
  [[nodiscard]] int upload_count() const { return upload_count_; }

 private:
  struct SurfaceEntry {
    SurfacePtr source;  // Held so that no other surface can get its address.
    GpuSurface uploaded;
  };
  struct TextureEntry {
    std::shared_ptr<const Image> source;
    std::map<Encoding, gl::Texture> uploaded;
    bool unreadable = false;
  };

  std::unordered_map<const Surface*, SurfaceEntry> surfaces_;
  std::unordered_map<std::string, TextureEntry> textures_;
  std::map<TextureSampler, gl::Sampler> samplers_;
  std::vector<std::string> warnings_;
  int upload_count_ = 0;
};

}  // namespace rigcast::viewer
