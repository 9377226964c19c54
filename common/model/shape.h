#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/model/asset.h"
#include "common/model/mesh.h"

namespace rigcast {

// Solids are centred on the origin with their axis on z. Flat shapes lie in z = 0 and face +z.
struct Box {
  Eigen::Vector3d size{1, 1, 1};
};
struct Sphere {
  double radius = 1;
};
struct Ellipsoid {
  Eigen::Vector3d radii{1, 1, 1};
};
struct Cylinder {
  double radius = 1;
  double length = 1;
};
struct Capsule {
  double radius = 1;
  double length = 1;  // Between the centres of the caps.
};
struct Cone {
  double radius = 1;
  double length = 1;  // The tip is at +length / 2.
};
struct Plane {};  // Without bounds.
struct Rectangle {
  Eigen::Vector2d size{1, 1};
};
struct Circle {
  double radius = 1;
};

// Where a deformable mesh's examples come from. deformation.proto says what each member does.
struct ExampleSources {
  struct ClipPoses {
    std::string name;
    std::vector<double> times_s;
    std::size_t count = 0;
  };
  std::vector<std::string> files;
  std::vector<ClipPoses> clips;
  bool morph_targets = false;
};

struct MeshShape {
  Asset<Mesh> asset;
  // For each primitive, the material that its file gave it, or "". These show only where neither
  // the shape nor a node above it names a material.
  std::vector<std::string> materials;
  std::optional<ExampleSources> examples;  // Those that the importer is still to put in the asset.
  std::string name;                        // Empty takes that of its file, else of its node.
  std::vector<std::string> morph_names;    // By target. Any may be empty or absent.
  std::string extras;                      // JSON text from a glTF file, or empty.
};

using Geometry = std::variant<Box, Sphere, Ellipsoid, Cylinder, Capsule, Cone, Plane, Rectangle,
                              Circle, MeshShape>;

struct Shape {
  Geometry geometry;
  Eigen::Affine3d node_from_shape = Eigen::Affine3d::Identity();  // Children do not inherit it.
  std::string material;                                           // Empty takes the node's.
  bool collision = false;                                         // Not drawn unless asked for.
};

// The box around the geometry in its own coordinates. Empty for a plane or a mesh without data.
// For a mesh it reads every vertex.
Eigen::AlignedBox3d bounds(const Geometry& geometry);

}  // namespace rigcast
