// The server beside a bare gRPC server that sends the same messages. Takes about ten minutes.

#include <algorithm>
#include <array>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "tests/bench/service/bare_server.h"
#include "tests/bench/service/contest.h"

namespace rigcast::bench {
namespace {

struct Measurement {
  const char* name;
  void (*run)(double scale);
};

constexpr std::array kMeasurements = {
    Measurement{"fan-out", measure_fan_out}, Measurement{"rigs", measure_many_rigs},
    Measurement{"idle", measure_first_call}, Measurement{"stall", measure_stalled_watcher}};

int run_service_bench(std::vector<std::string> words) {
  if (words.size() == 3 && words[0] == "--bare") {
    run_bare_server(words[1], words[2]);
    return 0;
  }
  const double scale = std::erase(words, "--quick") > 0 ? 0.1 : 1;
  for (const std::string& word : words) {
    if (std::ranges::count(kMeasurements, word, &Measurement::name) == 0) {
      std::cerr << "usage: bench-service [--quick] [fan-out] [rigs] [idle] [stall]\n";
      return 2;
    }
  }
  for (const Measurement& measurement : kMeasurements) {
    if (words.empty() || std::ranges::count(words, measurement.name) > 0) measurement.run(scale);
  }
  return 0;
}

}  // namespace
}  // namespace rigcast::bench

int main(int argc, char** argv) {
  try {
    return rigcast::bench::run_service_bench({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
