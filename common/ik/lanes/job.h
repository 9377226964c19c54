#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "common/ik/core/search/search_policy.h"
#include "common/ik/lanes/compiler.h"
#include "common/ik/lanes/start_table.h"
#include "common/ik/problem.h"

namespace rigcast::ik::lanes {

class Job;

// What the jobs of one call share.
struct JobContext {
  Compiler compiler;
  Kernel kernel;
  Lanes lanes;
  StartTable start_table;
  bool is_arm = false;  // The start table suits it.
  bool serves_posture = false;
  bool has_tight_caps = false;
  Effort effort;
  Search search = Search::kNearest;
  // If set, a pose that reaches is an answer only if this agrees. It may call write_candidate().
  std::function<bool(const Job&)> admits;
};

// Makes in the lanes the attempts that a SearchPolicy asks for on one set of targets. It
// fills whatever lanes it is offered: all of them for a single request, one in a batch.
class Job {
 public:
  enum class Verdict {
    kDeclined,  // The seed or a target is of no use in single precision.
    kMissed,    // The answer is the closest miss.
    kReached,   // To single precision.
    kPosed,     // It also serves the posture.
  };

  // The context must outlive the job, and `seed` is a whole pose.
  void begin(JobContext& context, const Problem& problem, std::span<const double> seed,
             LaneRange range);

  // Begins an attempt in the lane. False if there is none to make until others have ended.
  bool fill(int lane);
  // Takes the result of the attempt that ended in the lane.
  void collect(int lane, bool reached);

  [[nodiscard]] bool finished() const { return phase_ == Phase::kFinished; }
  [[nodiscard]] bool is_running(int lane) const { return (running_ >> lane & 1U) != 0; }
  [[nodiscard]] Verdict verdict() const { return verdict_; }
  [[nodiscard]] bool reached() const {
    return verdict_ == Verdict::kReached || verdict_ == Verdict::kPosed;
  }
  [[nodiscard]] bool reached_by_restart() const { return reached() && policy_.has_jumped(); }

  // Puts the answer in a lane. Any start but 0 draws anew the numbers that move only these
  // effectors.
  void place_start(int start, int lane, std::uint64_t effectors);
  // Begins the search again, from these values in place of the seed's.
  void resume_from(std::span<const float> values);

  // Each writes the moving joints into a whole pose.
  void write_seed(std::span<double> pose) const;
  void write_answer(std::span<double> pose) const { write(answer_, pose); }
  void write_candidate(std::span<double> pose) const { write(candidate_, pose); }

 private:
  enum class Phase { kSearch, kPosture, kFinished };
  struct Bounds {
    double lower = 0;
    double upper = 0;
  };

  void reset();
  bool read_seed(const Problem& problem, std::span<const double> seed, LaneRange range);
  void place(std::span<const float> values, int lane);
  void place_nudge(int lane);
  void place_restart(int restart, int lane);
  void redraw(int restart, std::span<const float> kept, std::uint64_t failing, int lane);
  bool offer(Start start, int lane);
  [[nodiscard]] bool may_be_saddle(int lane) const;
  void note_miss(int lane);
  void collect_posture(int lane, bool reached);
  void end_search();
  void write(std::span<const float> values, std::span<double> pose) const;

  JobContext* context_ = nullptr;
  Phase phase_ = Phase::kFinished;
  Verdict verdict_ = Verdict::kDeclined;
  unsigned running_ = 0;  // A bit for each lane with an attempt.
  int local_lane_ = -1;   // That of the attempt which is no restart, while it runs.
  SearchPolicy policy_;
  TipPose target_ = {};
  StartTable::Shortlist shortlist_ = {};

  std::vector<double> given_seed_;
  std::vector<Bounds> bounds_;  // In the pose's units. The rest are in the lanes'.
  std::vector<float> seed_;
  std::vector<float> candidate_;
  std::vector<float> answer_;
  std::vector<float> miss_;    // The closest, from which restarts keep the limbs that are right.
  std::uint64_t failing_ = 0;  // A bit for each effector that it fails.
};

}  // namespace rigcast::ik::lanes
