#include "common/formats/mjcf/geoms/msh.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/formats/mjcf/geoms/hull.h"

namespace rigcast::formats {
namespace {

// Removes them from the front of `bytes`.
template <class Number>
std::vector<Number> take_msh_numbers(std::string_view& bytes, std::size_t count) {
  if (bytes.size() / sizeof(Number) < count) {
    refuse("it is not a MuJoCo mesh: it is shorter than its header says");
  }
  std::vector<Number> numbers(count);
  if (count > 0) bytes.copy(reinterpret_cast<char*>(numbers.data()), count * sizeof(Number));
  bytes.remove_prefix(count * sizeof(Number));
  return numbers;
}

}  // namespace

MeshFile read_msh(const std::string& /*name*/, std::string_view bytes, Sources& /*sources*/) {
  if (bytes.starts_with("$MeshFormat")) refuse("it is a Gmsh file; save it as STL or OBJ");
  const std::vector<std::uint32_t> counts = take_msh_numbers<std::uint32_t>(bytes, 4);
  MeshFile file{.primitive_materials = {-1}};
  Primitive& primitive = file.mesh.primitives.emplace_back();
  primitive.positions = take_msh_numbers<float>(bytes, std::size_t{3} * counts[0]);
  primitive.normals = take_msh_numbers<float>(bytes, std::size_t{3} * counts[1]);
  primitive.uvs = take_msh_numbers<float>(bytes, std::size_t{2} * counts[2]);
  primitive.indices = take_msh_numbers<std::uint32_t>(bytes, std::size_t{3} * counts[3]);
  if (!bytes.empty()) refuse("it is not a MuJoCo mesh: it is longer than its header says");
  validate(file.mesh);
  if (primitive.indices.empty()) primitive.indices = mjcf::convex_hull(primitive.positions).indices;
  if (primitive.indices.empty()) refuse("it has no faces, and its vertices enclose no volume");
  return file;
}

}  // namespace rigcast::formats
