#include "viewer/render/passes.h"

#include <algorithm>
#include <utility>

#include "common/surfaces/normals.h"
#include "viewer/render/frame_uniforms.h"

namespace rigcast::viewer {
namespace {

// In this form tints can be averaged by skin weights.
Eigen::Vector4f premultiplied(const Tint& tint) { return tint.w() * tint.head<3>().homogeneous(); }

// The longest side of the surface's box, as the batch's largest instance stretches it.
double drawn_size(const Batch& batch) {
  if (batch.surface->bounds.isEmpty()) return kUnbounded;
  const auto stretch = [](const auto& placed) {
    return placed.world_from_surface.linear().colwise().norm().maxCoeff();
  };
  const std::vector<SkinJoint>& joints = batch.deformation.joints;
  const double most = joints.empty() ? stretch(std::ranges::max(batch.instances, {}, stretch))
                                     : stretch(std::ranges::max(joints, {}, stretch));
  return most * batch.surface->bounds.sizes().maxCoeff();
}

class PassPlanner {
 public:
  PassPlanner(const Ground& ground, const OrbitCamera& camera, double mesh_error)
      : mesh_error_(mesh_error),
        render_from_world_(render_from_world(ground, camera)),
        eye_from_world_(camera.world_from_eye().inverse()),
        frustum_(camera.clip_from_world()) {}

  void add(const Batch& batch, bool with_casters) {
    const Draw empty = start_draw(batch);
    const std::vector<const Instance*> in_view = cull(batch, frustum_);
    if (batch.layer == Layer::kOnTop) {
      append(empty, in_view, passes_.on_top);
    } else if (is_blended(*batch.material)) {
      for (const Instance* instance : in_view) {
        to_blend_.push_back({eye_z(batch, *instance), empty, instance});
      }
    } else {
      append(empty, in_view, passes_.opaque);
      if (!with_casters || batch.surface->bounds.isEmpty()) return;
      for (const Instance& instance : batch.instances) append(empty, instance, passes_.casters);
    }
  }

  Passes finish() && {
    std::ranges::sort(to_blend_, {}, &Translucent::eye_z);
    for (const Translucent& item : to_blend_) append(item.draw, *item.instance, passes_.blended);
    return std::move(passes_);
  }

 private:
  struct Translucent {
    double eye_z;
    Draw draw;
    const Instance* instance;
  };

  [[nodiscard]] double eye_z(const Batch& batch, const Instance& instance) const {
    std::vector<Eigen::Vector3d> hull;
    append_hull(batch, instance, hull);
    if (hull.empty()) return -kUnbounded;
    Eigen::AlignedBox3d box;
    for (const Eigen::Vector3d& point : hull) box.extend(point);
    return (eye_from_world_ * box.center()).z();
  }

  Draw start_draw(const Batch& batch) {
    std::vector<Eigen::Vector4f>& texels = passes_.deformations;
    Draw draw{.batch = &batch, .first_joint = static_cast<int>(texels.size())};
    if (mesh_error_ > 0) draw.relative_error = mesh_error_ / drawn_size(batch);
    for (const SkinJoint& joint : batch.deformation.joints) {
      const Eigen::Matrix4f matrix =
          (render_from_world_ * joint.world_from_surface).matrix().cast<float>();
      for (int row = 0; row < 3; ++row) texels.emplace_back(matrix.row(row));
      texels.push_back(premultiplied(joint.tint));
    }
    const std::vector<double>& weights = batch.deformation.morph_weights;
    for (std::size_t target = 0; target < weights.size(); ++target) {
      if (weights[target] == 0) continue;
      texels.emplace_back(static_cast<float>(target), static_cast<float>(weights[target]), 0, 0);
      ++draw.morph_count;
    }
    return draw;
  }

  // Lengthens the pass's last draw if it is of the same batch.
  void append(const Draw& empty, const Instance& instance, std::vector<Draw>& pass) {
    if (pass.empty() || pass.back().batch != empty.batch) {
      pass.push_back(empty);
      pass.back().first_instance = static_cast<int>(passes_.instances.size());
    }
    ++pass.back().instance_count;
    const Eigen::Affine3d render_from_surface = render_from_world_ * instance.world_from_surface;
    // The rotation into the ground's axes is applied separately: its rounding could change the sign
    // of a zero determinant.
    const Eigen::Matrix3d turn = render_from_world_.linear().colwise().normalized();
    passes_.instances.push_back(
        {render_from_surface.affine().cast<float>(),
         (turn * normal_matrix(instance.world_from_surface.linear())).cast<float>(),
         premultiplied(instance.tint)});
  }

  void append(const Draw& empty, const std::vector<const Instance*>& instances,
              std::vector<Draw>& pass) {
    for (const Instance* instance : instances) append(empty, *instance, pass);
  }

  double mesh_error_;
  Eigen::Affine3d render_from_world_;
  Eigen::Isometry3d eye_from_world_;
  Frustum frustum_;
  std::vector<Translucent> to_blend_;
  Passes passes_;
};

}  // namespace

bool is_blended(const Material& material) {
  return material.alpha_mode == AlphaMode::kBlend ||
         (material.alpha_mode == AlphaMode::kAuto && material.color_srgb.w() < 1);
}

Passes plan_passes(const PosedScene& scene, const OrbitCamera& camera, bool with_casters,
                   double mesh_error) {
  PassPlanner planner(scene.ground, camera, mesh_error);
  for (const Batch& batch : scene.draws.batches()) planner.add(batch, with_casters);
  return std::move(planner).finish();
}

}  // namespace rigcast::viewer
