#include "common/formats/fbx/surface/mesh.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "common/formats/fbx/surface/polygons.h"
#include "common/formats/reading/mesh_file.h"
#include "common/model/limits.h"

namespace rigcast::formats::fbx {
namespace {

// The layer elements that are read. Each has an entry for every corner, or is empty.
struct CornerData {
  std::vector<float> normals;
  std::vector<float> colors;
  std::vector<float> material_slots;
  std::vector<std::pair<std::string_view, std::vector<float>>> uv_sets;  // With their names.
};

CornerData read_corner_data(const Object& geometry, const Polygons& polygons, Job& job) {
  CornerData data;
  const auto read = [&](const Record& element, const LayerLayout& layout) {
    if (!element.exists()) return std::vector<float>();
    std::vector<float> entries = read_layer_element(element, layout, polygons, job);
    if (entries.empty())
      job.note("mesh data that does not fit its faces is left out", element.name);
    return entries;
  };
  const Record& record = geometry.record;
  data.normals = read(record["LayerElementNormal"], {"Normals", "NormalsIndex", 3});
  data.colors = read(record["LayerElementColor"], {"Colors", "ColorIndex", 4});
  data.material_slots = read(record["LayerElementMaterial"], {"Materials", "", 1});
  for (std::size_t i = 0; i < data.colors.size(); ++i) {
    if (i % 4 != 3) data.colors[i] = static_cast<float>(linear_from_srgb(data.colors[i]));
  }
  for (const Record& element : record.children) {
    if (element.name != "LayerElementUV") continue;
    if (data.uv_sets.size() == kMaxUvSets) {
      job.note("further sets of texture coordinates are left out", element["Name"].text());
    } else if (std::vector<float> uvs = read(element, {"UV", "UVIndex", 2}); !uvs.empty()) {
      data.uv_sets.emplace_back(element["Name"].text(), std::move(uvs));
    }
  }
  return data;
}

// Gathers the triangles of one material. Corners that agree in everything become one vertex.
class PrimitiveBuilder {
 public:
  PrimitiveBuilder(const Polygons& polygons, const CornerData& data, const MaterialUse* material)
      : polygons_(polygons), data_(data) {
    if (data.uv_sets.empty()) return;
    std::vector<bool> is_used(data.uv_sets.size());
    for (std::size_t i = 0; material != nullptr && i < material->placements.size(); ++i) {
      const UvPlacement& placement = material->placements[i];
      const auto named = std::ranges::find_if(
          data.uv_sets, [&](const auto& set) { return set.first == placement.set; });
      const std::size_t set = named != data.uv_sets.end() ? named - data.uv_sets.begin() : 0;
      uv_sets_.emplace_back(set, placement);
      is_used[set] = true;
    }
    for (std::size_t set = 0; set < is_used.size() && uv_sets_.size() < kMaxUvSets; ++set) {
      if (!is_used[set]) uv_sets_.emplace_back(set, UvPlacement());
    }
    primitive_.more_uvs.resize(uv_sets_.size() - 1);
  }

  void add(std::uint32_t corner) {
    const auto [entry, fresh] = vertices_.try_emplace(identity_of(corner), points_.size());
    primitive_.indices.push_back(entry->second);
    if (fresh) add_vertex(corner);
  }

  void move_into(Surface& surface) && {
    surface.mesh.primitives.push_back(std::move(primitive_));
    surface.points.push_back(std::move(points_));
  }

 private:
  static std::span<const float> entry_of(const std::vector<float>& entries, std::size_t width,
                                         std::uint32_t corner) {
    return entries.empty() ? std::span<const float>()
                           : std::span(entries).subspan(width * corner, width);
  }

  [[nodiscard]] std::string identity_of(std::uint32_t corner) const {
    std::string bytes;
    const auto append = [&](auto numbers) {
      if (numbers.empty()) return;
      bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
    };
    append(std::span(polygons_.corners).subspan(corner, 1));
    append(entry_of(data_.normals, 3, corner));
    append(entry_of(data_.colors, 4, corner));
    for (const auto& [name, uvs] : data_.uv_sets) append(entry_of(uvs, 2, corner));
    return bytes;
  }

  void add_vertex(std::uint32_t corner) {
    const std::uint32_t point = points_.emplace_back(polygons_.corners[corner]);
    for (int axis = 0; axis < 3; ++axis) {
      primitive_.positions.push_back(static_cast<float>(polygons_.points[3 * point + axis]));
    }
    std::ranges::copy(entry_of(data_.normals, 3, corner), std::back_inserter(primitive_.normals));
    std::ranges::copy(entry_of(data_.colors, 4, corner), std::back_inserter(primitive_.colors));
    for (std::size_t i = 0; i < uv_sets_.size(); ++i) {
      const auto& [set, placement] = uv_sets_[i];
      const std::span<const float> given = entry_of(data_.uv_sets[set].second, 2, corner);
      const Eigen::Vector2d uv =
          placement.offset + placement.scale.cwiseProduct(Eigen::Vector2d(given[0], given[1]));
      std::vector<float>& uvs = i == 0 ? primitive_.uvs : primitive_.more_uvs[i - 1];
      // In FBX, v runs up the image.
      uvs.insert(uvs.end(), {static_cast<float>(uv.x()), static_cast<float>(1 - uv.y())});
    }
  }

  const Polygons& polygons_;
  const CornerData& data_;
  std::vector<std::pair<std::size_t, UvPlacement>> uv_sets_;  // From which of the data's, and how.
  std::unordered_map<std::string, std::uint32_t> vertices_;
  std::vector<std::uint32_t> points_;
  Primitive primitive_;
};

}  // namespace

Surface read_surface(const Object& geometry, std::span<const MaterialUse* const> materials,
                     Job& job) {
  job.spend(geometry.record.children.size() + geometry.members.size());
  const Polygons polygons = read_polygons(geometry.record, job);
  if (polygons.corners.empty()) return {};
  const CornerData data = read_corner_data(geometry, polygons, job);

  std::map<std::size_t, std::vector<std::uint32_t>> corners_by_slot;
  for (std::size_t face = 0; face < polygons.face_count(); ++face) {
    const std::vector<std::uint32_t> triangles = triangulate(polygons, face, job);
    if (triangles.empty()) {
      job.note("the points and lines of meshes are left out", geometry.name);
      continue;
    }
    const float slot = data.material_slots.empty() ? 0 : data.material_slots[triangles.front()];
    const bool is_listed = slot >= 0 && slot < static_cast<float>(materials.size());
    std::ranges::copy(
        triangles,
        std::back_inserter(corners_by_slot[is_listed ? static_cast<std::size_t>(slot) : 0]));
  }

  Surface surface{.point_count = polygons.point_count()};
  for (const auto& [slot, corners] : corners_by_slot) {
    const MaterialUse* material = materials.empty() ? nullptr : materials[slot];
    job.spend(4 * corners.size());
    PrimitiveBuilder builder(polygons, data, material);
    for (const std::uint32_t corner : corners) builder.add(corner);
    std::move(builder).move_into(surface);
    surface.materials.push_back(material != nullptr ? material->name : "");
  }
  return surface;
}

}  // namespace rigcast::formats::fbx
