#include "viewer/scene/surface_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <variant>

#include "common/model/limits.h"
#include "common/surfaces/stock_shape.h"
#include "common/surfaces/tessellate.h"

namespace rigcast::viewer {

std::vector<ScaledSurface> SurfaceLibrary::surfaces(const Geometry& geometry, double rig_size) {
  if (const auto* mesh = std::get_if<MeshShape>(&geometry)) return mesh_surfaces(mesh->asset);
  if (const std::optional<StockShape> stock = stock_shape(geometry, rig_size)) {
    return {{find_or_make(stock->key, [&] { return make_surface(stock->make()); }), stock->scale}};
  }
  const double half_width = std::min(100 * rig_size, kMaxMagnitude);
  return {{find_or_make(fmt::format("plane {}", half_width), [&] {
    return std::make_shared<const Surface>(
        Surface{.triangles = std::make_shared<const Primitive>(plane_patch(half_width))});
  })}};
}

std::vector<ScaledSurface> SurfaceLibrary::mesh_surfaces(const Asset<Mesh>& mesh) {
  if (!mesh.data) return {};
  std::vector<ScaledSurface> made;
  for (const Primitive& primitive : mesh.data->primitives) {
    const auto make = [&] { return make_surface({mesh.data, &primitive}); };
    made.push_back({mesh.hash.empty()
                        ? make()
                        : find_or_make(fmt::format("{} {}", mesh.hash, made.size()), make)});
  }
  return made;
}

void SurfaceLibrary::forget_unused() {
  std::erase_if(by_key_, [](const auto& entry) { return entry.second.expired(); });
}

SurfacePtr SurfaceLibrary::find_or_make(const std::string& key,
                                        const std::function<SurfacePtr()>& make) {
  std::weak_ptr<const Surface>& known = by_key_[key];
  SurfacePtr surface = known.lock();
  if (!surface) known = surface = make();
  return surface;
}

}  // namespace rigcast::viewer
