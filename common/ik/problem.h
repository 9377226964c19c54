#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/ik/goals/goal.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::collision {
class Scene;
}  // namespace rigcast::collision

namespace rigcast::style {
class Prior;
}  // namespace rigcast::style

// What is asked of the solver. Nodes and joints are indices into a Skeleton.
namespace rigcast::ik {

struct Anatomy;

// docs/limits.md lists these for users.
inline constexpr int kMaxGoals = 64;
inline constexpr int kMaxIterations = 100'000;
inline constexpr int kMaxSolutions = 64;
inline constexpr int kMaxMovingDofs = 32'768;
inline constexpr int kMaxStyles = 2;
inline constexpr int kMaxStyledDofs = 1024;  // That move in a natural or a styled solve.

enum class Search {
  kNearest,  // The local answer if it reaches, else the nearest to the seed that restarts find.
  kLocal,    // Descends from the seed and never jumps.
  kFastest,  // The first answer that any attempt finds.
};

enum class Method { kDampedLeastSquares, kJacobianTranspose, kPseudoInverse };

struct JointSetting {
  int joint = 0;
  bool locked = false;
  double stiffness = 1;                // The cost of its squared motion, against other joints'.
  std::optional<double> max_turn_rad;  // These take the place of the Options' own.
  std::optional<double> max_slide;
};

// Served after every goal, with what freedom is left.
struct Posture {
  std::vector<int> joints;  // Those that have a preference. Empty is no posture.
  Pose pose;                // A whole pose, of which only those joints are read.
};

// Of the poses that serve the goals equally, the solver takes the likeliest under its styles.
struct StyleUse {
  std::shared_ptr<const style::Prior> prior;  // Made for the skeleton that is solved.
  double weight = 1;                          // Its share of a blend. Only ratios count; may be 0.
  // Where to start, as an Answer gave it; the pose then starts from the seed. If it is empty, both
  // start from the training pose that best fits the goals.
  std::vector<double> latent;
  bool holds_latent = false;  // Keeps `latent` as given, so that only the pose is solved for.
};

struct Options {
  Search search = Search::kNearest;
  Method method = Method::kDampedLeastSquares;
  double position_tolerance = 0;  // 0 is 1e-5 of the rig's size.
  double rotation_tolerance_rad = 1e-5;
  int max_iterations = 0;  // For each priority level. 0 chooses by `search` and `method`.
  // Whether motion roots move. Unset: floating_base does, and a root that has a goal of its own.
  std::optional<bool> root_motion;
  std::vector<JointSetting> joints;
  Posture posture;
  std::vector<StyleUse> styles;      // None, one, or a blend.
  double max_turn_rad = kUnbounded;  // Of any joint, from the seed.
  double max_slide = kUnbounded;     // The same for each coordinate that is a distance.
  // No joint moves further from the seed than its speed limit allows in this time.
  std::optional<double> time_step_s;
  // "Reached" then also means free. It must have been made for the skeleton that is solved.
  std::shared_ptr<const collision::Scene> collisions;
  // The next two need this, made for the skeleton that is solved.
  std::shared_ptr<const Anatomy> anatomy;
  // Joints keep to the anatomy's ranges, and take its likeliest pose. Beside a style, it is the
  // style that says what is likely, and the body stands on the floor.
  bool natural = false;
  // Soles that the solve moves stay at or above this height, and their legs may bend for it.
  std::optional<double> floor_height;
  bool closes_every_loop = false;  // Not only those with a joint that the goals move.
  int max_solutions = 0;           // Any more fills Answer::solutions.
  bool explains_misses = true;  // If not, an unmet goal is kStalled, which saves many iterations.
  bool trace = false;           // Fills Answer::trace.
};

struct Problem {
  std::vector<Goal> goals;
  Options options;
};

// Throws unless the problem makes sense for this skeleton. Every solve does this itself.
void validate(const Skeleton& skeleton, const Problem& problem);

// A joint's setting with its caps filled in: the tightest that `options` put on it, speed limits
// included. Problems that are merged into one keep their own caps by way of this.
JointSetting setting_with_caps(const Skeleton& skeleton, const Options& options, int joint);

// Those of `joints` that have some motion with no speed limit, which a time step cannot hold back.
std::vector<int> joints_without_speed_limit(const Skeleton& skeleton, std::span<const int> joints);

// Batches and paths give targets as packed rows. Each goal takes, in turn: x y z for a position,
// target or direction, then x y z w for a rotation, whichever it has.
int target_width(Goal goal);
int target_width(const Problem& problem);
// The row that holds the targets which the problem has now.
std::vector<double> pack_targets(Problem problem);

}  // namespace rigcast::ik
