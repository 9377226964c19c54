// Mesh-based IK: how near it comes to known shapes, and how long it takes on large meshes.

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <numbers>
#include <numeric>

#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/mesh_trials/accuracy.h"
#include "tests/support/paths.h"

namespace rigcast::bench {
namespace {

using mesh_ik::Examples;
using mesh_ik::Handle;
using mesh_ik::Vertices;

constexpr int kExamples = 10;
constexpr int kDragSteps = 120;

std::string percent(double share) {
  return share < 1e-5 ? "under 0.001%" : figure(100 * share) + "%";
}

std::string within(double share, double target) {
  return fmt::format("{} ({:g}%{})", percent(share), 100 * target,
                     share <= target ? "" : ", MISSES");
}

void report_accuracy() {
  Table table({"Trial", "Error", "Compared with", "Its error"});
  const double tentacle = worst_example_error(mesh_ik::tentacle_examples(), {0, 1});
  table.add({"Tentacle's examples from 2 handles, worst", within(tentacle, 0.005), "", ""});
  for (const int degrees : {45, 180}) {
    const mesh_ik::BarErrors bar = mesh_ik::bar_errors(degrees);
    table.add({fmt::format("Bar bent by {} degrees, worst", degrees), within(bar.solved, 0.02),
               "Best linear blend", percent(bar.linear)});
  }
  if (std::filesystem::exists(test::data_dir())) {
    const mesh_ik::Fox fox = mesh_ik::load_fox();
    table.add({"Fox's examples from 6 handles, worst",
               within(worst_example_error(fox.examples, fox.handles), 0.005), "", ""});
    const mesh_ik::FoxErrors with = fox_errors(fox, true);
    const mesh_ik::FoxErrors without = fox_errors(fox, false);
    table.add({"Fox's other frames, mean", percent(with.mean), "Rest shape alone",
               percent(without.mean)});
    table.add({"Fox's other frames, worst", percent(with.worst), "Rest shape alone",
               percent(without.worst)});
  }
  table.print();
}

// The last of the held vertices is dragged.
struct Drag {
  std::string mesh;
  Examples examples;
  Vertices start;
  std::vector<int> held;
  double scale = 1;  // Of the loop.
};

Drag tube_drag(const mesh_ik::Tube& tube) {
  Drag drag{.mesh = "Tube", .examples = writhing_tube(tube, kExamples), .held = tube.ring(0)};
  drag.start = drag.examples.rest;
  drag.held.push_back(tube.rings * tube.sides - 1);
  return drag;
}

// Each handle is the vertex farthest from the middle and from those before it.
Drag man_drag() {
  constexpr int kHandles = 5;
  Drag drag{.mesh = "Man", .examples = subdivided(subdivided(mesh_ik::walking_man()))};
  const Vertices& rest = drag.examples.rest;
  drag.start = drag.examples.shapes[2];
  drag.scale = 0.3 * mesh_ik::size_of(rest);
  const Eigen::Vector3d middle = rest.rowwise().mean();
  Eigen::RowVectorXd distances = (rest.colwise() - middle).colwise().norm();
  drag.held.resize(kHandles);
  for (int& vertex : drag.held) {
    distances.maxCoeff(&vertex);
    distances = distances.cwiseMin((rest.colwise() - rest.col(vertex)).colwise().norm());
  }
  return drag;
}

// Once round a loop, leaving from the start and coming back to it.
Eigen::Vector3d drag_offset(int step) {
  const double angle_rad = 2 * std::numbers::pi * step / kDragSteps;
  return {0.15 * (std::cos(angle_rad) - 1), 0.4 * std::sin(angle_rad),
          0.25 * (1 - std::cos(angle_rad))};
}

template <class Work>
double milliseconds(Work work) {
  const double start_us = thread_cpu_us();
  work();
  return (thread_cpu_us() - start_us) / 1e3;
}

struct SpeedTargets {
  double steps_per_s = 0;  // 0 for none.
  double first_solve_s = 0;
};

std::string against(double value, double target, bool is_met) {
  if (target == 0) return figure(value);
  return fmt::format("{} ({:g}{})", figure(value), target, is_met ? "" : ", MISSES");
}

void add_speeds(const Drag& drag, const SpeedTargets& targets, Table& steps, Table& starts) {
  const Examples& examples = drag.examples;
  std::vector<Handle> handles = mesh_ik::handles_at(drag.held, drag.start);

  std::shared_ptr<const mesh_ik::ExampleSpace> space;
  std::optional<mesh_ik::Solver> solver;
  const double prepare_ms = milliseconds([&] { space = make_example_space(examples); });
  const double factor_ms = milliseconds([&] { solver.emplace(space, handles); });

  mesh_ik::Deformation last = solver->solve(handles);
  std::vector<double> steps_ms;
  double iterations = 0;
  for (int step = 1; step <= kDragSteps; ++step) {
    handles.back().position = drag.start.col(drag.held.back()) + drag.scale * drag_offset(step);
    steps_ms.push_back(
        milliseconds([&] { last = solver->solve(handles, {.start = last.weights}); }));
    iterations += last.iterations;
  }
  handles.back().position += drag.scale * drag_offset(kDragSteps / 3);
  const double cold_ms = milliseconds([&] { last = solver->solve(handles); });
  const double rebuild_ms = milliseconds([&] { last = solver->blend(handles, last.weights); });

  const double step_ms = std::accumulate(steps_ms.begin(), steps_ms.end(), 0.0) / kDragSteps;
  const double rate = 1e3 / step_ms;
  const double first_s = (prepare_ms + factor_ms + cold_ms) / 1e3;
  const std::string vertices = std::to_string(examples.rest.cols());
  steps.add({drag.mesh, vertices, figure(step_ms), figure(quantile(steps_ms, 0.99)),
             against(rate, targets.steps_per_s, rate >= targets.steps_per_s),
             figure(iterations / kDragSteps), figure(rebuild_ms)});
  starts.add({drag.mesh, vertices, figure(prepare_ms), figure(factor_ms), figure(cold_ms),
              against(first_s, targets.first_solve_s, first_s < targets.first_solve_s),
              figure(static_cast<double>(byte_size(*space) + solver->byte_size()) / 1e6)});
}

void report_speed() {
  Table steps(
      {"Mesh", "Vertices", "Step ms", "p99 ms", "Steps a second", "Iterations", "Rebuild ms"});
  Table starts(
      {"Mesh", "Vertices", "Prepare ms", "Factor ms", "Cold solve ms", "First solve s", "Kept MB"});
  add_speeds(tube_drag({.rings = 125, .sides = 40}), {.steps_per_s = 30}, steps, starts);
  Drag large = tube_drag({.rings = 400, .sides = 125});
  add_speeds(large, {.steps_per_s = 30}, steps, starts);
  add_speeds(tube_drag({.rings = 800, .sides = 250}), {.first_solve_s = 3}, steps, starts);
  if (std::filesystem::exists(test::data_dir())) add_speeds(man_drag(), {}, steps, starts);
  {
    const simd::ScopedInstructionSet portable(simd::instruction_sets().back());
    large.mesh = "Tube, without SIMD";
    add_speeds(large, {}, steps, starts);
  }
  steps.print();
  starts.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  rigcast::bench::report_accuracy();
  rigcast::bench::report_speed();
}
