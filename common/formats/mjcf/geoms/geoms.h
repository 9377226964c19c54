#pragma once

#include <optional>
#include <vector>

#include "common/formats/mjcf/geoms/materials.h"
#include "common/formats/mjcf/geoms/meshes.h"
#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// Reads the shapes, looks and masses of geoms and sites.
class GeomReader {
 public:
  explicit GeomReader(Reading& reading) : reading_(reading) {}

  // `body_from_frame` is that of the <frame>s between the body and the element.
  // If the body takes its mass from its geoms, this one's is added to it.
  Geom read_geom(const Element& element, GeomSettings settings, const Description& description,
                 const Eigen::Isometry3d& body_from_frame, Body& body);
  Site read_site(const Element& element, GeomSettings settings, const Description& description,
                 const Eigen::Isometry3d& body_from_frame);

  [[nodiscard]] const std::vector<Material>& materials() const { return materials_.all(); }

 private:
  // Nothing if MuJoCo does not draw it unasked.
  std::optional<Shape> drawn(Shape shape, const Element& element, const GeomSettings& settings,
                             const Description& description);
  void weigh(const GeomSettings& settings, MeshAsset* mesh, const Eigen::Isometry3d& body_from_geom,
             Body& body);

  Reading& reading_;
  Meshes meshes_{reading_};
  Materials materials_{reading_};
};

}  // namespace rigcast::formats::mjcf
