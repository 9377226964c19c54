// Mesh-based IK: how near it comes to known shapes, and how long it takes on large meshes.

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <numbers>
#include <numeric>
#include <random>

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

// Each bends and twists the tube about one axis and then about another, so none is a blend of
// others.
Examples writhing_tube(const mesh_ik::Tube& tube) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto any_turn = [&] {
    Eigen::Vector3d turn_rad;
    for (double& entry : turn_rad) entry = uniform(random);
    return turn_rad;
  };
  Examples examples = tube.examples({});
  for (int i = 0; i < kExamples; ++i) {
    const Vertices once = mesh_ik::bent(examples.rest, any_turn());
    examples.shapes.push_back(mesh_ik::bent(once, 1.5 * any_turn()));
  }
  return examples;
}

// Once round a loop, leaving from the rest shape and coming back to it.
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

std::vector<std::string> speed_cells(const mesh_ik::Tube& tube, int target_steps_per_s) {
  const Examples examples = writhing_tube(tube);
  std::vector<int> held = tube.ring(0);
  held.push_back(tube.rings * tube.sides - 1);
  std::vector<Handle> handles = mesh_ik::handles_at(held, examples.rest);

  std::shared_ptr<const mesh_ik::ExampleSpace> space;
  std::optional<mesh_ik::Solver> solver;
  const double prepare_ms = milliseconds([&] { space = make_example_space(examples); });
  const double factor_ms = milliseconds([&] { solver.emplace(space, handles); });

  mesh_ik::Deformation last = solver->solve(handles);
  std::vector<double> steps_ms;
  double iterations = 0;
  for (int step = 1; step <= kDragSteps; ++step) {
    handles.back().position = examples.rest.col(held.back()) + drag_offset(step);
    steps_ms.push_back(
        milliseconds([&] { last = solver->solve(handles, {.start = last.weights}); }));
    iterations += last.iterations;
  }
  handles.back().position += drag_offset(kDragSteps / 3);
  const double cold_ms = milliseconds([&] { last = solver->solve(handles); });
  const double rebuild_ms = milliseconds([&] { last = solver->blend(handles, last.weights); });

  const double step_ms = std::accumulate(steps_ms.begin(), steps_ms.end(), 0.0) / kDragSteps;
  std::string rate = figure(1e3 / step_ms);
  if (target_steps_per_s > 0) {
    rate += fmt::format(" ({}{})", target_steps_per_s,
                        1e3 / step_ms >= target_steps_per_s ? "" : ", MISSES");
  }
  return {std::to_string(examples.rest.cols()),
          figure(prepare_ms),
          figure(factor_ms),
          figure(step_ms),
          figure(quantile(steps_ms, 0.99)),
          rate,
          figure(iterations / kDragSteps),
          figure(cold_ms),
          figure(rebuild_ms),
          figure(static_cast<double>(byte_size(*space) + solver->byte_size()) / 1e6)};
}

void report_speed() {
  Table table({"Vertices", "Prepare ms", "Factor ms", "Step ms", "p99 ms", "Steps a second",
               "Iterations", "Cold solve ms", "Rebuild ms", "Kept MB"});
  table.add(speed_cells({.rings = 125, .sides = 40}, 30));
  table.add(speed_cells({.rings = 400, .sides = 125}, 0));
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  rigcast::bench::report_accuracy();
  rigcast::bench::report_speed();
}
