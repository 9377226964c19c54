#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/formats/mjcf/description.h"
#include "common/formats/mjcf/geoms/mass_properties.h"
#include "common/model/shape.h"

namespace rigcast::formats::mjcf {

// A <mesh> asset.
struct MeshAsset {
  MeshShape shape;  // Without data if its file is missing or unsound.
  Eigen::Affine3d geom_from_mesh = Eigen::Affine3d::Identity();
  MeshInertia inertia = MeshInertia::kLegacy;
  std::map<MeshInertia, MassProperties> known_properties;

  // Null if it has no data, or no volume.
  const MassProperties* properties(bool as_shell);
};

// Reads each mesh once, when a geom first names it. Masses and fitted shapes depend on meshes, so
// they cannot be left for the importer to fill in.
class Meshes {
 public:
  explicit Meshes(Reading& reading) : reading_(reading) {}

  // Null for a mesh that MuJoCo generates.
  MeshAsset* find(const Element& mesh, const Description& description);

 private:
  Asset<Mesh> read_file(const Element& mesh, const Description& description);

  Reading& reading_;
  std::map<const Element*, MeshAsset> assets_;
  std::map<std::string, std::shared_ptr<const Mesh>> by_file_;
};

}  // namespace rigcast::formats::mjcf
