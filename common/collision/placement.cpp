#include "common/collision/placement.h"

#include <algorithm>

#include "common/kinematics/joint_motion.h"

namespace rigcast::collision {

void Placement::attach(const Scene& scene) {
  const std::span<const Link> links = scene.model().links();
  scene_ = &scene;
  first_moving_ = scene.model().first_moving();
  kernels_ = choose_kernels();
  scales_ = std::ranges::any_of(
      links.subspan(1), [](const Link& link) { return link.joint->kind == JointKind::kCharacter; });
  angles_rad_.assign(links.size() / simd::kMaxLanes + 1, {});
  frames_.resize(links.size(), Eigen::Affine3d::Identity());
  stretches_.resize(links.size(), 1);
  spheres_.resize(scene.first_obstacle() - first_moving_);
  find_stretches(scene.skeleton().rest_pose);
}

void Placement::find_stretches(std::span<const double> pose) {
  const Model& model = scene_->model();
  for (std::size_t index = 1; index < stretches_.size(); ++index) {
    const Link& link = model.links()[index];
    stretches_[index] =
        stretches_[link.parent] * link.stretch.upper * joint_stretch(*link.joint, pose).upper;
    for (int at = link.first_solid - first_moving_; at < link.end_solid - first_moving_; ++at) {
      spheres_[at].w() = stretches_[index] * model.spheres_in_links()[at].w();
    }
  }
}

void Placement::place(std::span<const double> pose) {
  const Model& model = scene_->model();
  if (spheres_.empty()) return;
  if (scales_) find_stretches(pose);
  for (std::size_t index = 1; index < frames_.size(); ++index) {
    const Link& link = model.links()[index];
    if (model.kernel_links()[index].turns) {
      angles_rad_[index / simd::kMaxLanes].lane[index % simd::kMaxLanes] =
          scalar_value(*link.joint, pose);
    } else if (link.joint->kind == JointKind::kPrismatic) {
      frames_[index] = link.parent_from_joint;
      frames_[index].translate(scalar_value(*link.joint, pose) * link.joint->axis);
    } else {
      frames_[index] = link.parent_from_joint * joint_motion(*link.joint, pose);
    }
  }
  kernels_.place(model.kernel_links(), angles_rad_, model.spheres_in_links().front().data(),
                 frames_.front().data(), spheres_.front().data());
}

Solid Placement::solid(int index) const {
  const Fixture& fixture = scene_->fixture(index);
  if (fixture.link == 0) return fixture.solid;
  return transformed(fixture.solid, frames_[fixture.link], stretches_[fixture.link]);
}

double Placement::rough_gap(Pair pair) const {
  const Eigen::Vector4d& own = sphere(pair.solid);
  const Fixture& other = scene_->fixture(pair.other);
  if (other.link == 0) return other.box.offset_of(own.head<3>()).norm() - own.w();
  return (own - sphere(pair.other)).head<3>().norm() - own.w() - sphere(pair.other).w();
}

Eigen::Vector3d Placement::rough_direction(Pair pair) const {
  const Eigen::Vector3d centre = sphere(pair.solid).head<3>();
  const Fixture& other = scene_->fixture(pair.other);
  if (other.link != 0) return centre - sphere(pair.other).head<3>();
  const Eigen::Vector3d offset = other.box.offset_of(centre);
  if (offset.isZero(0)) return centre - other.solid.centre;
  return other.box.box_from_frame.transpose() * offset;
}

}  // namespace rigcast::collision
