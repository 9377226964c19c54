#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "tests/bench/ik/ik_bench.h"

int main(int argc, char** argv) {
  CLI::App app("Times IK through its public entry points, against KDL and a loop over Pinocchio.");
  rigcast::bench::IkSettings settings;
  rigcast::bench::Robot robot;
  std::string only;
  auto* urdf = app.add_option("--urdf", robot.file, "A model to use instead of the standard ones")
                   ->check(CLI::ExistingFile);
  app.add_option("--tip", robot.tips, "A link that gets a goal; default: the deepest")->needs(urdf);
  app.add_flag("--floating", robot.floating, "Put it on a floating base")->needs(urdf);
  app.add_option("--only", only, "Run one part")
      ->check(CLI::IsMember({"kdl", "arms", "bodies", "requests"}));
  app.add_option("--targets", settings.targets, "How many targets each robot gets")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--passes", settings.passes, "How often each is timed")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  if (*urdf) {
    robot.name = robot.file.stem();
    settings.robots = {robot};
  } else {
    settings.robots = rigcast::bench::standard_arms();
    for (const auto& body : rigcast::bench::standard_bodies()) settings.robots.push_back(body);
  }
  try {
    if (only.empty() || only == "kdl") compare_with_kdl(settings);
    if (only != "kdl" && only != "requests") {
      compare_with_pinocchio(settings, only != "bodies", only != "arms");
    }
    if (only.empty() || only == "requests") compare_requests(settings);
  } catch (const std::exception& error) {
    std::cerr << "bench-ik: " << error.what() << '\n';
    return 1;
  }
}
