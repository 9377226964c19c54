// The real viewer on llvmpipe, dragged by a real pointer: frame times, and the delay to the
// picture.

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "rigcast/v1/rig_service.pb.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/viewer/screen.h"
#include "tests/harness/server.h"

namespace rigcast::bench {
namespace {

using Clock = Screen::Clock;
using std::chrono::milliseconds;

constexpr double kRadiusPixels = 50;
// Shorter than the rest after which the viewer draws again at a better quality.
constexpr milliseconds kQuiet{200};

struct Subject {
  std::string name;
  std::filesystem::path file;
  std::string node;
};

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// The circle starts in the middle of the screen, where the selected node is.
void point_on_circle(Screen& screen, double angle_rad) {
  screen.move_pointer(kRadiusPixels * std::sin(angle_rad),
                      kRadiusPixels * (std::cos(angle_rad) - 1));
}

// The times between pictures while the pointer circles once a second, reporting at 125 Hz.
std::vector<double> circle(Screen& screen, milliseconds duration) {
  std::vector<double> frames_ms;
  const Clock::time_point start = Clock::now();
  for (Clock::time_point last = start; Clock::now() < start + duration;) {
    point_on_circle(screen, 2e-3 * M_PI * ms_since(start));
    if (!screen.wait_for_picture(milliseconds(8))) continue;
    if (last != start) frames_ms.push_back(ms_since(last));
    last = Clock::now();
  }
  return frames_ms;
}

// The time to each picture until they stop coming.
std::vector<double> pictures_until_quiet(Screen& screen, milliseconds quiet) {
  std::vector<double> times_ms;
  const Clock::time_point start = Clock::now();
  while (screen.wait_for_picture(quiet)) {
    times_ms.push_back(ms_since(start));
    if (Clock::now() > start + test::kPatience) throw std::runtime_error("the viewer never rests");
  }
  return times_ms;
}

std::uint64_t revision(const test::Server& server) {
  return server.connect().call<v1::ListRigsResponse>(v1::ListRigsRequest()).rigs(0).revision();
}

void measure(const Subject& subject, Table& table) {
  const test::Server server({subject.file});
  const std::uint64_t loaded = revision(server);
  Screen screen;
  test::ProcessOptions options = server.client_options();
  options.environment["DISPLAY"] = screen.display();
  options.environment["XDG_SESSION_TYPE"] = "x11";  // GLFW 3.4 would prefer a Wayland desktop.
  const test::Process viewer({test::program_path("rigcast-viewer"), "--select", subject.node},
                             options);
  if (!screen.wait_for_picture(test::kPatience)) throw std::runtime_error(viewer.err());
  pictures_until_quiet(screen, milliseconds(1500));

  point_on_circle(screen, 0);
  screen.set_button(true);
  circle(screen, milliseconds(1000));
  const std::vector<double> frames_ms = circle(screen, milliseconds(2000));
  pictures_until_quiet(screen, kQuiet);

  std::vector<double> first_ms;
  std::vector<double> last_ms;
  for (int step = 1; step <= 7; ++step) {
    point_on_circle(screen, 0.5 * step);
    const std::vector<double> times_ms = pictures_until_quiet(screen, kQuiet);
    if (times_ms.empty()) continue;
    first_ms.push_back(times_ms.front());
    last_ms.push_back(times_ms.back());
  }
  screen.set_button(false);
  if (frames_ms.empty() || first_ms.size() < 4) {
    throw std::runtime_error(subject.name + " is drawn too slowly to be measured");
  }
  if (!test::wait_until([&] { return revision(server) > loaded; }, milliseconds(3000))) {
    throw std::runtime_error("the drag did not pose " + subject.name);
  }

  const double fps = 1e3 * frames_ms.size() / std::reduce(frames_ms.begin(), frames_ms.end());
  table.add({subject.name, fmt::format("{} ({}20)", figure(fps), fps > 20 ? "" : "MISSES "),
             figure(quantile(frames_ms, 0.5)), figure(quantile(frames_ms, 0.95)),
             figure(quantile(first_ms, 0.5)), figure(quantile(last_ms, 0.5))});
}

void measure_all() {
  const std::filesystem::path data = test::data_dir();
  const std::vector<Subject> subjects{
      {"Panda", data / "urdf/example-robot-data/robots/panda_description/urdf/panda.urdf",
       "panda_hand"},
      {"CesiumMan", data / "gltf/CesiumMan.glb", "Skeleton_arm_joint_R__3_"},
      {"100 drones", test::source_dir() / "examples/drones.rig", "red/9/body"}};
  Table table({"Dragging", "Frames a second (target)", "Frame p50, ms", "Frame p95, ms",
               "Pointer to first picture, ms", "Pointer to solved pose, ms"});
  for (const Subject& subject : subjects) {
    if (std::filesystem::exists(subject.file)) measure(subject, table);
  }
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  try {
    rigcast::bench::measure_all();
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench-viewer: {}\n", error.what());
    return 1;
  }
}
