// Any bytes are either refused with an Error, or make whole triangles of vertices that exist.

#include <cstdint>

#include "common/base/error.h"
#include "common/formats/stl/read.h"
#include "exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const rigcast::files::Upload upload;
  rigcast::formats::Sources sources(upload);
  rigcast::formats::MeshFile file;
  try {
    file = rigcast::formats::read_stl("fuzz.stl", {reinterpret_cast<const char*>(data), size},
                                      sources);
  } catch (const rigcast::Error&) {
    return 0;
  }
  for (const rigcast::Primitive& primitive : file.mesh.primitives) {
    rigcast::fuzz::require(primitive.indices.size() % 3 == 0);
    for (const std::uint32_t index : primitive.indices) {
      rigcast::fuzz::require(index < primitive.vertex_count());
    }
  }
  return 0;
}
