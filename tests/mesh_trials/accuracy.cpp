#include "tests/mesh_trials/accuracy.h"

#include <algorithm>
#include <limits>

#include "common/formats/load_file.h"
#include "common/kinematics/fk.h"
#include "common/mesh/examples/gather.h"
#include "tests/support/paths.h"

namespace rigcast::mesh_ik {
namespace {

constexpr int kFoxFramesOfClip = 6;

Examples load_at_rest(const std::filesystem::path& file) {
  return examples_from_poses(compile(formats::load_file(file).rig), {});
}

int nearest_vertex(const Vertices& vertices, const Eigen::Vector3d& place) {
  int nearest = 0;
  (vertices.colwise() - place).colwise().squaredNorm().minCoeff(&nearest);
  return nearest;
}

}  // namespace

double worst_example_error(const Examples& examples, const std::vector<int>& handle_vertices) {
  const Solver solver(make_example_space(examples), handles_at(handle_vertices, examples.rest));
  double worst = 0;
  for (const Vertices& shape : examples.shapes) {
    const Deformation answer = solver.solve(handles_at(handle_vertices, shape));
    // In this order NaN wins.
    worst = std::max(farthest(answer.vertices, shape), worst);
  }
  return worst / size_of(examples.rest);
}

BarErrors bar_errors(double degrees) {
  const Tube tube{.rings = 41, .sides = 12};
  const Examples bar = tube.examples({bend_of(90)});
  const Vertices wanted = bent(bar.rest, bend_of(degrees));
  BarErrors errors{.solved = farthest(solve_for(bar, tube.ends(), wanted).vertices, wanted),
                   .linear = std::numeric_limits<double>::infinity()};
  for (int thousandths = 0; thousandths <= 4000; ++thousandths) {
    const Vertices blend = bar.rest + thousandths / 1000.0 * (bar.shapes[0] - bar.rest);
    errors.linear = std::min(errors.linear, farthest(blend, wanted));
  }
  return errors;
}

Examples tentacle_examples() {
  const std::filesystem::path folder = test::source_dir() / "examples/tentacle";
  Examples tentacle = load_at_rest(folder / "rest.obj");
  for (const char* name : {"curl.obj", "arch.obj", "left.obj", "right.obj", "wave.obj"}) {
    tentacle.shapes.push_back(load_at_rest(folder / name).rest);
  }
  return tentacle;
}

Fox load_fox() {
  const Skeleton skeleton = compile(formats::load_file(test::data_dir() / "gltf/Fox.glb").rig);
  std::vector<Pose> kept;
  std::vector<Pose> left_out;
  for (const char* name : {"Walk", "Run"}) {
    const SkeletonClip& clip = skeleton.clips.at(skeleton.clip_index.find(name));
    const std::vector<Pose> poses = poses_through(skeleton, clip, 2 * kFoxFramesOfClip);
    for (std::size_t i = 0; i < poses.size(); ++i)
      (i % 2 == 0 ? kept : left_out).push_back(poses[i]);
  }
  Fox fox{.examples = examples_from_poses(skeleton, kept),
          .left_out = examples_from_poses(skeleton, left_out).shapes};
  for (const char* name : {"b_Head_05", "b_Tail03_014", "b_LeftHand_011", "b_RightHand_08",
                           "b_LeftFoot02_018", "b_RightFoot02_022"}) {
    const Eigen::Affine3d world_from_bone =
        world_from_node(skeleton, skeleton.rest_pose, skeleton.node_index.at(name));
    fox.handles.push_back(nearest_vertex(fox.examples.rest, world_from_bone.translation()));
  }
  return fox;
}

Examples walking_man() {
  const Skeleton skeleton =
      compile(formats::load_file(test::data_dir() / "gltf/CesiumMan.glb").rig);
  return examples_from_poses(skeleton, poses_through(skeleton, skeleton.clips.at(0), 10));
}

FoxErrors fox_errors(const Fox& fox, bool with_examples) {
  Examples examples = fox.examples;
  if (!with_examples) examples.shapes.clear();
  const Solver solver(make_example_space(examples), handles_at(fox.handles, examples.rest));
  const double size = size_of(examples.rest);
  FoxErrors errors;
  for (const Vertices& frame : fox.left_out) {
    const Vertices solved = solver.solve(handles_at(fox.handles, frame)).vertices;
    errors.frame_means.push_back((solved - frame).colwise().norm().mean() / size);
    errors.mean += errors.frame_means.back() / static_cast<double>(fox.left_out.size());
    errors.worst = std::max(errors.worst, farthest(solved, frame) / size);
  }
  return errors;
}

}  // namespace rigcast::mesh_ik
