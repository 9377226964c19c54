#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/ik/answer.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/workload/workload.h"

// Each solver as a contender on a workload. They write into a Record, which must outlive them.
namespace rigcast::bench {

struct Record {
  explicit Record(const Workload& work)
      : answers(work.seeds), iterations(work.count), outcomes(work.count, ik::Outcome::kStalled) {}

  std::vector<double> answers;
  std::vector<int> iterations;
  std::vector<ik::Outcome> outcomes;  // Ours alone.
};

// How many times faster than the Pinocchio loop we aim to be.
struct ArmTargets {
  double cold = 3;
  double cold_fastest = 5;
  double batch = 5;
  double batch_fastest = 10;
};

// The loop seldom has to restart on the iiwa, which leaves less to gain.
inline ArmTargets arm_targets(const Robot& robot) {
  return robot.name == "iiwa" ? ArmTargets{2, 3.5, 4, 8} : ArmTargets();
}

Contender our_single_solves(Workload& work, Record& record);
Contender our_batch(Workload& work, Record& record);

// Empty if the peer is absent or cannot take this workload.
std::optional<Contender> pinocchio_solves(Workload& work, Record& record);
std::optional<Contender> kdl_solves(Workload& work, Record& record);

// The share solved. Throws if an answer that is said to reach does not.
double judge(Workload& work, Record& record);

// A percentage, marked if it is below the target.
std::string solved_cell(double share, double target = 0);

}  // namespace rigcast::bench
