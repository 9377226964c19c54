#include "common/wire/geometry.h"

#include <numbers>

#include "common/base/error.h"
#include "common/model/rotation.h"
#include "common/model/validate.h"

namespace rigcast::wire {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

Eigen::Quaterniond read_orientation(const v1::Transform& transform) {
  if (transform.has_rotation()) return read(transform.rotation(), "the rotation");
  if (transform.has_turn()) {
    const Eigen::Vector3d axis = read(transform.turn().axis(), "the turn's axis");
    if (axis.squaredNorm() == 0) refuse("a turn needs an axis that is not zero");
    return rotation_from_vector(axis.normalized() * kRadiansPerDegree *
                                read(transform.turn().degrees(), "the turn"));
  }
  const Eigen::Vector3d rad = kRadiansPerDegree * read(transform.euler_degrees(), "euler_degrees");
  return Eigen::AngleAxisd(rad.z(), Eigen::Vector3d::UnitZ()) *
         Eigen::AngleAxisd(rad.y(), Eigen::Vector3d::UnitY()) *
         Eigen::AngleAxisd(rad.x(), Eigen::Vector3d::UnitX());
}

Eigen::Affine3d read_matrix(const v1::Transform& transform) {
  if (transform.has_translation() || transform.has_scale() ||
      transform.orientation_case() != v1::Transform::ORIENTATION_NOT_SET) {
    refuse("a transform takes either a matrix or a translation, rotation and scale");
  }
  if (transform.matrix_size() != 16) {
    refuse("a matrix takes 16 numbers, not {}", transform.matrix_size());
  }
  require_finite({transform.matrix().data(), 16}, "the matrix");
  const Eigen::Matrix4d matrix(transform.matrix().data());
  if (matrix.row(3) != Eigen::RowVector4d(0, 0, 0, 1)) {
    refuse("a matrix is given column after column, and its last row must be 0 0 0 1");
  }
  return Eigen::Affine3d(matrix);
}

}  // namespace

double read(double number, std::string_view what) {
  require_finite({&number, 1}, what);
  return number;
}

Eigen::Vector3d read(const v1::Vector3& vector, std::string_view what) {
  return {read(vector.x(), what), read(vector.y(), what), read(vector.z(), what)};
}

Eigen::Quaterniond read(const v1::Quaternion& rotation, std::string_view what) {
  return unit_quaternion({read(rotation.w(), what), read(rotation.x(), what),
                          read(rotation.y(), what), read(rotation.z(), what)});
}

Eigen::Affine3d read(const v1::Transform& transform) {
  if (!transform.matrix().empty()) return read_matrix(transform);
  const v1::Scale& scale = transform.scale();
  return compose({.translation = read(transform.translation(), "the translation"),
                  .rotation = read_orientation(transform),
                  .scale = {scale.has_x() ? read(scale.x(), "the scale") : 1,
                            scale.has_y() ? read(scale.y(), "the scale") : 1,
                            scale.has_z() ? read(scale.z(), "the scale") : 1}});
}

void write(const Eigen::Vector3d& vector, v1::Vector3& out) {
  out.set_x(vector.x());
  out.set_y(vector.y());
  out.set_z(vector.z());
}

void write(const Eigen::Quaterniond& rotation, v1::Quaternion& out) {
  out.set_x(rotation.x());
  out.set_y(rotation.y());
  out.set_z(rotation.z());
  out.set_w(rotation.w());
}

void write(const Eigen::Affine3d& transform, v1::Transform& out) {
  if (!transform.linear().isIdentity(0)) {
    out.mutable_matrix()->Add(transform.data(), transform.data() + 16);
  } else if (!transform.translation().isZero(0)) {
    write(transform.translation(), *out.mutable_translation());
  }
}

}  // namespace rigcast::wire
