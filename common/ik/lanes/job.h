#pragma once

#include <span>
#include <vector>

#include "common/ik/lanes/chain.h"
#include "common/ik/lanes/kernel.h"
#include "common/ik/lanes/request.h"
#include "common/ik/lanes/start_table.h"

namespace rigcast::arm {

// The search for one target: which attempts to make, and which of their results to keep. It fills
// whatever lanes it is offered: all of them for a single request, one in a batch.
class Job {
 public:
  // Sizes the memory for the chain. Both arguments must outlive the job.
  void prepare(const Chain& chain, const StartTable& start_table);

  // `values` holds the seed, and the answer once finished(). Both arguments must last until then.
  void begin(const Options& options, std::span<double> values);

  // Begins an attempt in the lane. False if there is none to make until others have ended.
  bool fill(int lane, Lanes& lanes);
  // Takes the result of the attempt that ended in the lane.
  void collect(int lane, bool reached, Lanes& lanes);

  [[nodiscard]] bool finished() const { return *phase_ == Phase::kFinished; }
  // Its `iterations` are the sum over attempts.
  [[nodiscard]] const Result& result() const { return result_; }

 private:
  enum class Phase {
    kDescend,  // Monotone, from the seed.
    kNudge,    // Monotone, from beside where that stopped, in case it was a saddle.
    kRestart,  // Non-monotone, from scattered poses.
    kPolish,   // Monotone, from the best of those, when none of them reached.
    kFinished,
  };

  static const Phase* phases_of(Search search);

  [[nodiscard]] bool wants_restart() const;
  [[nodiscard]] double nearest_turn(int variable, double value) const;
  [[nodiscard]] bool is_admitted(std::span<const double> values) const {
    return !options_->admits || options_->admits(values);
  }
  void place_restart(int lane, Lanes& lanes);
  void place_monotone(int lane, Lanes& lanes) const;
  void collect_restart(int lane, bool reached, const Lanes& lanes);
  void collect_monotone(int lane, bool reached, const Lanes& lanes);

  const Chain* chain_ = nullptr;
  const StartTable* start_table_ = nullptr;
  const Options* options_ = nullptr;
  const Phase* phase_ = nullptr;
  Result result_;
  int running_ = 0;                       // Attempts now in lanes.
  int next_restart_ = 0;                  // Restart 0 is from the seed itself.
  StartTable::Shortlist shortlist_ = {};  // The starts of the restarts that follow it.

  std::vector<double> seed_;
  std::span<double> answer_;
  double answer_cost_ = 0;         // While it does not reach.
  double answer_distance_ = 0;     // Squared, from the seed, once a restart has reached.
  std::vector<double> candidate_;  // The answer that is on offer.
  std::vector<double> best_miss_;  // Among the restarts.
  double best_miss_cost_ = 0;
};

}  // namespace rigcast::arm
