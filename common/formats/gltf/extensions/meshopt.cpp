#include <meshoptimizer.h>

#include <string>

#include "common/formats/gltf/extensions/compression.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats {
namespace {

constexpr const char* kMeshopt = "EXT_meshopt_compression";

struct MeshoptView {
  std::size_t count;
  std::size_t stride;
  std::string mode;
  std::string filter;
};

// The library asserts all this, and does not check it.
MeshoptView read_meshopt_view(const Json& extension) {
  MeshoptView view{json_count(extension, "count"), json_count(extension, "byteStride"),
                   extension.at("mode").get<std::string>(), extension.value("filter", "NONE")};
  const std::size_t stride = view.stride;
  bool fits = false;
  if (view.mode == "ATTRIBUTES") {
    fits = stride > 0 && stride <= 256 && stride % 4 == 0 &&
           (view.filter == "NONE" || view.filter == "EXPONENTIAL" ||
            (view.filter == "OCTAHEDRAL" && stride <= 8) ||
            (view.filter == "QUATERNION" && stride == 8));
  } else if (view.mode == "INDICES" || (view.mode == "TRIANGLES" && view.count % 3 == 0)) {
    fits = (stride == 2 || stride == 4) && view.filter == "NONE";
  }
  if (!fits || view.count == 0) {
    refuse("{} has no mode {} with filter {} for {} elements of {} bytes", kMeshopt,
           excerpt(view.mode), excerpt(view.filter), view.count, stride);
  }
  return view;
}

std::string decode_meshopt(const MeshoptView& view, std::string_view compressed) {
  auto* decode = &meshopt_decodeVertexBuffer;
  if (view.mode == "TRIANGLES") decode = &meshopt_decodeIndexBuffer;
  if (view.mode == "INDICES") decode = &meshopt_decodeIndexSequence;
  std::string bytes(view.count * view.stride, '\0');
  if (decode(bytes.data(), view.count, view.stride,
             reinterpret_cast<const unsigned char*>(compressed.data()), compressed.size()) != 0) {
    refuse("its {} data is damaged", kMeshopt);
  }
  if (view.filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), view.count, view.stride);
  if (view.filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), view.count, view.stride);
  if (view.filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), view.count, view.stride);
  return bytes;
}

}  // namespace

std::set<std::size_t> meshopt_fallback_buffers(Json& root) {
  std::set<std::size_t> fallbacks;
  for (const Json& view : root["bufferViews"]) {
    if (json_extension(view, kMeshopt) != nullptr) fallbacks.insert(json_count(view, "buffer"));
  }
  if (fallbacks.empty()) return fallbacks;
  for (const Json& view : root["bufferViews"]) {
    const Json* extension = json_extension(view, kMeshopt);
    fallbacks.erase(json_count(extension != nullptr ? *extension : view, "buffer"));
  }
  return fallbacks;
}

void decode_meshopt_views(Json& root, GltfBuffers& buffers, Expansion& expansion) {
  std::size_t index = 0;
  for (Json& view : root["bufferViews"]) {
    const std::string name = std::to_string(index++);
    const Json* extension = json_extension(view, kMeshopt);
    if (extension == nullptr) continue;
    view.update(in_context("buffer view", name, [&] {
      const MeshoptView layout = read_meshopt_view(*extension);
      const std::string_view compressed = buffers.bytes_of(*extension);
      expansion.admit(compressed.size(), layout.count * layout.stride);
      return buffers.add(decode_meshopt(layout, compressed));
    }));
  }
}

}  // namespace rigcast::formats
