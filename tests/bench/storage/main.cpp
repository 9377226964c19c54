// What one rig's work costs the others, and what rigs cost on disk and at start-up.

#include "tests/bench/storage/topics.h"
#include "tests/support/paths.h"

int main() {
  const std::string humanoid =
      rigcast::test::read_file(rigcast::test::source_dir() / "examples" / "humanoid.rig");
  rigcast::bench::measure_isolation(humanoid);
  rigcast::bench::measure_keying(humanoid);
  rigcast::bench::measure_start_up();
}
