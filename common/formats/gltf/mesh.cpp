#include <algorithm>
#include <map>
#include <numeric>

#include "formats/gltf_content.h"
#include "model/limits.h"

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

// The set that the base colour texture uses, with any KHR_texture_transform applied.
std::vector<float> read_uvs(const tinygltf::Model& model, const tinygltf::Primitive& source,
                            std::size_t vertices) {
  tinygltf::TextureInfo texture;
  if (source.material >= 0) {
    texture = gltf_item(model.materials, source.material, "material")
                  .pbrMetallicRoughness.baseColorTexture;
  }
  const tinygltf::Value& transform = texture.extensions["KHR_texture_transform"];
  const auto number = [&](const std::string& key, int element, double fallback) {
    if (!transform.Has(key)) return fallback;
    const tinygltf::Value& given = transform.Get(key);
    const tinygltf::Value& value = given.IsArray() ? given.Get(element) : given;
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
  };
  const std::string set = fmt::format("TEXCOORD_{:g}", number("texCoord", 0, texture.texCoord));
  std::vector<float> uvs = read_attribute(model, source.attributes, set, 2, vertices);
  // The angle is counter-clockwise on the image, whose v runs down.
  const Eigen::Affine2d image_from_mesh =
      Eigen::Translation2d(number("offset", 0, 0), number("offset", 1, 0)) *
      Eigen::Rotation2Dd(-number("rotation", 0, 0)) *
      Eigen::Scaling(number("scale", 0, 1), number("scale", 1, 1));
  for (std::size_t i = 0; i < uvs.size(); i += 2) {
    Eigen::Map<Eigen::Vector2f> uv(&uvs[i]);
    uv = (image_from_mesh * uv.cast<double>()).cast<float>();
  }
  return uvs;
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
                      .uvs = read_uvs(model, source, count),
                      .colors = read_colors(model, attributes, count),
                      .indices = read_triangles(model, source, count)};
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
  }
  return primitive;
}

}  // namespace

MeshShape read_gltf_mesh(const tinygltf::Model& model, const tinygltf::Mesh& mesh,
                         const std::vector<Material>& materials) {
  Mesh data;
  MeshShape shape;
  for (const tinygltf::Primitive& source : mesh.primitives) {
    const bool surface =
        source.mode >= TINYGLTF_MODE_TRIANGLES && source.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
    if (!surface || !source.attributes.contains("POSITION")) continue;
    Primitive primitive = read_primitive(model, source);
    if (primitive.indices.empty()) continue;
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
