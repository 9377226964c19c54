#include "common/formats/reading/deformable.h"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <utility>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/formats/reading/unique_names.h"
#include "common/formats/table/format.h"
#include "common/kinematics/fk.h"
#include "common/mesh/deformable.h"
#include "common/mesh/drape.h"
#include "common/mesh/examples/gather.h"

namespace rigcast::formats {
namespace {

constexpr std::size_t kDefaultClipPoses = 8;
constexpr const char* kRestExample = "rest";

bool holds_example(const Format& format) { return format.read_example != nullptr; }

// FBX's vertices are split and renumbered as they are read.
bool takes_examples(const Format& format) {
  return holds_example(format) || (format.model_is_mesh && format.extension != ".fbx");
}

std::size_t pose_count(const ExampleSources::ClipPoses& clip) {
  if (!clip.times_s.empty()) return clip.times_s.size();
  return clip.count > 0 ? clip.count : kDefaultClipPoses;
}

std::vector<float> floats_of(const mesh_ik::Vertices& vertices) {
  const Eigen::Matrix3Xf narrow = vertices.cast<float>();
  return {narrow.data(), narrow.data() + narrow.size()};
}

// Poses of a model that are to be examples.
struct ExamplePoses {
  std::vector<std::string> names;
  std::vector<Pose> poses;

  void add(const std::string& family, std::vector<Pose> more) {
    for (std::size_t i = 0; i < more.size(); ++i) {
      names.push_back(fmt::format("{}_{}", family, i));
      poses.push_back(std::move(more[i]));
    }
  }
};

// Frame numbers given for seconds would otherwise all be the clip's last pose, without a word.
void warn_if_past_end(const SkeletonClip& clip, double time_s, Sources& sources) {
  constexpr double kRoundingS = 0.01;
  if (!clip.source->motion.data) return;
  const double end_s = time_span_s(*clip.source->motion.data).upper;
  if (time_s > end_s + kRoundingS) {
    sources.warn(
        fmt::format("clip '{}' ends at {:.3g} s, so the example at {:g} s is its last pose",
                    clip.name, end_s, time_s));
  }
}

std::vector<Pose> clip_poses(const Skeleton& skeleton, const ExampleSources::ClipPoses& wanted,
                             Sources& sources) {
  const SkeletonClip& clip = skeleton.clips[skeleton.clip_index.at(wanted.name)];
  if (wanted.times_s.empty()) {
    return mesh_ik::poses_through(skeleton, clip, static_cast<int>(pose_count(wanted)));
  }
  std::vector<Pose> poses;
  poses.reserve(wanted.times_s.size());
  for (const double time_s : wanted.times_s) {
    warn_if_past_end(clip, time_s, sources);
    poses.push_back(mesh_ik::pose_at(skeleton, clip, time_s));
  }
  return poses;
}

// Each morph target in turn at its full weight.
std::vector<Pose> morph_poses(const Skeleton& skeleton) {
  std::vector<int> places;
  for (const SkeletonJoint& joint : skeleton.joints) {
    const Slice weights = channel_slice(joint, Channel::kWeights);
    for (int i = 0; i < weights.width; ++i) places.push_back(joint.offset + weights.offset + i);
  }
  if (places.empty()) refuse("it has no morph targets to take as examples");
  mesh_ik::check_size(0, 0, places.size());
  std::vector<Pose> poses(places.size(), skeleton.rest_pose);
  for (std::size_t i = 0; i < places.size(); ++i) poses[i][places[i]] = 1;
  return poses;
}

// The visible primitives, with their positions and normals still to be set.
void add_unwelded_primitives(const Skeleton& skeleton, MeshFile& file) {
  std::vector<Eigen::Affine3d> world_from_node;
  forward_kinematics(skeleton, skeleton.rest_pose, world_from_node);
  std::uint32_t first = 0;
  for (const mesh_ik::PlacedPrimitive& placed : mesh_ik::visible_primitives(skeleton)) {
    const Primitive& given = *placed.primitive;
    Primitive& primitive = file.mesh.primitives.emplace_back(
        Primitive{given.positions, given.normals, given.uvs, given.colors, given.indices});
    primitive.more_uvs = given.more_uvs;
    primitive.file_vertices.resize(given.vertex_count());
    std::iota(primitive.file_vertices.begin(), primitive.file_vertices.end(), first);
    first += given.vertex_count();
    if (skeleton.nodes[placed.node].skin < 0 &&
        world_from_node[placed.node].linear().determinant() < 0) {
      std::ranges::reverse(primitive.indices);
    }
    const auto& materials = std::get<MeshShape>(placed.shape->geometry).materials;
    file.primitive_materials.push_back(skeleton.material_index.find(materials.at(placed.index)));
  }
}

MeshFile deformable_model(Rig rig, const ExampleSources& wanted, Sources& sources) {
  MeshFile file{.materials = rig.materials,
                .up_axis = rig.up_axis,
                .metres_per_unit = rig.metres_per_unit,
                .copyright = rig.copyright};
  const Skeleton skeleton = compile(std::move(rig));
  ExamplePoses chosen;
  for (const auto& clip : wanted.clips) chosen.add(clip.name, clip_poses(skeleton, clip, sources));
  if (wanted.morph_targets) chosen.add("morph", morph_poses(skeleton));
  const mesh_ik::Examples examples = mesh_ik::examples_from_poses(skeleton, chosen.poses);

  add_unwelded_primitives(skeleton, file);
  file.mesh = deform::Drape(file.mesh).over(examples.rest);
  file.mesh.examples.push_back({kRestExample, floats_of(examples.rest)});
  for (std::size_t i = 0; i < examples.shapes.size(); ++i) {
    file.mesh.examples.push_back({chosen.names[i], floats_of(examples.shapes[i])});
  }
  return file;
}

MeshFile deformable_mesh(MeshFile file, const ExampleSources& wanted) {
  if (!wanted.clips.empty() || wanted.morph_targets) {
    refuse("a mesh file has no clips or morph targets; give its examples as files");
  }
  std::vector<Primitive>& primitives = file.mesh.primitives;
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    primitives[i].file_vertices.assign(file.file_vertices[i].begin(), file.file_vertices[i].end());
  }
  const auto own = std::span(primitives.front().positions).first(3 * file.file_vertex_count);
  file.mesh.examples.push_back({kRestExample, {own.begin(), own.end()}});
  return file;
}

// It has no primitives while it waits for a buffer.
MeshFile read_rest_shape(const std::string& name, std::string_view bytes,
                         const ExampleSources& wanted, Sources& sources) {
  const Format& format = format_of_file(name);
  if (!takes_examples(format)) {
    refuse(
        "only a {} file takes examples, for the others lose the order of their "
        "vertices; 'rigcast export' writes any rig as a .glb",
        list_formats(takes_examples));
  }
  if (holds_example(format)) return deformable_mesh(read_mesh_file(name, bytes, sources), wanted);
  std::optional<ModelFile> model = format.read_model(name, bytes, sources);
  return model ? deformable_model(std::move(model->rig), wanted, sources) : MeshFile{};
}

// The file's vertices at one corner of a triangle and at the next, the lower first.
std::pair<std::uint32_t, std::uint32_t> edge_from_corner(const Primitive& primitive,
                                                         std::size_t corner) {
  const auto at = [&](std::size_t i) { return primitive.file_vertices[primitive.indices[i]]; };
  return std::minmax({at(corner), at(corner % 3 == 2 ? corner - 2 : corner + 1)});
}

// Exporters renumber vertices unless told not to, and the count does not show it. However polygons
// are cut into triangles, a vertex keeps the neighbours on their outlines, so one that has none of
// its neighbours in the rest shape is another vertex.
void require_same_order(const ExampleShape& example, const Mesh& mesh) {
  if (example.edges.empty()) return;
  const std::size_t count = mesh.file_vertex_count();
  std::vector<std::pair<std::uint32_t, std::uint32_t>> rest_edges;
  std::vector<bool> in_rest(count);
  for (const Primitive& primitive : mesh.primitives) {
    for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
      const auto [a, b] = rest_edges.emplace_back(edge_from_corner(primitive, i));
      in_rest[a] = in_rest[b] = true;
    }
  }
  std::ranges::sort(rest_edges);

  std::vector<bool> has_old_neighbour(count);
  for (const auto& [a, b] : example.edges) {
    const std::pair<std::uint32_t, std::uint32_t> edge = std::minmax({a, b});
    if (edge.second >= count) {
      refuse("a face uses vertex {}, but the file has {}", std::size_t{edge.second} + 1, count);
    }
    if (std::ranges::binary_search(rest_edges, edge)) {
      has_old_neighbour[a] = has_old_neighbour[b] = true;
    }
  }
  for (const auto& edge : example.edges) {
    if (in_rest[edge.first] && !has_old_neighbour[edge.first]) {
      refuse(
          "it has {0} vertices and the rest shape has {0}, but in another order: vertex {1} has "
          "other neighbours; export both with their vertex order kept",
          count, edge.first);
    }
  }
}

// Without faces, only the places of an example's vertices can hint at another order: neighbours in
// the rest shape lie far apart. A true example might stretch as much, so this is no refusal.
void warn_if_edges_stretch(const std::string& name, const MeshExample& example, const Mesh& mesh,
                           Sources& sources) {
  constexpr double kSuspectStretch = 10;
  constexpr double kSuspectShareOfSize = 0.25;
  const mesh_ik::Vertices rest = deform::vertices_of(mesh.examples.front());
  const mesh_ik::Vertices posed = deform::vertices_of(example);
  const double size = (posed.rowwise().maxCoeff() - posed.rowwise().minCoeff()).norm();
  for (const Primitive& primitive : mesh.primitives) {
    for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
      const auto [a, b] = edge_from_corner(primitive, i);
      const double length = (posed.col(a) - posed.col(b)).norm();
      if (length > kSuspectShareOfSize * size &&
          length > kSuspectStretch * (rest.col(a) - rest.col(b)).norm()) {
        sources.warn(fmt::format(
            "example '{}' may have its vertices in another order: {} and {} are neighbours in the "
            "rest shape, and far apart in it",
            name, a, b));
        return;
      }
    }
  }
}

MeshExample read_example_file(const std::string& name, std::string_view bytes, const Mesh& mesh,
                              Sources& sources) {
  const Format& format = format_of_file(name);
  if (!holds_example(format)) refuse("an example's name ends in {}", list_formats(holds_example));
  ExampleShape shape = format.read_example(bytes);
  if (shape.positions.size() / 3 != mesh.file_vertex_count()) {
    refuse(
        "it has {} vertices, but the rest shape has {}; examples must have the same vertices in "
        "the same order",
        shape.positions.size() / 3, mesh.file_vertex_count());
  }
  require_same_order(shape, mesh);
  MeshExample example{printable(std::filesystem::path(name).stem().string()),
                      std::move(shape.positions)};
  if (shape.edges.empty()) warn_if_edges_stretch(name, example, mesh, sources);
  return example;
}

}  // namespace

MeshFile read_deformable(const std::string& name, std::string_view bytes,
                         const ExampleSources& examples, Sources& sources) {
  std::size_t count = examples.files.size();
  for (const auto& clip : examples.clips) count += pose_count(clip);
  mesh_ik::check_size(0, 0, count);

  std::vector<const std::string*> contents;
  contents.reserve(examples.files.size());
  for (const std::string& file : examples.files)
    contents.push_back(sources.require(file, "example"));
  MeshFile file = read_rest_shape(name, bytes, examples, sources);
  Mesh& mesh = file.mesh;
  if (mesh.primitives.empty() || std::ranges::count(contents, nullptr) > 0) return {};

  mesh_ik::check_size(mesh.file_vertex_count(), deform::triangle_count(mesh),
                      mesh.examples.size() - 1 + contents.size());
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const std::string& example = examples.files[i];
    mesh.examples.insert(mesh.examples.begin() + 1 + static_cast<std::ptrdiff_t>(i),
                         in_context("example", example, [&] {
                           return read_example_file(example, *contents[i], mesh, sources);
                         }));
  }
  UniqueNames names;
  for (MeshExample& example : mesh.examples) example.name = names.take(example.name);
  validate(mesh);
  return file;
}

}  // namespace rigcast::formats
