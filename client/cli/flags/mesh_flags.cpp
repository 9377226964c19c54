#include "client/cli/flags/mesh_flags.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "client/cli/flags/input.h"
#include "common/base/error.h"
#include "common/model/name_index.h"

namespace rigcast::cli {
namespace {

constexpr std::size_t kRunsShown = 4;

// "CLIP", "CLIP=COUNT", or with `timed`, "CLIP=SECONDS,...".
v1::MeshExamples::ClipPoses parse_clip_poses(const Argument& flag, bool timed) {
  v1::MeshExamples::ClipPoses poses;
  if (!timed && flag.value.find('=') == std::string::npos) {
    poses.set_name(flag.value);
    return poses;
  }
  const Assignment given = parse_assignment(flag.value, flag.name);
  poses.set_name(given.name);
  if (timed) {
    for (const double time_s : parse_numbers(given.value, flag.name)) poses.add_times(time_s);
  } else {
    poses.set_count(parse_small_count(given.value, flag.name));
  }
  if (poses.count() == 0 && poses.times().empty()) refuse("{} needs at least one pose", flag.name);
  return poses;
}

// Numbers and ranges, such as "0-15,40".
void parse_handle_vertices(std::string_view text, std::uint32_t count, v1::MeshHandle& handle) {
  for (bool more = true; more;) {
    const std::size_t comma = text.find(',');
    const std::string_view run = text.substr(0, comma);
    more = comma != std::string_view::npos;
    text.remove_prefix(more ? comma + 1 : text.size());

    const std::size_t dash = run.find('-', 1);
    const std::uint64_t first = parse_count(run.substr(0, dash), "a vertex");
    const std::uint64_t last =
        dash == std::string_view::npos ? first : parse_count(run.substr(dash + 1), "a vertex");
    if (last < first) refuse("the range {} runs backwards", run);
    if (last >= count) refuse("no vertex {}; the mesh has {}, counted from 0", last, count);
    if (handle.vertices().size() + last - first >= count) refuse("it repeats vertices");
    for (std::uint64_t vertex = first; vertex <= last; ++vertex) handle.add_vertices(vertex);
  }
}

bool looks_like_vertices(std::string_view text) {
  return text.find_first_not_of("0123456789,-+. ") == std::string_view::npos;
}

v1::MeshHandle parse_mesh_handle(const std::string& text, std::uint32_t vertex_count) {
  const Assignment given = parse_assignment(text, "--handle");
  return in_context("--handle", text, [&] {
    v1::MeshHandle handle;
    const std::size_t colon = given.name.rfind(':');
    if (colon == std::string::npos && !looks_like_vertices(given.name)) {
      handle.set_name(given.name);
    } else {
      if (colon != std::string::npos) handle.set_name(given.name.substr(0, colon));
      parse_handle_vertices(std::string_view(given.name).substr(colon + 1), vertex_count, handle);
    }
    const std::vector<double> numbers = parse_numbers(given.value, "its place");
    if (numbers.size() != 3 && numbers.size() != 7) {
      refuse("give X,Y,Z, or X,Y,Z,QX,QY,QZ,QW for a rigid group, not {} numbers", numbers.size());
    }
    *handle.mutable_position() = to_vector(std::span(numbers).first(3));
    if (numbers.size() == 7) *handle.mutable_rotation() = to_quaternion(std::span(numbers).last(4));
    return handle;
  });
}

// Examples that are not named get none, and the rest shape, unless it is named, what is left.
std::vector<double> parse_mesh_weights(const std::vector<std::string>& texts,
                                       const v1::MeshInfo& mesh) {
  NameIndex examples("example");
  for (int i = 0; i < mesh.examples_size(); ++i) examples.add(mesh.examples(i), i);
  std::vector<double> weights(mesh.examples_size());
  std::vector<bool> named(weights.size());
  for (const std::string& text : texts) {
    const Assignment given = parse_assignment(text, "--weight");
    const int index = examples.at(given.name);
    if (named[index]) refuse("the weight of '{}' is given twice", given.name);
    named[index] = true;
    weights[index] = parse_number(given.value, "--weight");
  }
  if (!named[0]) weights[0] = 1 - std::accumulate(weights.begin(), weights.end(), 0.0);
  return weights;
}

}  // namespace

Parameters example_parameters() {
  return {{"--example FILE...", "Make the mesh deformable, with this OBJ as one of its examples"},
          {"--example-clip CLIP[=COUNT]...", "Take examples evenly from a glTF's clip. Default: 8"},
          {"--example-at CLIP=TIMES...",
           "Take them from a glTF's clip at these seconds, such as 0,0.25"},
          {"--example-morphs", "Take a glTF's morph targets as examples"},
          {"--deformable", "Make it deformable even without examples"}};
}

std::optional<v1::MeshExamples> read_examples(const Invocation& invocation) {
  v1::MeshExamples examples;
  bool after_example = false;
  for (const Argument& flag : invocation.arguments()) {
    if (flag.name == "ARG" && !after_example) {
      if (flag.value.find(":=") != std::string::npos) continue;  // It is for xacro.
      refuse("'{}' is one file too many; give the model first, then any --example FILE...",
             flag.value);
    }
    after_example = flag.name == "--example" || flag.name == "ARG";
    if (after_example) {
      // A relative name would start at the main file's folder, not at the working one.
      examples.add_files(std::filesystem::absolute(flag.value).string());
    } else if (flag.name == "--example-clip" || flag.name == "--example-at") {
      *examples.add_clips() = parse_clip_poses(flag, flag.name == "--example-at");
    }
  }
  examples.set_morph_targets(invocation.has("--example-morphs"));
  if (examples.ByteSizeLong() == 0 && !invocation.has("--deformable")) return std::nullopt;
  return examples;
}

Parameters mesh_problem_parameters() {
  return {{"--handle VERTEX=X,Y,Z...",
           "Hold a vertex, counted from 0, or the mean of a group such as tip:0-15,40. Four more "
           "numbers, a quaternion, hold a group rigid. A name alone moves that handle of the "
           "mesh, and implies --keep"},
          {"--weight EXAMPLE=WEIGHT...", "Blend examples; the rest shape takes what is left of 1"},
          {"--keep", "Also hold the handles that the mesh has now"},
          {"--release NAME...", "Keep those but this one"},
          {"--local", "Search only near the mesh's present shape"}};
}

v1::MeshProblem read_mesh_problem(const Invocation& invocation, const v1::MeshInfo& mesh) {
  v1::MeshProblem problem;
  problem.set_node(mesh.node());
  for (const std::string& text : invocation.texts("--handle")) {
    *problem.add_handles() = parse_mesh_handle(text, mesh.vertex_count());
  }
  if (invocation.has("--weight")) {
    const std::vector<double> weights = parse_mesh_weights(invocation.texts("--weight"), mesh);
    problem.mutable_weights()->Assign(weights.begin(), weights.end());
  }
  for (const std::string& name : invocation.texts("--release")) problem.add_release(name);
  const auto is_name_alone = [](const v1::MeshHandle& handle) { return handle.vertices().empty(); };
  problem.set_keep_handles(invocation.has("--keep") || invocation.has("--release") ||
                           std::ranges::any_of(problem.handles(), is_name_alone));
  problem.set_local(invocation.has("--local"));
  return problem;
}

std::string show_vertices(const v1::MeshHandle& handle) {
  const auto& vertices = handle.vertices();
  std::vector<std::string> runs;
  for (int first = 0, last = 0; first < vertices.size(); first = ++last) {
    if (runs.size() == kRunsShown) {
      return fmt::format("{} and {} more", fmt::join(runs, ","), vertices.size() - first);
    }
    while (last + 1 < vertices.size() && vertices[last + 1] == vertices[last] + 1) ++last;
    runs.push_back(last == first ? fmt::to_string(vertices[first])
                                 : fmt::format("{}-{}", vertices[first], vertices[last]));
  }
  return fmt::to_string(fmt::join(runs, ","));
}

}  // namespace rigcast::cli
