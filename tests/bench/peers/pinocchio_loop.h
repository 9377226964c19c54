#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

// The strongest peer that we know of: a tuned Levenberg-Marquardt loop over Pinocchio. It is built
// with other compiler flags than the rest, so only plain numbers cross this interface.
namespace rigcast::bench {

using PlainTransform = std::array<double, 12>;  // The top three rows, column after column.

struct PeerModel {
  struct Joint {
    enum class Kind { kRevolute, kPrismatic, kFree };
    Kind kind = Kind::kRevolute;
    int parent = -1;
    PlainTransform parent_from_joint = {};
    std::array<double, 3> axis = {};
    double lower = 0;
    double upper = 0;
  };
  struct Frame {
    int joint = -1;
    PlainTransform joint_from_frame = {};
  };
  std::vector<Joint> joints;  // Depth first. Their numbers, in turn, make a configuration.
  std::vector<Frame> frames;
};

struct LoopSettings {
  double radians_per_metre = 3;  // In the error. At 1, the Panda takes a third more iterations.
  double damping = 0.05;         // Times |e|^2.
  // An iteration has stalled if it leaves more than this share of the attempt's best |e|^2.
  double stall_ratio = 0.9;
  int stalls_before_restart = 2;
  int max_iterations = 5000;
};

class PinocchioLoop {
 public:
  virtual ~PinocchioLoop() = default;

  // `targets` has x y z qx qy qz qw for each frame. `values` is the seed, then the answer. Returns
  // the iterations used. The same arguments give the same answer.
  virtual int solve(std::span<const double> targets, double tolerance,
                    std::span<double> values) = 0;

  // Places every frame, and returns the position of the last.
  virtual std::array<double, 3> place_frames(std::span<const double> values) = 0;
};

[[gnu::visibility("default")]] std::unique_ptr<PinocchioLoop> make_pinocchio_loop(
    const PeerModel& model, const LoopSettings& settings);

}  // namespace rigcast::bench
