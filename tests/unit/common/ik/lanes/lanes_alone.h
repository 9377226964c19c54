#pragma once

#include "common/ik/lanes/proposer.h"
#include "common/ik/mechanism/selection.h"

namespace rigcast::test {

// The lanes without the core, which would hide their faults by solving whatever they miss. The
// skeleton and the problem must outlive it.
struct LanesAlone {
  LanesAlone(const Skeleton& skeleton, const ik::Problem& problem, const Pose& pose) {
    selection.choose(skeleton, problem);
    objective.build(skeleton, problem, selection, pose);
    fits = ik::lanes::supports(problem.options) && proposer.prepare(objective);
  }

  // `pose` is the seed, and then the proposal.
  const ik::lanes::Job& propose(Pose& pose, const ik::Cancelled& cancelled = {}) {
    const ik::Problem& problem = objective.problem();
    iterations = 0;
    const ik::lanes::Job& job =
        proposer.propose(problem, problem.options.search, pose, {}, cancelled, iterations);
    job.write_answer(pose);
    return job;
  }

  ik::Selection selection;
  ik::Objective objective;
  ik::lanes::Proposer proposer;
  bool fits = false;
  int iterations = 0;
};

}  // namespace rigcast::test
