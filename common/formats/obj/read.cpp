#include "common/formats/obj/read.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <span>
#include <sstream>
#include <tuple>

#include "common/base/error.h"
#include "common/files/locate.h"
#include "common/formats/reading/polygon.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats {
namespace {

// "mtllib" lists files with spaces between them, yet exporters also put spaces within a name.
std::vector<std::string> library_names(std::string_view list) {
  std::vector<std::string> names;
  std::string_view start = list;
  for (auto word = take_word(list); !word.empty(); word = take_word(list)) {
    if (files::extension_of(word) == ".mtl" || trim(list).empty()) {
      names.emplace_back(trim(start.substr(0, start.size() - list.size())));
      start = list;
    }
  }
  return names;
}

// A '#' after a decimal point starts no comment: Windows prints a NaN as "1.#QNAN", which is not 1.
std::string_view without_obj_comment(std::string_view line) {
  std::string_view rest = line;
  for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
    const std::size_t mark = word.find('#');
    if (mark != std::string_view::npos && !word.substr(0, mark).ends_with('.')) {
      return trim(line.substr(0, line.size() - rest.size() - word.size() + mark));
    }
  }
  return trim(line);
}

void check_coordinates(std::string_view rest) {
  for (int i = 0; i < 3; ++i) {
    if (trim(rest).empty()) refuse("a vertex needs three numbers");
    parse_number(take_word(rest));
  }
}

// One number is a grey.
std::string whole_mtl_color(std::string_view rest) {
  std::vector<double> numbers;
  parse_numbers(without_obj_comment(rest), numbers);
  if (numbers.size() == 1) return fmt::format("{0} {0} {0}", numbers[0]);
  if (numbers.size() < 3) refuse("a colour needs one number or three");
  return std::string(rest);
}

std::size_t obj_corner_count(std::string_view face) {
  std::size_t count = 0;
  while (!take_word(face).empty()) ++count;
  return count;
}

// Calls visit(keyword, rest) for each line. A vertex or face comes without its comment, and joined
// to the lines that it continues on. Other lines may end in a Windows path's backslash, or hold a
// '#'.
template <class Visit>
void for_each_obj_line(std::string_view text, Visit visit) {
  std::string joined;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view rest = take_line(text);
    const std::string_view keyword = take_word(rest);
    if (keyword == "v" || keyword == "f") {
      joined = without_obj_comment(rest);
      for (; joined.ends_with('\\'); ++number) {
        joined.back() = ' ';
        rest = take_line(text);
        joined += without_obj_comment(rest);
      }
      rest = joined;
    }
    try {
      visit(keyword, trim(rest));
    } catch (const Error& error) {
      refuse("line {}: {}", number, error.what());
    }
  }
}

// OBJ or MTL text made fit for tinyobjloader, which takes a malformed or absent number for 0 and
// cuts some names at a space.
struct ObjText {
  std::istringstream stream;
  std::vector<std::string> libraries;
  // Of each face with three corners or more. tinyobjloader's own counts stop at 255.
  std::vector<std::size_t> face_sizes;
  bool has_free_forms = false;
};

ObjText prepare_obj_text(std::string_view text) {
  ObjText result;
  std::string lines;
  for_each_obj_line(text, [&](std::string_view keyword, std::string_view rest) {
    std::string value(rest);
    if (keyword == "usemtl" || keyword == "newmtl") {
      std::ranges::replace(value, ' ', '_');
      if (keyword == "newmtl") value += "\nKd 0.8 0.8 0.8";  // Else one without a colour is black.
    } else if (keyword == "mtllib") {
      for (const std::string& name : library_names(rest)) result.libraries.push_back(name);
    } else if (keyword == "v") {
      check_coordinates(rest);
    } else if (keyword == "Kd") {
      value = whole_mtl_color(rest);
    } else if (keyword == "f") {
      if (const std::size_t size = obj_corner_count(rest); size >= 3) {
        result.face_sizes.push_back(size);
      }
    } else if (keyword == "curv" || keyword == "surf") {
      result.has_free_forms = true;
    }
    lines.append(keyword).append(" ").append(value).push_back('\n');
  });
  result.stream.str(std::move(lines));
  return result;
}

// Hands tinyobjloader the materials of every library, whichever one it asks for.
class ObjMaterials : public tinyobj::MaterialReader {
 public:
  void read(const std::string& name, std::string_view bytes) {
    ObjText text = prepare_obj_text(text_of(bytes));
    std::string warning;
    std::string error;
    tinyobj::LoadMtl(&indices_, &sources_, &text.stream, &warning, &error);
    for (std::size_t i = materials_.size(); i < sources_.size(); ++i) {
      const tinyobj::material_t& source = sources_[i];
      Material material{.name = source.name};
      if (source.diffuse_texname.empty()) {
        material.color_srgb.head<3>() = Eigen::Vector3f(source.diffuse).cast<double>();
      } else {
        material.texture.image.file = resolve_name(name, source.diffuse_texname);
        if (source.diffuse_texopt.clamp) material.texture.sampler = {Wrap::kClamp, Wrap::kClamp};
      }
      // Exporters disagree on whether "Tr 1" is opaque. None means "invisible".
      if (source.dissolve > 0) material.color_srgb.w() = source.dissolve;
      material.color_srgb = material.color_srgb.cwiseMax(0).cwiseMin(1);
      materials_.push_back(std::move(material));
    }
  }

  bool operator()(const std::string&, std::vector<tinyobj::material_t>* materials,
                  std::map<std::string, int>* indices, std::string*, std::string*) override {
    *materials = sources_;
    *indices = indices_;
    return true;
  }

  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }

 private:
  std::map<std::string, int> indices_;
  std::vector<tinyobj::material_t> sources_;
  std::vector<Material> materials_;
};

void check_corner(const tinyobj::attrib_t& data, const tinyobj::index_t& corner) {
  const auto check = [](int index, int least, std::size_t count, std::string_view what) {
    if (index < least || index >= static_cast<int>(count)) {
      refuse("a face uses {} {}, but the file has {}", what, index + 1, count);
    }
  };
  check(corner.vertex_index, 0, data.vertices.size() / 3, "vertex");
  check(corner.normal_index, -1, data.normals.size() / 3, "normal");
  check(corner.texcoord_index, -1, data.texcoords.size() / 2, "texture coordinate");
}

// The corners of triangles, by material. tinyobjloader's own triangulation cuts a concave quad
// along its outside, and loses parts of other polygons.
std::map<int, std::vector<tinyobj::index_t>> obj_triangles(
    const tinyobj::attrib_t& data, const std::vector<tinyobj::shape_t>& shapes,
    std::span<const std::size_t> face_sizes) {
  std::map<int, std::vector<tinyobj::index_t>> triangles;
  std::vector<Eigen::Vector3f> outline;
  for (const tinyobj::shape_t& shape : shapes) {
    std::span<const tinyobj::index_t> corners = shape.mesh.indices;
    for (const int material : shape.mesh.material_ids) {
      if (face_sizes.empty() || face_sizes.front() > corners.size()) refuse("a face is malformed");
      outline.resize(face_sizes.front());
      for (std::size_t i = 0; i < outline.size(); ++i) {
        check_corner(data, corners[i]);
        outline[i] = Eigen::Vector3f(&data.vertices[3 * corners[i].vertex_index]);
      }
      std::ranges::transform(triangulate_polygon(outline), std::back_inserter(triangles[material]),
                             [&](std::size_t i) { return corners[i]; });
      corners = corners.subspan(outline.size());
      face_sizes = face_sizes.subspan(1);
    }
    if (!corners.empty()) refuse("a face is malformed");
  }
  return triangles;
}

void append_obj_vertex(const tinyobj::attrib_t& data, const tinyobj::index_t& vertex,
                       bool with_normal, bool with_uv, Primitive& primitive) {
  for (int k = 0; k < 3; ++k) {
    primitive.positions.push_back(data.vertices[3 * vertex.vertex_index + k]);
    if (with_normal) {
      const int normal = vertex.normal_index;
      primitive.normals.push_back(normal < 0 ? static_cast<float>(k == 2)
                                             : data.normals[3 * normal + k]);
    }
  }
  if (with_uv) {
    const int uv = vertex.texcoord_index;
    primitive.uvs.push_back(uv < 0 ? 0 : data.texcoords[2 * uv]);
    primitive.uvs.push_back(uv < 0 ? 0 : 1 - data.texcoords[2 * uv + 1]);
  }
  if (data.colors.size() == data.vertices.size()) {
    for (int k = 0; k < 3; ++k) {
      const double srgb = data.colors[3 * vertex.vertex_index + k];
      primitive.colors.push_back(static_cast<float>(linear_from_srgb(srgb)));
    }
    primitive.colors.push_back(1);
  }
}

// The file's vertices come first, in its order: all of them in the first primitive, and those in
// use in the others. After them come the copies that seams in the normals or the texture call for.
void add_obj_primitive(const tinyobj::attrib_t& data, const std::vector<tinyobj::index_t>& corners,
                       MeshFile& file) {
  const bool whole_file = file.mesh.primitives.empty();
  std::vector<int> kept(whole_file ? data.vertices.size() / 3 : 0);
  std::iota(kept.begin(), kept.end(), 0);
  if (!whole_file) {
    for (const auto& corner : corners) kept.push_back(corner.vertex_index);
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  }
  const bool normals = std::ranges::all_of(corners, [](auto& c) { return c.normal_index >= 0; });
  const bool uvs = std::ranges::any_of(corners, [](auto& c) { return c.texcoord_index >= 0; });

  std::vector<tinyobj::index_t> vertices;
  vertices.reserve(kept.size());
  for (const int index : kept) vertices.push_back({index, -1, -1});
  std::vector<bool> used(kept.size());
  std::map<std::tuple<int, int, int>, std::size_t> copies;
  Primitive& primitive = file.mesh.primitives.emplace_back();
  for (tinyobj::index_t corner : corners) {
    if (!normals) corner.normal_index = -1;
    std::size_t slot = std::ranges::lower_bound(kept, corner.vertex_index) - kept.begin();
    if (!used[slot]) {
      used[slot] = true;
      vertices[slot] = corner;
    } else if (vertices[slot].normal_index != corner.normal_index ||
               vertices[slot].texcoord_index != corner.texcoord_index) {
      const auto [copy, fresh] = copies.try_emplace(
          {corner.vertex_index, corner.normal_index, corner.texcoord_index}, vertices.size());
      if (fresh) vertices.push_back(corner);
      slot = copy->second;
    }
    primitive.indices.push_back(static_cast<std::uint32_t>(slot));
  }
  std::vector<std::uint32_t>& origins = file.file_vertices.emplace_back();
  for (const auto& vertex : vertices) {
    append_obj_vertex(data, vertex, normals, uvs, primitive);
    origins.push_back(vertex.vertex_index);
  }
}

void add_shape_vertex(void* shape, float x, float y, float z, float /*w*/) {
  std::vector<float>& positions = static_cast<ExampleShape*>(shape)->positions;
  positions.insert(positions.end(), {x, y, z});
}

void add_shape_face(void* shape, tinyobj::index_t* corners, int count) {
  ExampleShape& example = *static_cast<ExampleShape*>(shape);
  // The file counts from 1, or back from the vertices read so far.
  const auto vertex_at = [&](int corner) {
    const int number = corners[corner % count].vertex_index;
    const std::ptrdiff_t vertex =
        number < 0 ? std::ssize(example.positions) / 3 + number : number - 1;
    if (vertex < 0) refuse("a face uses vertex {}", number);
    return static_cast<std::uint32_t>(vertex);
  };
  for (int i = 0; i < count; ++i) example.edges.emplace_back(vertex_at(i), vertex_at(i + 1));
}

}  // namespace

MeshFile read_obj(const std::string& name, std::string_view bytes, Sources& sources) {
  ObjText text = prepare_obj_text(text_of(bytes));
  ObjMaterials materials;
  for (const std::string& reference : text.libraries) {
    const std::string library = resolve_name(name, reference);
    const std::string* content = sources.want(library, "material library");
    try {
      if (content != nullptr) materials.read(library, *content);
    } catch (const Error& error) {
      sources.warn(fmt::format("material library '{}' is left out: {}", library, error.what()));
    }
  }

  tinyobj::attrib_t data;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> unused;
  std::string warning;
  std::string error;
  if (!tinyobj::LoadObj(&data, &shapes, &unused, &warning, &error, &text.stream, &materials,
                        /*triangulate=*/false, /*default_vcols_fallback=*/false)) {
    refuse("{}", trim(error));
  }
  if (text.has_free_forms) {
    sources.warn(fmt::format("file '{}': its free-form curves and surfaces are left out", name));
  }

  MeshFile file{.materials = materials.materials(),
                .up_axis = UpAxis::kY,
                .file_vertex_count = data.vertices.size() / 3};
  for (const auto& [material, corners] : obj_triangles(data, shapes, text.face_sizes)) {
    add_obj_primitive(data, corners, file);
    file.primitive_materials.push_back(material);
  }
  return file;
}

ExampleShape read_obj_shape(std::string_view bytes) {
  ObjText text = prepare_obj_text(text_of(bytes));
  // Callbacks see each face as it is written, before it is cut into triangles.
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = add_shape_vertex;
  callbacks.index_cb = add_shape_face;
  ExampleShape shape;
  tinyobj::LoadObjWithCallback(text.stream, callbacks, &shape);
  return shape;
}

}  // namespace rigcast::formats
