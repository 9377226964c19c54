#pragma once

#include <vector>

#include "common/ik/answer.h"
#include "common/ik/core/descent.h"

namespace rigcast::ik {

// Finds out why goals are unmet, by trying a few steps with each suspect taken away.
class Diagnosis {
 public:
  // Trials are sure, and cost some twenty iterations. A step of a drag makes do with predictions.
  enum class Evidence { kTrials, kPredictions };

  // Sets the outcome of the level's unmet goals and adds to the blocking joints. `values` are the
  // best found, where the objective is evaluated and where it is left.
  void explain(Objective& objective, Descent& descent, const Level& level, const Values& values,
               Stop stop, Evidence evidence, Answer& answer);

 private:
  double trial_gain(Descent& descent, const Stage& stage, const Values& values, double error);
  void find_blocked_columns(Objective& objective, Descent& descent, const Level& level,
                            const Values& values);
  bool name_blocking_joints(const Objective& objective, int block, Answer& answer) const;

  Evidence evidence_ = Evidence::kTrials;
  Values trial_;
  std::vector<bool> blocked_;  // For each column.
};

}  // namespace rigcast::ik
