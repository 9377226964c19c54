#include "common/planning/shortening.h"

#include <algorithm>
#include <array>

namespace rigcast::planning {
namespace {

// A change is tried only if it saves this share of the whole way.
constexpr double kWorthwhileShare = 0.01;

double length_of(const Space& space, const std::vector<State>& way) {
  double length = 0;
  for (std::size_t next = 1; next < way.size(); ++next)
    length += space.distance(way[next - 1], way[next]);
  return length;
}

bool is_open(Space& space, const State& from, const State& to) {
  return space.seems_free(from, to) && space.is_way_free(from, to);
}

// Replaces a corner by two, on the legs to either side, as far from it as can be.
bool cut_corner(Space& space, std::vector<State>& way, std::ptrdiff_t corner, double least_saving) {
  State before;
  State after;
  for (const auto& [back, on] :
       {std::array{0.8, 0.8}, {0.8, 0.4}, {0.4, 0.8}, {0.4, 0.4}, {0.2, 0.2}}) {
    space.blend(way[corner], way[corner - 1], back, before);
    space.blend(way[corner], way[corner + 1], on, after);
    const double saving = space.distance(before, way[corner]) + space.distance(way[corner], after) -
                          space.distance(before, after);
    if (saving < least_saving || !is_open(space, before, after)) continue;
    way[corner] = after;
    way.insert(way.begin() + corner, before);
    return true;
  }
  return false;
}

// A drawn corner sends every joint on a detour, though few need one. This brings the corner toward
// the straight line between its neighbours.
void straighten_corner(Space& space, std::vector<State>& way, std::ptrdiff_t corner,
                       double least_saving) {
  const State& before = way[corner - 1];
  const State& after = way[corner + 1];
  const auto length_by = [&](const State& by) {
    return space.distance(before, by) + space.distance(by, after);
  };
  State on_line;
  space.blend(before, after, space.distance(before, way[corner]) / length_by(way[corner]), on_line);
  State moved;
  for (const double share : {0.7, 0.35}) {
    space.blend(way[corner], on_line, share, moved);
    if (!(length_by(way[corner]) - length_by(moved) > least_saving)) return;
    if (space.is_free(moved) && space.seems_free(before, moved) && is_open(space, moved, after) &&
        space.is_way_free(before, moved)) {
      way[corner] = moved;
      return;
    }
  }
}

}  // namespace

void shorten(Space& space, std::vector<State>& way) {
  // Part of a curved leg is another curve, which would need a proof of its own.
  if (space.is_curved()) return;
  const double least_saving = kWorthwhileShare * length_of(space, way);
  for (std::ptrdiff_t corner = 1; corner + 1 < std::ssize(way); ++corner) {
    straighten_corner(space, way, corner, least_saving);
    if (cut_corner(space, way, corner, least_saving)) ++corner;
  }
}

}  // namespace rigcast::planning
