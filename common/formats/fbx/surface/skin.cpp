#include "common/formats/fbx/surface/skin.h"

#include <algorithm>
#include <functional>

#include "common/base/error.h"
#include "common/model/validate.h"

// A skin holds clusters. Each has a bone, and weights for some of the control points.
namespace rigcast::formats::fbx {
namespace {

struct Influence {
  std::uint32_t bone = 0;
  double weight = 0;
};

using Influences = std::vector<std::vector<Influence>>;  // By control point.

void read_cluster(const Object& cluster, std::vector<SkinBone>& bones, Influences& influences,
                  Job& job) {
  job.spend(cluster.members.size() + cluster.record.children.size());
  const std::vector<double> points = job.numbers(cluster.record["Indexes"]);
  const std::vector<double> weights = job.numbers(cluster.record["Weights"]);
  const std::vector<const Object*> models = cluster.members_of("Model");
  if (points.empty() && (models.empty() || !cluster.record["Transform"].exists())) return;
  if (models.empty()) refuse("it has weights, but no bone; export the skeleton with the mesh");
  if (points.size() != weights.size()) {
    refuse("it has {} weights for {} vertices", weights.size(), points.size());
  }
  if (cluster.record["Mode"].text() == "Additive") {
    refuse("its link mode is Additive, which is not read; normalise the skin's weights");
  }
  require_finite(weights, "Weights");
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!(points[i] >= 0 && points[i] < static_cast<double>(influences.size()))) {
      refuse("it weights vertex {}, but there are {}", points[i], influences.size());
    }
    if (weights[i] <= 0) continue;
    influences[static_cast<std::size_t>(points[i])].push_back(
        {static_cast<std::uint32_t>(bones.size()), weights[i]});
  }
  bones.push_back({models.front(), job.matrix(cluster.record, "Transform")});
}

// Both kinds of skinning agree where no vertex has two bones.
void require_linear(const Object& skin, const Influences& influences, Job& job) {
  const std::string_view type = skin.record["SkinningType"].text();
  const auto is_positive = [](double share) { return share > 0; };
  const bool is_dual = type == "DualQuaternion" ||
                       (type == "Blend" &&
                        std::ranges::any_of(job.numbers(skin.record["BlendWeights"]), is_positive));
  if (is_dual && std::ranges::any_of(influences, [](auto& all) { return all.size() > 1; })) {
    refuse("it has dual quaternion skinning, which is not read; export it with linear skinning");
  }
}

void set_influences(const Influences& influences, std::span<const std::uint32_t> points,
                    Primitive& primitive, Job& job) {
  std::size_t width = 0;
  for (const std::uint32_t point : points) width = std::max(width, influences[point].size());
  job.spend(2 * width * points.size());
  primitive.influences = static_cast<int>(width);
  primitive.skin_joints.resize(width * points.size());
  primitive.skin_weights.resize(width * points.size());
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    double sum = 0;
    for (const Influence& influence : influences[points[vertex]]) sum += influence.weight;
    std::size_t at = vertex * width;
    for (const Influence& influence : influences[points[vertex]]) {
      primitive.skin_joints[at] = influence.bone;
      primitive.skin_weights[at++] = static_cast<float>(influence.weight / sum);
    }
  }
}

}  // namespace

std::vector<SkinBone> read_skin(const Object& geometry, Surface& surface, Job& job) {
  std::vector<SkinBone> bones;
  Influences influences(surface.point_count);
  for (const Object* skin : geometry.members_of("Deformer", "Skin")) {
    job.spend(skin->members.size() + skin->record.children.size());
    const std::vector<const Object*> clusters = skin->members_of("Deformer", "Cluster");
    if (clusters.empty()) continue;
    if (!bones.empty()) refuse("it has several skins, one over another; merge them before export");
    for (const Object* cluster : clusters) {
      in_context("cluster", cluster->name, [&] { read_cluster(*cluster, bones, influences, job); });
    }
    if (!bones.empty()) require_linear(*skin, influences, job);
  }
  if (bones.empty()) return bones;

  const auto own = static_cast<std::uint32_t>(bones.size());
  for (std::vector<Influence>& of_point : influences) {
    // The strongest come first, for those who read only four.
    std::ranges::stable_sort(of_point, std::greater<>(), &Influence::weight);
    if (!of_point.empty()) continue;
    of_point.push_back({own, 1});
    bones.resize(own + 1);
  }
  for (std::size_t i = 0; i < surface.points.size(); ++i) {
    set_influences(influences, surface.points[i], surface.mesh.primitives[i], job);
  }
  return bones;
}

}  // namespace rigcast::formats::fbx
