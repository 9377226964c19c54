#include "common/formats/mjcf/compiler.h"

#include <algorithm>
#include <cmath>

namespace rigcast::formats::mjcf {
namespace {

constexpr double kShortestDirection = 1e-14;

void read_settings(const Element& element, Compiler& compiler) {
  if (element.keyword("coordinate", {"local", "global"}, false)) {
    element.reject(
        "global coordinates are not read, as MuJoCo no longer reads them; load and save the model "
        "in MuJoCo 2.3.3 to convert it");
  }
  if (element.has("angle")) {
    const bool degrees = element.keyword("angle", {"radian", "degree"}, true);
    compiler.rad_per_angle = degrees ? std::numbers::pi / 180 : 1;
  }
  compiler.euler_sequence = element.text("eulerseq", compiler.euler_sequence);
  if (compiler.euler_sequence.size() != 3 ||
      compiler.euler_sequence.find_first_not_of("xyzXYZ") != std::string::npos) {
    element.reject("attribute 'eulerseq' needs three of the letters x, y, z, X, Y and Z");
  }
  compiler.auto_limits = element.flag("autolimits", compiler.auto_limits);
  compiler.mesh_folder = element.text("meshdir", element.text("assetdir", compiler.mesh_folder));
  compiler.texture_folder =
      element.text("texturedir", element.text("assetdir", compiler.texture_folder));
  compiler.strip_paths = element.flag("strippath", compiler.strip_paths);
  compiler.fit_to_bounds = element.flag("fitaabb", compiler.fit_to_bounds);
  compiler.exact_mesh_inertia = element.flag("exactmeshinertia", compiler.exact_mesh_inertia);
  compiler.align_free_bodies = element.flag("alignfree", compiler.align_free_bodies);
  compiler.mass_from_geoms = read_choice(element, "inertiafromgeom", compiler.mass_from_geoms);
  element.read("inertiagrouprange", compiler.mass_groups, 2);
  compiler.least_mass_kg = element.number("boundmass", compiler.least_mass_kg);
  compiler.total_mass_kg = element.number("settotalmass", compiler.total_mass_kg);
}

Eigen::Quaterniond rotation_of_axes(const Element& element) {
  const auto axes = element.vector<6>("xyaxes", Eigen::Matrix<double, 6, 1>::Zero());
  const Eigen::Vector3d x = unit_direction(element, "xyaxes", axes.head<3>());
  const Eigen::Vector3d toward_y = axes.tail<3>();
  const Eigen::Vector3d y = unit_direction(element, "xyaxes", toward_y - x * x.dot(toward_y));
  Eigen::Matrix3d rotation;
  rotation << x, y, x.cross(y);
  return Eigen::Quaterniond(rotation).normalized();
}

}  // namespace

Compiler read_compiler(const Document& document) {
  Compiler compiler;
  for (const Element* element : document.sections("compiler")) read_settings(*element, compiler);
  return compiler;
}

void Placement::read(const Element& element, const Compiler& compiler) {
  constexpr std::array kWays{"quat", "axisangle", "euler", "xyaxes", "zaxis"};
  if (std::ranges::count_if(kWays, [&](const char* way) { return element.has(way); }) > 1) {
    element.reject("give only one of 'quat', 'axisangle', 'euler', 'xyaxes' and 'zaxis'");
  }
  const Eigen::Vector3d zero = Eigen::Vector3d::Zero();
  position = element.vector<3>("pos", position);
  if (element.has("quat")) {
    quaternion = read_quaternion(element, "quat", element.vector<4>("quat", {1, 0, 0, 0}));
  } else if (element.has("axisangle")) {
    const Eigen::Vector4d turn = element.vector<4>("axisangle", {0, 0, 1, 0});
    alternative = Eigen::Quaterniond(Eigen::AngleAxisd(
        turn[3] * compiler.rad_per_angle, unit_direction(element, "axisangle", turn.head<3>())));
  } else if (element.has("euler")) {
    alternative = euler_rotation(element.vector<3>("euler", zero), compiler);
  } else if (element.has("xyaxes")) {
    alternative = rotation_of_axes(element);
  } else if (element.has("zaxis")) {
    alternative = turning_z_to(unit_direction(element, "zaxis", element.vector<3>("zaxis", zero)));
  }
}

Eigen::Isometry3d Placement::transform() const {
  return Eigen::Translation3d(position) * alternative.value_or(quaternion);
}

Eigen::Isometry3d read_transform(const Element& element, const Compiler& compiler) {
  Placement placement;
  placement.read(element, compiler);
  return placement.transform();
}

Eigen::Quaterniond read_quaternion(const Element& element, const char* attribute,
                                   const Eigen::Vector4d& wxyz) {
  if (wxyz.norm() < kShortestDirection) {
    element.reject("attribute '{}' has a zero quaternion; no rotation is 1 0 0 0", attribute);
  }
  return Eigen::Quaterniond(wxyz[0], wxyz[1], wxyz[2], wxyz[3]).normalized();
}

Eigen::Vector3d unit_direction(const Element& element, const char* attribute,
                               const Eigen::Vector3d& direction) {
  if (direction.norm() < kShortestDirection) {
    element.reject("attribute '{}' gives a direction of no length", attribute);
  }
  return direction.normalized();
}

Eigen::Quaterniond euler_rotation(const Eigen::Vector3d& angles, const Compiler& compiler) {
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  for (int i = 0; i < 3; ++i) {
    const char letter = compiler.euler_sequence[i];
    const bool turns_with_frame = letter >= 'x';
    const Eigen::Vector3d axis = Eigen::Vector3d::Unit(letter - (turns_with_frame ? 'x' : 'X'));
    const Eigen::Quaterniond turn(Eigen::AngleAxisd(angles[i] * compiler.rad_per_angle, axis));
    rotation = turns_with_frame ? rotation * turn : turn * rotation;
  }
  return rotation;
}

Eigen::Quaterniond turning_z_to(const Eigen::Vector3d& unit_direction) {
  const Eigen::Vector3d across = Eigen::Vector3d::UnitZ().cross(unit_direction);
  const double sine = across.norm();
  // Straight down is a half turn about any level axis, and MuJoCo takes x.
  const Eigen::Vector3d axis = sine > 1e-10 ? across.normalized() : Eigen::Vector3d::UnitX().eval();
  return Eigen::Quaterniond(Eigen::AngleAxisd(std::atan2(sine, unit_direction.z()), axis));
}

}  // namespace rigcast::formats::mjcf
