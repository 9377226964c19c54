#pragma once

#include <Eigen/Geometry>
#include <map>
#include <tuple>
#include <vector>

#include "common/model/material.h"
#include "viewer/scene/camera/frustum.h"
#include "viewer/scene/surface.h"

namespace rigcast::viewer {

// Linear red, green and blue, and how much of the material's colour they replace.
using Tint = Eigen::Vector4f;

enum class Layer {
  kRig,
  kOnTop,  // Drawn through the rig. It casts no shadow and is not framed.
};

struct Instance {
  Eigen::Affine3d world_from_surface = Eigen::Affine3d::Identity();  // Unused if skinned.
  int node = -1;  // The node that a click on it means.
  Tint tint = Tint::Zero();
};

struct SkinJoint {
  Eigen::Affine3d world_from_surface;
  Tint tint;
};

struct Deformation {
  std::vector<SkinJoint> joints;  // Empty if not skinned.
  std::vector<double> morph_weights;

  [[nodiscard]] bool empty() const { return joints.empty() && morph_weights.empty(); }
};

// What one draw call draws.
struct Batch {
  SurfacePtr surface;
  const Material* material = nullptr;
  Layer layer = Layer::kRig;
  bool mirrored = false;    // Its front faces wind clockwise.
  Deformation deformation;  // A deformed batch has one instance.
  std::vector<Instance> instances;
};

// A posed rig as batches of instances, whatever the camera. Materials must outlive it.
class DrawList {
 public:
  void add(const SurfacePtr& surface, const Material& material, Layer layer,
           const Instance& instance, Deformation deformation = {});

  // In the order of their first instances.
  [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }

 private:
  std::vector<Batch> batches_;
  std::map<std::tuple<const Surface*, const Material*, Layer, bool>, std::size_t> batch_by_key_;
};

// Appends points in the world whose convex hull holds the instance; none for a plane.
void append_hull(const Batch& batch, const Instance& instance,
                 std::vector<Eigen::Vector3d>& points);

// The same for everything in Layer::kRig.
std::vector<Eigen::Vector3d> hull_points(const DrawList& list);

// The instances that may be in view.
std::vector<const Instance*> cull(const Batch& batch, const Frustum& frustum);

}  // namespace rigcast::viewer
