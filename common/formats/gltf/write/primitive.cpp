#include "common/formats/gltf/write/primitive.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/base/error.h"

namespace rigcast::formats {
namespace {

using AccessorUse = GlbDocument::Use;

std::vector<float> unit_normals(std::vector<float> normals) {
  for (std::size_t i = 0; i < normals.size(); i += 3) {
    Eigen::Map<Eigen::Vector3f> normal(&normals[i]);
    const Eigen::Vector3d given = normal.cast<double>();
    normal = (given.isZero(0) ? Eigen::Vector3d(0, 0, 1) : given.normalized()).cast<float>();
  }
  return normals;
}

bool has_tangents(const Primitive& source) {
  return !source.tangents.empty() && !source.normals.empty();
}

std::vector<float> unit_tangents(const Primitive& source) {
  std::vector<float> tangents = source.tangents;
  for (std::size_t i = 0; i < tangents.size(); i += 4) {
    Eigen::Map<Eigen::Vector3f> tangent(&tangents[i]);
    const Eigen::Vector3d given = tangent.cast<double>();
    tangent = (given.isZero(0) ? Eigen::Vector3d(1, 0, 0) : given.normalized()).cast<float>();
    tangents[i + 3] = tangents[i + 3] < 0 ? -1 : 1;
  }
  return tangents;
}

using Influence = std::pair<double, std::uint32_t>;  // A weight, and an index into the skin.

// Heaviest first, since many programs read only four; each joint once; summing to 1.
std::vector<Influence> normalized_influences(const Primitive& source, std::size_t vertex) {
  std::map<std::uint32_t, double> weights;
  double sum = 0;
  for (std::size_t i = vertex * source.influences; i < (vertex + 1) * source.influences; ++i) {
    if (source.skin_weights[i] <= 0) continue;
    weights[source.skin_joints[i]] += source.skin_weights[i];
    sum += source.skin_weights[i];
  }
  if (weights.empty()) return {{1, 0}};
  std::vector<Influence> influences;
  influences.reserve(weights.size());
  for (const auto& [joint, weight] : weights) influences.emplace_back(weight / sum, joint);
  std::ranges::sort(influences, std::greater<>());
  return influences;
}

void add_influences(GlbDocument& document, const Primitive& source, tinygltf::Primitive& out) {
  const std::size_t sets = (source.influences + 3) / 4;
  const std::size_t vertices = source.vertex_count();
  std::vector joints(sets, std::vector<std::uint16_t>(4 * vertices));
  std::vector weights(sets, std::vector<float>(4 * vertices));
  for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
    std::size_t slot = 0;
    for (const auto& [weight, joint] : normalized_influences(source, vertex)) {
      if (joint > std::numeric_limits<std::uint16_t>::max()) {
        refuse("a skin has more than the 65,536 joints that glTF can number");
      }
      joints[slot / 4][4 * vertex + slot % 4] = static_cast<std::uint16_t>(joint);
      weights[slot / 4][4 * vertex + slot % 4] = static_cast<float>(weight);
      ++slot;
    }
  }
  for (std::size_t set = 0; set < sets; ++set) {
    out.attributes[fmt::format("JOINTS_{}", set)] = document.add_joint_indices(joints[set]);
    out.attributes[fmt::format("WEIGHTS_{}", set)] =
        document.add_floats(weights[set], 4, AccessorUse::kVertices);
  }
}

std::map<std::string, int> add_morph_target(GlbDocument& document, const Primitive& source,
                                            std::size_t index) {
  MorphTarget target =
      index < source.morph_targets.size() ? source.morph_targets[index] : MorphTarget{};
  target.positions.resize(source.positions.size());
  std::map<std::string, int> attributes{
      {"POSITION", document.add_floats(target.positions, 3, AccessorUse::kBoundedVertices)}};
  if (!target.normals.empty() && !source.normals.empty()) {
    attributes["NORMAL"] = document.add_floats(target.normals, 3, AccessorUse::kVertices);
  }
  if (!target.tangents.empty() && has_tangents(source)) {
    attributes["TANGENT"] = document.add_floats(target.tangents, 3, AccessorUse::kVertices);
  }
  return attributes;
}

}  // namespace

tinygltf::Primitive add_glb_primitive(GlbDocument& document, const Primitive& source,
                                      const PrimitiveNeeds& needs) {
  tinygltf::Primitive out;
  out.mode = TINYGLTF_MODE_TRIANGLES;
  out.indices = document.add_triangle_indices(source.indices);
  out.attributes["POSITION"] =
      document.add_floats(source.positions, 3, AccessorUse::kBoundedVertices);
  if (!source.normals.empty()) {
    out.attributes["NORMAL"] =
        document.add_floats(unit_normals(source.normals), 3, AccessorUse::kVertices);
  }
  if (has_tangents(source)) {
    out.attributes["TANGENT"] =
        document.add_floats(unit_tangents(source), 4, AccessorUse::kVertices);
  }
  for (unsigned n = 0; n < needs.uv_sets; ++n) {
    const unsigned set = source.uv_set(n);
    std::vector<float> uvs = set == 0 ? source.uvs : source.more_uvs[set - 1];
    uvs.resize(2 * source.vertex_count());
    out.attributes[fmt::format("TEXCOORD_{}", n)] =
        document.add_floats(uvs, 2, AccessorUse::kVertices);
  }
  if (!source.colors.empty()) {
    std::vector<float> colors = source.colors;
    for (float& channel : colors) channel = std::clamp(channel, 0.0F, 1.0F);
    out.attributes["COLOR_0"] = document.add_floats(colors, 4, AccessorUse::kVertices);
  }
  if (needs.skinned) add_influences(document, source, out);
  for (int i = 0; i < needs.morph_targets; ++i) {
    out.targets.push_back(add_morph_target(document, source, i));
  }
  return out;
}

}  // namespace rigcast::formats
