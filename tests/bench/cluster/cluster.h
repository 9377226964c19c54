#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "tests/bench/traffic/measured.h"
#include "tests/harness/postgres.h"
#include "tests/harness/server.h"

namespace rigcast::bench {

// Servers on a PostgreSQL of their own. The first owns the example humanoid and the example arm.
class MeasuredCluster {
 public:
  explicit MeasuredCluster(int others);

  [[nodiscard]] const Measured& owner() const { return servers_.front(); }
  [[nodiscard]] const Measured& other(std::size_t index) const { return servers_.at(index + 1); }

  // A starved owner loses its lease, and the figures would then be of the wrong server.
  void require_same_owner() const;

 private:
  void start_server(std::vector<std::string> arguments);

  test::Postgres database_;
  std::deque<test::Server> processes_;
  std::vector<Measured> servers_;
};

// Each prints a table.
void measure_watchers(const MeasuredCluster& cluster);
void measure_drag_steps(const MeasuredCluster& cluster);
void measure_batches(const MeasuredCluster& cluster);

}  // namespace rigcast::bench
