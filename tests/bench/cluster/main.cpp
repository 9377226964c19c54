// What several servers on one database cost the owner of a rig. Takes about two minutes.

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <string_view>

#include "tests/bench/cluster/cluster.h"

namespace rigcast::bench {
namespace {

struct Measurement {
  std::string_view name;
  void (*run)(const MeasuredCluster&);
};

constexpr std::array kMeasurements = {Measurement{"drag", measure_drag_steps},
                                      Measurement{"batches", measure_batches},
                                      Measurement{"watchers", measure_watchers}};

// Each watcher has a socket here and one in a server, which inherits the limit.
void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

int run_cluster_bench(const std::vector<std::string_view>& words) {
  for (const std::string_view word : words) {
    if (std::ranges::count(kMeasurements, word, &Measurement::name) == 0) {
      std::cerr << "usage: bench-cluster [drag] [batches] [watchers]\n";
      return 2;
    }
  }
  allow_many_sockets();
  const MeasuredCluster cluster(4);
  for (const Measurement& measurement : kMeasurements) {
    if (words.empty() || std::ranges::count(words, measurement.name) > 0) measurement.run(cluster);
  }
  return 0;
}

}  // namespace
}  // namespace rigcast::bench

int main(int argc, char** argv) {
  try {
    return rigcast::bench::run_cluster_bench({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
