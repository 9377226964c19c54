#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/mjcf/description.h"
#include "common/formats/reading/unique_names.h"
#include "common/model/name_index.h"
#include "common/model/rig.h"

// A model in MuJoCo's own terms, with its classes applied, and its frames, replicas and attached
// models written out. Things refer to each other by index.
namespace rigcast::formats::mjcf {

inline constexpr int kWorld = 0;  // The first body.

// Where an element's names are looked up: the main model, an attached one, or one replica.
struct Scope {
  const Description* description = nullptr;
  std::string prefix;
  std::string suffix;
  int parent = -1;
  bool is_replica = false;

  // Empty stays empty.
  [[nodiscard]] std::string full_name(const std::string& name) const {
    return name.empty() ? name : prefix + name + suffix;
  }
};

struct PointMass {
  double mass_kg = 0;
  Eigen::Vector3d center = Eigen::Vector3d::Zero();  // In the body's coordinates.

  void add(double added_kg, const Eigen::Vector3d& at) {
    mass_kg += added_kg;
    if (added_kg > 0) center += added_kg / mass_kg * (at - center);
  }
};

struct Body {
  const Element* element = nullptr;
  std::string name;
  int parent = -1;
  int scope = 0;
  // With every joint at its reference value.
  Eigen::Isometry3d parent_from_body = Eigen::Isometry3d::Identity();
  Eigen::Isometry3d world_from_body = Eigen::Isometry3d::Identity();
  std::vector<int> joints;  // In the order in which they move it.
  bool follows_mocap = false;
  bool weighs_geoms = false;
  PointMass geom_mass;
  std::optional<PointMass> inertial;
};

struct BodyJoint {
  const Element* element = nullptr;
  Joint joint;  // Its axis is in the body's coordinates, and its `rest` is the reference value.
  Eigen::Vector3d anchor = Eigen::Vector3d::Zero();  // What it turns about, in the same.
};

// Two geoms collide if the type of either shares a bit with the affinity of the other.
struct ContactMask {
  std::int64_t type = 0;
  std::int64_t affinity = 0;

  [[nodiscard]] bool meets(const ContactMask& other) const {
    return ((type & other.affinity) | (other.type & affinity)) != 0;
  }
  bool operator==(const ContactMask&) const = default;
};

struct Geom {
  const Element* element = nullptr;
  int body = kWorld;
  std::optional<Shape> visual;
  std::optional<Shape> solid;  // Nothing if its type is not read.
  ContactMask mask;
  bool is_paired = false;  // A <pair> makes it collide, whatever its mask.

  [[nodiscard]] bool collides() const { return solid && (is_paired || mask != ContactMask()); }
};

struct Site {
  const Element* element = nullptr;
  std::string name;
  int body = kWorld;
  Eigen::Isometry3d body_from_site = Eigen::Isometry3d::Identity();
  std::optional<Shape> visual;
};

struct Model {
  std::vector<Scope> scopes;
  std::vector<Body> bodies;  // In MuJoCo's order, which is that of the file.
  std::vector<BodyJoint> joints;
  std::vector<Geom> geoms;
  std::vector<Site> sites;
  std::vector<Material> materials;
  // Whether MuJoCo would make bodies and joints that are not here, as for a <composite>.
  bool lacks_bodies = false;

  // By the full names that the file gives them.
  NameIndex body_index{"body"};
  NameIndex joint_index{"joint"};
  NameIndex geom_index{"geom"};
  NameIndex site_index{"site"};
  // Those that the rig has so far.
  UniqueNames node_names;
  UniqueNames joint_names;

  // Whether the world body holds nothing, and so needs no node.
  [[nodiscard]] bool world_is_empty() const;
};

// Every body, joint and site of the result has a name that is unique in the rig.
Model read_model(const Description& main, Reading& reading);

}  // namespace rigcast::formats::mjcf
