#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <tiny_gltf.h>

#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "common/formats/gltf/extensions/compression.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats {
namespace {

constexpr const char* kDraco = "KHR_draco_mesh_compression";
constexpr std::size_t kTriangleBytes = 3 * sizeof(std::uint32_t);
constexpr std::size_t kPositionBytes = 3 * sizeof(float);

// What the triangles and positions will take, going by the counts at the start of the data. The
// decoder allocates for those counts unseen.
std::size_t declared_draco_bytes(std::string_view compressed) {
  draco::DecoderBuffer buffer;
  buffer.Init(compressed.data(), compressed.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) {
    refuse("its Draco data is damaged");
  }
  if (header.version_major != 2 || header.version_minor != 2 ||
      header.encoder_type != draco::TRIANGULAR_MESH) {
    refuse("its Draco data is not a mesh in version 2.2 of the bitstream, as glTF requires");
  }
  buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
  draco::GeometryMetadata metadata;
  const bool has_metadata = (header.flags & METADATA_FLAG_MASK) != 0;
  std::uint8_t traversal = 0;
  std::uint32_t first = 0;  // The two methods give the counts of faces and points in either order.
  std::uint32_t second = 0;
  if ((has_metadata && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
      (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
      !draco::DecodeVarint(&first, &buffer) || !draco::DecodeVarint(&second, &buffer)) {
    refuse("its Draco data is damaged");
  }
  static_assert(kTriangleBytes == kPositionBytes);
  return (std::size_t{first} + second) * kTriangleBytes;
}

std::unique_ptr<draco::Mesh> decode_draco(std::string_view compressed) {
  draco::DecoderBuffer buffer;
  buffer.Init(compressed.data(), compressed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) refuse("its Draco data is damaged: {}", decoded.status().error_msg_string());
  std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();
  if (mesh->num_faces() == 0 || mesh->num_points() == 0) refuse("its Draco data has no triangles");
  return mesh;
}

int component_type_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
      return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
      return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
      refuse("its Draco data has a type of number that glTF lacks");
  }
}

class DracoPrimitive {
 public:
  DracoPrimitive(Json& root, GltfBuffers& buffers, Expansion& expansion)
      : root_(root), buffers_(buffers), expansion_(expansion) {}

  // Accessors may be shared by primitives whose data differs, so it gets new ones.
  void decode(Json& primitive, const Json& extension) {
    const std::string_view compressed =
        buffers_.bytes_of(root_["bufferViews"].at(json_count(extension, "bufferView")));
    expansion_.admit(compressed.size(), declared_draco_bytes(compressed));
    const std::unique_ptr<draco::Mesh> mesh = decode_draco(compressed);
    const Json& ids = extension.at("attributes");
    Json& attributes = primitive.at("attributes");
    for (const auto& entry : ids.items()) {
      const std::string& name = entry.key();
      const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(json_count(ids, name));
      if (attribute == nullptr) refuse("its Draco data lacks the attribute {}", excerpt(name));
      if (!attributes.contains(name)) continue;
      const Json declared = root_["accessors"].at(json_count(attributes, name));
      attributes[name] = add_attribute(*mesh, *attribute, declared);
    }
    primitive["indices"] = add_triangles(*mesh);
    primitive["mode"] = TINYGLTF_MODE_TRIANGLES;
  }

 private:
  std::size_t add_accessor(Json accessor, std::string bytes) {
    root_["bufferViews"].push_back(buffers_.add(std::move(bytes)));
    accessor["bufferView"] = root_["bufferViews"].size() - 1;
    root_["accessors"].push_back(std::move(accessor));
    return root_["accessors"].size() - 1;
  }

  std::size_t add_attribute(const draco::Mesh& mesh, const draco::PointAttribute& attribute,
                            const Json& declared) {
    const int component_type = component_type_of(attribute.data_type());
    const int width = attribute.num_components();
    if (width < 1 || width > 4) refuse("its Draco data has an attribute of {} numbers", width);
    const std::size_t stride = width * draco::DataTypeLength(attribute.data_type());
    expansion_.admit(0, stride * mesh.num_points());
    std::string bytes(stride * mesh.num_points(), '\0');
    for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
      const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
      if (value.value() >= attribute.size()) refuse("its Draco data is damaged");
      std::memcpy(&bytes[stride * point], attribute.GetAddress(value), stride);
    }
    return add_accessor({{"componentType", component_type},
                         {"normalized", declared.value("normalized", false)},
                         {"count", mesh.num_points()},
                         {"type", width == 1 ? "SCALAR" : "VEC" + std::to_string(width)}},
                        std::move(bytes));
  }

  std::size_t add_triangles(const draco::Mesh& mesh) {
    std::string bytes(kTriangleBytes * mesh.num_faces(), '\0');
    for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
      const draco::Mesh::Face& points = mesh.face(draco::FaceIndex(face));
      const std::array corners{points[0].value(), points[1].value(), points[2].value()};
      std::memcpy(&bytes[kTriangleBytes * face], corners.data(), kTriangleBytes);
    }
    return add_accessor({{"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                         {"count", 3 * mesh.num_faces()},
                         {"type", "SCALAR"}},
                        std::move(bytes));
  }

  Json& root_;
  GltfBuffers& buffers_;
  Expansion& expansion_;
};

}  // namespace

void decode_draco_primitives(Json& root, GltfBuffers& buffers, Expansion& expansion) {
  std::size_t index = 0;
  for (Json& mesh : root["meshes"]) {
    const std::string name = std::to_string(index++);
    if (!mesh.contains("primitives")) continue;
    for (Json& primitive : mesh["primitives"]) {
      const Json* extension = json_extension(primitive, kDraco);
      if (extension == nullptr) continue;
      if (primitive.value("mode", TINYGLTF_MODE_TRIANGLES) < TINYGLTF_MODE_TRIANGLES) {
        primitive.erase("indices");  // Points and lines are left out.
      } else {
        in_context("mesh", name,
                   [&] { DracoPrimitive(root, buffers, expansion).decode(primitive, *extension); });
      }
      // A tinygltf that is built with Draco would decode it again.
      primitive["extensions"].erase(kDraco);
    }
  }
}

}  // namespace rigcast::formats
