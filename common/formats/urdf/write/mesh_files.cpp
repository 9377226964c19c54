#include "common/formats/urdf/write/mesh_files.h"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iterator>

namespace rigcast::formats::urdf_export {

std::string binary_stl(const Mesh& mesh) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t kHeaderBytes = 80;
  constexpr std::size_t kTriangleBytes = 50;  // A normal, three corners, and two unused bytes.
  std::uint32_t count = 0;
  for (const Primitive& primitive : mesh.primitives) count += primitive.indices.size() / 3;
  std::string bytes(kHeaderBytes + sizeof count + kTriangleBytes * count, '\0');
  std::memcpy(&bytes[kHeaderBytes], &count, sizeof count);
  char* next = bytes.data() + kHeaderBytes + sizeof count;
  for (const Primitive& primitive : mesh.primitives) {
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
      Eigen::Matrix<float, 3, 4> record;
      for (int i = 0; i < 3; ++i) {
        record.col(i + 1) = Eigen::Vector3f(&primitive.positions[3 * primitive.indices[first + i]]);
      }
      record.col(0) =
          (record.col(2) - record.col(1)).cross(record.col(3) - record.col(1)).normalized();
      std::memcpy(next, record.data(), record.size() * sizeof(float));
      next += kTriangleBytes;
    }
  }
  return bytes;
}

std::string print_obj(const Primitive& primitive, const std::string& library) {
  std::string text;
  const auto out = std::back_inserter(text);
  if (!library.empty()) fmt::format_to(out, "mtllib {}\nusemtl material\n", library);
  const auto print_vectors = [&](std::string_view keyword, const std::vector<float>& xyz) {
    for (std::size_t i = 0; i < xyz.size(); i += 3) {
      fmt::format_to(out, "{} {} {} {}\n", keyword, xyz[i], xyz[i + 1], xyz[i + 2]);
    }
  };
  print_vectors("v", primitive.positions);
  print_vectors("vn", primitive.normals);
  for (std::size_t i = 0; i < primitive.uvs.size(); i += 2) {
    fmt::format_to(out, "vt {} {}\n", primitive.uvs[i], 1 - primitive.uvs[i + 1]);
  }
  const bool has_uvs = !primitive.uvs.empty();
  const bool has_normals = !primitive.normals.empty();
  for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
    const std::string vertex = std::to_string(primitive.indices[i] + 1);
    text.append(i % 3 == 0 ? "f " : " ").append(vertex);
    if (has_uvs || has_normals) text.append("/").append(has_uvs ? vertex : "");
    if (has_normals) text.append("/").append(vertex);
    if (i % 3 == 2) text.push_back('\n');
  }
  return text;
}

std::string print_mtl(const LinkMaterial& material) {
  const Eigen::Vector4d& color = material.color_srgb;
  return fmt::format("newmtl material\nKd {} {} {}\nd {}\nmap_Kd {}\n", color[0], color[1],
                     color[2], color[3],
                     std::filesystem::path(material.texture_file).filename().string());
}

}  // namespace rigcast::formats::urdf_export
