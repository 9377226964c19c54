#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "common/formats/gltf/content.h"
#include "common/formats/gltf/json.h"
#include "common/formats/gltf/uv_sets.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

using GltfAttributes = std::map<std::string, int>;

// Empty if there is no such attribute.
std::vector<float> read_attribute(const tinygltf::Model& model, const GltfAttributes& attributes,
                                  const std::string& name, int width, std::size_t vertices) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  const std::vector<double> numbers = read_gltf_accessor(model, found->second, width);
  if (numbers.size() != vertices * width) {
    refuse("{} has {} elements for {} vertices", name, numbers.size() / width, vertices);
  }
  return {numbers.begin(), numbers.end()};
}

std::uint32_t whole_index(double number) {
  if (!(number >= 0 && number <= UINT32_MAX)) refuse("{} is not an index", number);
  return static_cast<std::uint32_t>(number);
}

std::vector<std::uint32_t> read_triangles(const tinygltf::Model& model,
                                          const tinygltf::Primitive& source, std::size_t vertices) {
  std::vector<std::uint32_t> list(source.indices < 0 ? vertices : 0);
  std::iota(list.begin(), list.end(), 0);
  if (source.indices >= 0) {
    for (const double index : read_gltf_accessor(model, source.indices, 1)) {
      list.push_back(whole_index(index));
    }
  }
  if (source.mode == TINYGLTF_MODE_TRIANGLES) return list;
  std::vector<std::uint32_t> triangles;
  for (std::size_t i = 0; i + 2 < list.size(); ++i) {
    if (source.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      triangles.insert(triangles.end(), {list[i + 1], list[i + 2], list[0]});
    } else {
      triangles.insert(triangles.end(), {list[i], list[i + 1 + i % 2], list[i + 2 - i % 2]});
    }
  }
  return triangles;
}

std::vector<float> read_colors(const tinygltf::Model& model, const GltfAttributes& attributes,
                               std::size_t vertices) {
  const auto found = attributes.find("COLOR_0");
  if (found == attributes.end()) return {};
  const int width = gltf_accessor_width(model, found->second) == 3 ? 3 : 4;
  const std::vector<float> given = read_attribute(model, attributes, "COLOR_0", width, vertices);
  std::vector<float> colors(4 * vertices, 1);
  for (std::size_t i = 0; i < vertices; ++i) std::copy_n(&given[i * width], width, &colors[4 * i]);
  return colors;
}

void read_uvs(const tinygltf::Model& model, const tinygltf::Primitive& source,
              Primitive& primitive) {
  const std::vector<GltfUvSet> sets = gltf_uv_sets(model, source);
  for (std::size_t n = 0; n < sets.size(); ++n) {
    std::vector<float>& uvs = n == 0 ? primitive.uvs : primitive.more_uvs.emplace_back();
    uvs = read_attribute(model, source.attributes, fmt::format("TEXCOORD_{}", sets[n].tex_coord), 2,
                         primitive.vertex_count());
    for (std::size_t i = 0; i < uvs.size(); i += 2) {
      Eigen::Map<Eigen::Vector2f> uv(&uvs[i]);
      uv = (sets[n].image_from_mesh * uv.cast<double>()).cast<float>();
    }
  }
}

// Exporters write NaN for the tangents of triangles that have no area in the image. That must not
// cost the file, so such a tangent is taken to be zero, and the viewer leaves the normal alone.
std::vector<float> read_tangents(const tinygltf::Model& model, const GltfAttributes& attributes,
                                 int width, std::size_t vertices) {
  if (!has_gltf_tangents(model, attributes, width, vertices)) return {};
  std::vector<float> tangents = read_attribute(model, attributes, "TANGENT", width, vertices);
  std::ranges::replace_if(
      tangents, [](float x) { return !(std::abs(x) <= kMaxMagnitude); }, 0.0F);
  return tangents;
}

void read_influences(const tinygltf::Model& model, const GltfAttributes& attributes,
                     Primitive& primitive) {
  int sets = 0;
  while (attributes.contains(fmt::format("JOINTS_{}", sets))) ++sets;
  const std::size_t vertices = primitive.vertex_count();
  const std::size_t width = primitive.influences = 4 * sets;
  primitive.skin_joints.resize(vertices * width);
  primitive.skin_weights.resize(vertices * width);
  for (int set = 0; set < sets; ++set) {
    const auto joints =
        read_attribute(model, attributes, fmt::format("JOINTS_{}", set), 4, vertices);
    const auto weights =
        read_attribute(model, attributes, fmt::format("WEIGHTS_{}", set), 4, vertices);
    if (weights.size() != joints.size()) refuse("JOINTS_{0} comes without WEIGHTS_{0}", set);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      // The joint of an unused slot may be anything.
      if (weights[i] <= 0) continue;
      const std::size_t at = i / 4 * width + 4 * set + i % 4;
      primitive.skin_joints[at] = whole_index(joints[i]);
      primitive.skin_weights[at] = weights[i];
    }
  }
  for (std::size_t at = 0; at < primitive.skin_weights.size(); at += width) {
    Eigen::Map<Eigen::VectorXf> weights(&primitive.skin_weights[at], primitive.influences);
    if (weights.sum() == 0) weights[0] = 1;
    weights /= weights.sum();
  }
}

Primitive read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& source) {
  const GltfAttributes& attributes = source.attributes;
  const std::size_t count = gltf_item(model.accessors, attributes.at("POSITION"), "accessor").count;
  Primitive primitive{.positions = read_attribute(model, attributes, "POSITION", 3, count),
                      .normals = read_attribute(model, attributes, "NORMAL", 3, count),
                      .colors = read_colors(model, attributes, count),
                      .indices = read_triangles(model, source, count),
                      .extras = gltf_extras(source)};
  // glTF says to ignore tangents that come without normals.
  if (!primitive.normals.empty()) primitive.tangents = read_tangents(model, attributes, 4, count);
  read_uvs(model, source, primitive);
  read_influences(model, attributes, primitive);
  if (source.targets.size() > kMaxMorphTargets) {
    refuse("it has more than {} morph targets", kMaxMorphTargets);
  }
  for (const GltfAttributes& target : source.targets) {
    MorphTarget& morph = primitive.morph_targets.emplace_back();
    morph.positions = read_attribute(model, target, "POSITION", 3, count);
    morph.positions.resize(3 * count);
    if (!primitive.normals.empty())
      morph.normals = read_attribute(model, target, "NORMAL", 3, count);
    if (!primitive.tangents.empty()) morph.tangents = read_tangents(model, target, 3, count);
  }
  return primitive;
}

// glTF has no field for the names of morph targets. By custom they are `targetNames` in extras.
// This takes them out of that text, which is left empty if they were all that it held.
std::vector<std::string> take_morph_names(std::string& extras) {
  Json object = Json::parse(extras, nullptr, /*allow_exceptions=*/false);
  const auto given = object.find("targetNames");
  if (given == object.end() || !given->is_array()) return {};
  std::vector<std::string> names;
  names.reserve(given->size());
  for (const Json& name : *given) {
    names.push_back(name.is_string() ? printable(name.get<std::string>().substr(0, kMaxNameBytes))
                                     : "");
  }
  object.erase(given);
  extras = object.empty() ? "" : object.dump();
  return names;
}

}  // namespace

bool has_gltf_tangents(const tinygltf::Model& model, const std::map<std::string, int>& attributes,
                       int width, std::size_t vertices) {
  const auto found = attributes.find("TANGENT");
  if (found == attributes.end() || found->second < 0 ||
      found->second >= std::ssize(model.accessors)) {
    return false;
  }
  const tinygltf::Accessor& accessor = model.accessors[found->second];
  return accessor.count == vertices &&
         accessor.type == (width == 4 ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
}

MeshShape read_gltf_mesh(const tinygltf::Model& model, const tinygltf::Mesh& mesh,
                         const std::vector<Material>& materials) {
  Mesh data;
  MeshShape shape{.name = printable(mesh.name.substr(0, kMaxNameBytes)),
                  .extras = gltf_extras(mesh)};
  shape.morph_names = take_morph_names(shape.extras);
  for (const tinygltf::Primitive& source : mesh.primitives) {
    const bool surface =
        source.mode >= TINYGLTF_MODE_TRIANGLES && source.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
    if (!surface || !source.attributes.contains("POSITION")) continue;
    Primitive primitive = read_primitive(model, source);
    if (primitive.indices.empty()) continue;
    // Some exporters put the names with each primitive.
    if (std::vector<std::string> names = take_morph_names(primitive.extras);
        shape.morph_names.empty()) {
      shape.morph_names = std::move(names);
    }
    data.primitives.push_back(std::move(primitive));
    shape.materials.push_back(
        source.material < 0 ? "" : gltf_item(materials, source.material, "material").name);
  }
  if (data.primitives.empty()) return shape;
  validate(data);
  shape.asset.data = std::make_shared<const Mesh>(std::move(data));
  return shape;
}

}  // namespace rigcast::formats
