#pragma once

#include <Eigen/Core>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/model/shape.h"
#include "viewer/scene/surface.h"

namespace rigcast::viewer {

struct ScaledSurface {
  SurfacePtr surface;
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();  // Takes it to the shape's coordinates.
};

// Gives equal geometry one Surface: meshes go by their hash, and solids share a unit shape. It does
// not own them, so those of the last rig are reused if that rig's Scene is still alive.
class SurfaceLibrary {
 public:
  // One for each primitive; none for a mesh without data. `rig_size` is in the shape's own units:
  // round shapes that are small beside it get fewer sides.
  std::vector<ScaledSurface> surfaces(const Geometry& geometry, double rig_size);

  void forget_unused();

 private:
  std::vector<ScaledSurface> mesh_surfaces(const Asset<Mesh>& mesh);
  SurfacePtr find_or_make(const std::string& key, const std::function<SurfacePtr()>& make);

  std::unordered_map<std::string, std::weak_ptr<const Surface>> by_key_;
};

}  // namespace rigcast::viewer
