#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "kinematics/skeleton.h"

namespace rigcast::style {
class Prior;
}  // namespace rigcast::style

// What is asked of the solver. Nodes and joints are indices into a Skeleton. Targets are in the
// coordinates of the goal's reference. Quaternions have unit length; axes any length but zero.
namespace rigcast::ik {

// docs/limits.md lists these for users.
inline constexpr int kMaxGoals = 64;
inline constexpr int kMaxIterations = 100'000;
inline constexpr int kMaxSolutions = 64;
inline constexpr int kMaxMovingDofs = 32'768;
inline constexpr int kMaxStyles = 2;
inline constexpr int kMaxStyledDofs = 1024;  // That move in a solve with a style.

// A *slack* is how far to either side of the target costs nothing. kUnbounded frees the axis.

// Position, orientation or both.
struct PoseGoal {
  std::optional<Eigen::Vector3d> position;
  std::optional<Eigen::Quaterniond> rotation;
  Eigen::Vector3d point_in_node = Eigen::Vector3d::Zero();
  Eigen::Vector3d position_slack = Eigen::Vector3d::Zero();      // Along the reference's axes.
  Eigen::Vector3d rotation_slack_rad = Eigen::Vector3d::Zero();  // About the target's own axes.
};

// The ray from `point_in_node` along `axis_in_node` passes through `target`.
struct AimGoal {
  Eigen::Vector3d target = Eigen::Vector3d::Zero();
  Eigen::Vector3d axis_in_node = Eigen::Vector3d::UnitZ();
  Eigen::Vector3d point_in_node = Eigen::Vector3d::Zero();
  double slack_rad = 0;
};

// `axis_in_node` points along `direction`; the spin about it is free.
struct AlignGoal {
  Eigen::Vector3d direction = Eigen::Vector3d::UnitZ();
  Eigen::Vector3d axis_in_node = Eigen::Vector3d::UnitZ();
  double slack_rad = 0;
};

// The node, an elbow or knee, bends away from the line between its limb's ends toward `target`.
struct PoleGoal {
  Eigen::Vector3d target = Eigen::Vector3d::Zero();
  int upper_node =
      -1;  // The shoulder. -1 takes the nearest ancestor that lies apart from the node.
  int lower_node = -1;  // The wrist. -1 takes the first descendant that lies apart from it.
  double slack_rad = 0;
};

// The centre of mass of the node's subtree, or of the whole rig if the node is -1.
struct CenterOfMassGoal {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  Eigen::Vector3d slack = Eigen::Vector3d::Zero();  // Along the reference's axes.
};

using GoalKind = std::variant<PoseGoal, AimGoal, AlignGoal, PoleGoal, CenterOfMassGoal>;

struct Goal {
  int node = -1;
  GoalKind kind;
  int reference = -1;  // The node in whose coordinates the target is given; -1 is the world.
  int stop_node = -1;  // The goal calls on no joint at or above this ancestor.
  double weight = 1;   // Of its squared error, against goals of the same priority.
  int priority = 0;    // A goal never worsens one with a smaller number.
};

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
  int max_solutions = 0;             // Any more fills Answer::solutions.
  bool trace = false;                // Fills Answer::trace.
};

struct Problem {
  std::vector<Goal> goals;
  Options options;
};

// Throws unless the problem makes sense for this skeleton. Every solve does this itself.
void validate(const Skeleton& skeleton, const Problem& problem);

// Batches and paths give targets as packed rows. Each goal takes, in turn: x y z for a position,
// target or direction, then x y z w for a rotation, whichever it has.
int target_width(const Goal& goal);
int target_width(const Problem& problem);

}  // namespace rigcast::ik
