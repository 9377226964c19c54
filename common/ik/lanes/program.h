#pragma once

#include <array>
#include <cstdint>
#include <vector>

// A mechanism and its goals as plain numbers in single precision, for the kernel to run. Its
// *space* is the world, moved to the first joint and scaled so that a unit of length counts as a
// radian.
namespace rigcast::ik::lanes {

using Triple = std::array<float, 3>;
using Basis = std::array<Triple, 3>;  // The columns of a rotation.

// One number of a pose that the solve moves. The lanes hold it in units of a step.
//
// A rotation is the four numbers of its quaternion. A least-squares step leaves out the direction
// that only lengthens the quaternion, so they need no other treatment than any free number.
struct Number {
  int pose_offset = 0;
  double unit = 1;
  double per_unit = 1;
  double lower = 0;  // These three are in the pose's units.
  double upper = 0;
  double max_move = 0;
  float period = 0;  // Of a whole turn, if that moves nothing; else 0.
  // Restarts begin within the limits, and no further than this from the middle of a window.
  float half_window = 0;
  int rotation_part = -1;  // From 0 for x to 3 for w.
  bool carries_body = false;
  bool preferred = false;       // The posture has a value for it.
  bool is_idle = false;         // It only spins points that lie on its axis.
  std::uint64_t effectors = 0;  // A bit for each that it moves.
};

// parent_from_link = translate(origin) * basis * motion, where the motion is about or along z by
// scale * number + shift, or else the rotation scale * numbers.
struct Link {
  enum class Kind { kTurn, kSlide, kBall };

  Kind kind = Kind::kTurn;
  int parent = -1;
  int number = 0;
  int axis = 0;  // Its first in Lanes::axes, which has one for each of its numbers.
  float scale = 1;
  float shift = 0;
  Triple origin = {};
  Basis basis = {};
  // Any rotation is turns about z, x and z, of which the joints on either side can mostly absorb
  // the outer two. The basis is then a turn about x, which costs less than half as much to apply.
  bool only_tilts = false;
  bool extends_run = false;    // It is such a hinge, and only it reads its parent.
  bool is_read_later = false;  // By an effector, or by a child that does not follow at once.
};

// Six rows of error at one link: three of a position, then three of an angle. Either may be absent,
// and they may come from two goals.
struct Effector {
  enum class Angle { kNone, kRotation, kAlign, kAim };

  int link = 0;
  bool has_position = false;
  Angle angle = Angle::kNone;
  Triple point = {};      // In the link, as are the next two.
  Triple ray_start = {};  // Of an aim.
  Basis basis = {};       // Its z is the axis that is aligned or aimed.

  bool has_position_slack = false;
  bool has_rotation_slack = false;
  Basis slack_axes = {};  // In the space.
  Triple position_slack = {};
  Triple angle_slack_rad = {};  // An axis has only the first.

  float position_weight = 1;  // Of the error, not squared.
  float angle_weight = 1;

  // Its runs of Program::terms and Program::columns. The columns that it shares come last.
  int first_term = 0;
  int end_term = 0;
  int first_column = 0;
  int first_shared = 0;
  int end_column = 0;
};

// What one axis of motion gives to one column. A column has several where joints mimic each other.
struct Term {
  int axis = 0;
  int column = 0;  // Among the effector's.
  float gain = 1;
  bool slides = false;
  bool adds = false;
};

// How one number moves one effector.
struct Column {
  int number = 0;
  int shared = -1;  // The number's place in Program::shared.
};

struct Program {
  std::vector<Number> numbers;
  std::vector<Link> links;  // Parents first.
  std::vector<Effector> effectors;
  std::vector<Term> terms;
  std::vector<Column> columns;
  std::vector<int> shared;  // The numbers that move several effectors.
  int axes = 0;
  bool has_caps = false;
  bool is_weighted = false;  // Otherwise the effectors' weights are not read.
};

// The step's cost grows with the cube of this.
inline constexpr int kMaxShared = 32;

}  // namespace rigcast::ik::lanes
