#include "tests/unit/common/collision/solids.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "common/kinematics/travel.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

// A grid that closes on itself both ways.
Mesh wrapped_grid(int rows, int columns, const std::function<Eigen::Vector3d(int, int)>& point_at) {
  Mesh mesh;
  Primitive& primitive = mesh.primitives.emplace_back();
  const auto index = [&](int row, int column) {
    return static_cast<std::uint32_t>(row % rows * columns + column % columns);
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      for (const double x : point_at(row, column))
        primitive.positions.push_back(static_cast<float>(x));
      primitive.indices.insert(
          primitive.indices.end(),
          {index(row, column), index(row + 1, column), index(row + 1, column + 1),
           index(row, column), index(row + 1, column + 1), index(row, column + 1)});
    }
  }
  return mesh;
}

}  // namespace

Eigen::Affine3d shifted(double x, double y, double z) {
  return Eigen::Affine3d(Eigen::Translation3d(x, y, z));
}

Mesh box_mesh(const Eigen::Vector3d& size, const Eigen::Vector3d& centre, int facing) {
  Mesh mesh;
  Primitive& primitive = mesh.primitives.emplace_back();
  const Eigen::AlignedBox3d box(centre - size / 2, centre + size / 2);
  for (int corner = 0; corner < 8; ++corner) {
    for (const double x : box.corner(Eigen::AlignedBox3d::CornerType(corner)))
      primitive.positions.push_back(static_cast<float>(x));
  }
  primitive.indices = {0, 2, 1, 1, 2, 3, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                       0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5, 4, 5, 6, 5, 7, 6};
  if (facing < 0) std::ranges::reverse(primitive.indices);
  return mesh;
}

Mesh torus_mesh(double radius, double tube_radius, int segments) {
  return wrapped_grid(segments, segments, [&](int row, int column) {
    const double around = 2 * std::numbers::pi * row / segments;
    const double across = 2 * std::numbers::pi * column / segments;
    const double out = radius + tube_radius * std::cos(across);
    return Eigen::Vector3d(out * std::cos(around), out * std::sin(around),
                           tube_radius * std::sin(across));
  });
}

Mesh lumpy_mesh(Random& random, double radius, double lumpiness) {
  constexpr int kRings = 8;
  // The first and the last ring are the poles, and the triangles that join those two have no area.
  return wrapped_grid(kRings, 12, [&](int ring, int column) {
    if (ring == 0 || ring == kRings - 1) return Eigen::Vector3d(0, 0, ring == 0 ? radius : -radius);
    const double down = std::numbers::pi * ring / (kRings - 1);
    const double around = std::numbers::pi * column / 6;
    return Eigen::Vector3d(radius * uniform(random, 1 - lumpiness, 1) *
                           Eigen::Vector3d(std::sin(down) * std::cos(around),
                                           std::sin(down) * std::sin(around), std::cos(down)));
  });
}

MeshShape mesh_shape(Mesh mesh) {
  return {.asset = {.data = std::make_shared<const Mesh>(std::move(mesh))}};
}

Geometry random_geometry(Random& random, double size) {
  const double a = size * uniform(random, 0.2, 1);
  const double b = size * uniform(random, 0.2, 1);
  const double c = size * uniform(random, 0.2, 1);
  switch (random() % 11) {
    case 0:
      return Box{{a, b, c}};
    case 1:
      return Sphere{a / 2};
    case 2:
      return Ellipsoid{{a / 2, b / 2, c / 2}};
    case 3:
      return Cylinder{a / 2, b};
    case 4:
      return Capsule{a / 3, b};
    case 5:
      return Cone{a / 2, b};
    case 6:
      return Rectangle{{a, b}};
    case 7:
      return Circle{a / 2};
    case 8:
      return mesh_shape(box_mesh({a, b, c}));
    case 9:
      return mesh_shape(torus_mesh(size / 2, a / 5, 10));
    default:
      return mesh_shape(lumpy_mesh(random, size / 2, 0.5));
  }
}

Rig random_solid_rig(Random& random, const RandomRigOptions& options, double shape_size) {
  Rig rig = random_rig(random, options);
  for (Node& node : rig.graph.nodes) {
    for (auto count = random() % 3; count > 0; --count) {
      const Eigen::Vector3d offset = shape_size * random_direction(random);
      node.shapes.push_back({random_geometry(random, shape_size),
                             Eigen::Translation3d(offset) * random_rotation(random)});
    }
  }
  return rig;
}

collision::Obstacle obstacle(const std::string& name, const Geometry& geometry,
                             const Eigen::Affine3d& world_from_shape) {
  const auto* mesh = std::get_if<MeshShape>(&geometry);
  return {name,
          {geometry, world_from_shape},
          mesh != nullptr ? std::make_shared<collision::SolidMesh>(mesh->asset.data) : nullptr};
}

SolidRig::SolidRig(Rig rig, std::vector<collision::Obstacle> obstacles, double margin)
    : skeleton(compile(std::move(rig))),
      scene(std::make_shared<collision::Scene>(std::make_shared<collision::Model>(skeleton),
                                               std::move(obstacles), margin)),
      checker(*scene) {}

std::vector<std::string> SolidRig::colliding_pairs(const Pose& pose) {
  checker.place(pose);
  std::vector<std::string> pairs;
  for (const collision::Contact& contact : checker.contacts().contacts) {
    const std::string& other = contact.obstacle >= 0 ? scene->obstacles()[contact.obstacle].name
                                                     : skeleton.nodes[contact.other_node].name;
    const auto [first, second] = std::minmax(skeleton.nodes[contact.node].name, other);
    pairs.push_back(std::string(first).append("+").append(second));
  }
  std::ranges::sort(pairs);
  return pairs;
}

bool SolidRig::seems_free(const Pose& from, const Pose& to, int samples) {
  Pose pose = from;
  for (int sample = 0; sample <= samples; ++sample) {
    blend_pose(skeleton, from, to, static_cast<double>(sample) / samples, pose);
    if (checker.collides(pose)) return false;
  }
  return true;
}

Rig flying_ball() {
  Rig rig{.size = 2};
  rig.graph.nodes.push_back(
      {.name = "ball", .joint = Joint{.kind = JointKind::kFree}, .shapes = {{Sphere{0.1}}}});
  return rig;
}

Pose ball_at(double x, double y, double z) { return {x, y, z, 0, 0, 0, 1}; }

Rig solid_arm(int links, double radius) {
  Rig rig = planar_arm(links, {-3, 3});
  for (Node& node : rig.graph.nodes) {
    if (node.name == "tip") continue;
    node.shapes.push_back(
        {Capsule{radius, 1},
         shifted(0.5, 0, 0) * Eigen::AngleAxisd(std::numbers::pi / 2, Eigen::Vector3d::UnitY())});
  }
  return rig;
}

}  // namespace rigcast::test
