#include "client/cli/output/obj_text.h"

#include <fmt/format.h>

#include <iterator>

#include "common/base/error.h"

namespace rigcast::cli {

std::string obj_text(const v1::Mesh& mesh, std::span<const float> vertices) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (std::size_t i = 0; i + 2 < vertices.size(); i += 3) {
    fmt::format_to(out, "v {} {} {}\n", vertices[i], vertices[i + 1], vertices[i + 2]);
  }
  int uvs_before = 0;
  for (const v1::Mesh::Primitive& primitive : mesh.primitives()) {
    for (int i = 0; i + 1 < primitive.uvs_size(); i += 2) {
      fmt::format_to(out, "vt {} {}\n", primitive.uvs(i), 1 - primitive.uvs(i + 1));
    }
    for (int corner = 0; corner < primitive.indices_size(); ++corner) {
      const auto index = static_cast<int>(primitive.indices(corner));
      if (index < 0 || index >= primitive.file_vertices_size()) {
        fail(ErrorCode::kDataLoss, "the server sent a mesh that is damaged");
      }
      fmt::format_to(out, "{} {}", corner % 3 == 0 ? "f" : "", primitive.file_vertices(index) + 1);
      if (!primitive.uvs().empty()) fmt::format_to(out, "/{}", uvs_before + index + 1);
      if (corner % 3 == 2) text += '\n';
    }
    uvs_before += primitive.uvs_size() / 2;
  }
  return text;
}

}  // namespace rigcast::cli
