#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "common/formats/mjcf/compiler.h"
#include "common/model/joint.h"

// The settings that an element can take from a default class. Each starts with MuJoCo's own
// defaults, and its read() overwrites those that an element gives.
namespace rigcast::formats::mjcf {

// Of a joint or tendon, in the file's unit.
struct LimitSettings {
  Choice limited = Choice::kAuto;
  Range range{0, 0};

  void read(const Element& element);
  // Nothing if it is not limited.
  [[nodiscard]] std::optional<Range> limits(const Element& element, const Compiler& compiler) const;
};

enum class JointType { kFree, kBall, kSlide, kHinge };

struct JointSettings {
  JointType type = JointType::kHinge;
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  Eigen::Vector3d axis = Eigen::Vector3d::UnitZ();
  double reference = 0;  // The value at which the body is where the file puts it.
  LimitSettings limit;

  void read(const Element& element);
};

enum class GeomType {
  kPlane,
  kHeightField,
  kSphere,
  kCapsule,
  kEllipsoid,
  kCylinder,
  kBox,
  kMesh,
  kSdf,
};

// Of a geom or a site.
struct GeomSettings {
  GeomType type = GeomType::kSphere;
  Eigen::Vector3d size = Eigen::Vector3d::Zero();  // Radii and half-lengths.
  Placement placement;
  std::optional<Eigen::Matrix<double, 6, 1>> from_to;
  std::string mesh;
  double fit_scale = 1;
  std::string material;
  Eigen::Vector4d rgba{0.5, 0.5, 0.5, 1};
  std::int64_t group = 0;
  std::int64_t contact_type = 1;
  std::int64_t contact_affinity = 1;
  std::optional<double> mass_kg;
  double density = 1000;  // Kilograms a cubic metre, or for a shell a square metre.
  bool is_shell = false;

  void read(const Element& element, const Compiler& compiler);
};

// How a mesh's mass is spread.
enum class MeshInertia { kConvex, kExact, kLegacy, kShell };

struct MeshSettings {
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
  MeshInertia inertia = MeshInertia::kLegacy;

  void read(const Element& element);
};

struct MaterialSettings {
  Eigen::Vector4d rgba{1, 1, 1, 1};
  double emission = 0;
  double metallic = -1;  // Negative if not given, as is the next.
  double roughness = -1;
  Eigen::Vector2d texture_repeat{1, 1};
  std::string texture;
  const Element* with_layers = nullptr;  // The <material> whose <layer>s apply.

  void read(const Element& element);
};

struct DefaultClass {
  JointSettings joint;
  GeomSettings geom;
  GeomSettings site{.size = Eigen::Vector3d::Constant(0.005)};
  MeshSettings mesh;
  MaterialSettings material;
  LimitSettings tendon;
  bool equality_is_active = true;
};

class Defaults {
 public:
  Defaults(const Document& document, const Compiler& compiler);

  [[nodiscard]] const DefaultClass& main() const { return classes_.at("main"); }
  // The class that the attribute names, else `inherited`, else the main one.
  [[nodiscard]] const DefaultClass& of(const Element& element,
                                       const DefaultClass* inherited = nullptr,
                                       const char* attribute = "class") const;

 private:
  std::map<std::string, DefaultClass> classes_;
};

}  // namespace rigcast::formats::mjcf
