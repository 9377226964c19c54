#include "posing/marks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

namespace rigcast::viewer {
namespace {

using Color = Sketch::Color;
using Places = std::vector<Eigen::Vector2d>;

constexpr std::array<Color, 3> kAxisColors{{{226, 62, 70}, {70, 170, 60}, {50, 116, 232}}};
constexpr Color kJointColor{20, 150, 190};
constexpr Color kLitColor{255, 208, 40};
constexpr Color kWhite{255, 255, 255};
constexpr Color kInk{40, 46, 58};
constexpr Color kPinColor{150, 70, 210};
constexpr Color kPoleColor{0, 150, 140};
constexpr Color kMeshHandleColor{240, 110, 20};
constexpr Color kMissColor{200, 48, 48};

Color faded(Color color, std::uint8_t alpha) {
  color.alpha = alpha;
  return color;
}

// With 4 sides, a diamond. The first corner is repeated.
Places polygon(const Eigen::Vector2d& center, double radius_pt, int sides = 24) {
  Places places;
  for (int i = 0; i <= sides; ++i) {
    const double angle_rad = 2 * std::numbers::pi * (i % sides) / sides;
    places.emplace_back(center +
                        radius_pt * Eigen::Vector2d(std::cos(angle_rad), std::sin(angle_rad)));
  }
  return places;
}

void add_badge(const Places& outline, Color color, Sketch& sketch) {
  sketch.paths.push_back({outline, color});
  sketch.paths.push_back({outline, kWhite, 1.8});
}

void add_dashes(const Lens& lens, const Eigen::Vector3d& from, const Eigen::Vector3d& to,
                Color color, Sketch& sketch) {
  constexpr double kPeriodPt = 11;
  constexpr double kMostDashes = 300;
  const auto a = lens.project(from);
  const auto b = lens.project(to);
  if (!a || !b) return;
  const int dashes = static_cast<int>(std::min((*b - *a).norm() / kPeriodPt + 0.5, kMostDashes));
  for (int i = 0; i < dashes; ++i) {
    const Eigen::Vector2d period = (*b - *a) / dashes;
    sketch.paths.push_back({{*a + i * period, *a + (i + 0.62) * period}, color, 2.2});
  }
}

// The sector that the joint may sweep, and a needle where it stands.
void mark_ring_limits(const Handle& ring, const Lens& lens, Color color, bool filled,
                      Sketch& sketch) {
  const double from_rad = std::max(ring.travel.lower, -2 * std::numbers::pi);
  const double to_rad = std::min(ring.travel.upper, from_rad + 2 * std::numbers::pi);
  const Places arc = ring_arc(ring, lens, from_rad, to_rad);
  const Places needle = ring_arc(ring, lens, 0, 0);
  const auto center = lens.project(ring.origin);
  if (arc.empty() || needle.empty() || !center) return;
  sketch.paths.push_back({arc, color, 4});
  if (!filled) return;
  Places sector{*center};
  sector.insert(sector.end(), arc.begin(), arc.end());
  sketch.paths.push_back({std::move(sector), faded(color, 60)});
  sketch.paths.push_back({{arc.front(), *center, arc.back()}, color, 1.5});
  sketch.paths.push_back({{*center, needle[0]}, kInk, 2});
  add_badge(polygon(needle[0], 5), kInk, sketch);
}

// Three whole rings would be a tangle. One that faces the eye has no far side.
Places near_side(const Handle& ring, const Lens& lens) {
  const Eigen::Vector3d eye = lens.towards_eye();
  const double middle_rad = std::atan2(eye.dot(ring.axis.cross(ring.needle)), eye.dot(ring.needle));
  const double half_rad = std::numbers::pi * (std::abs(eye.dot(ring.axis)) > 0.9 ? 1 : 0.55);
  return ring_arc(ring, lens, middle_rad - half_rad, middle_rad + half_rad);
}

void mark_arrow(const Handle& arrow, const Places& places, const Lens& lens, Color color,
                Sketch& sketch) {
  const Eigen::Vector2d along = (places[1] - places[0]).normalized();
  const Eigen::Vector2d across(-along.y(), along.x());
  const Eigen::Vector2d neck = places[1] - 13 * along;
  sketch.paths.push_back({{places[0], neck}, faded(kWhite, 170), 5});
  sketch.paths.push_back({{places[0], neck}, color, 3});
  const Places head{places[1], neck + 6 * across, neck - 6 * across, places[1]};
  sketch.paths.push_back({head, color});
  sketch.paths.push_back({head, color, 1});
  for (const double limit : {arrow.travel.lower, arrow.travel.upper}) {
    if (!std::isfinite(limit)) continue;
    const Eigen::Vector3d stop = arrow.origin + limit * arrow.axis;
    add_dashes(lens, arrow.origin, stop, kInk, sketch);
    if (const auto place = lens.project(stop)) {
      sketch.paths.push_back({{*place + 7 * across, *place - 7 * across}, kInk, 2.2});
    }
  }
}

void mark_padlock(const Eigen::Vector2d& center, Sketch& sketch) {
  const auto at = [&](double x, double y) -> Eigen::Vector2d {
    return center + Eigen::Vector2d(x, y);
  };
  add_badge(polygon(center, 10), kInk, sketch);
  sketch.paths.push_back({{at(-4.5, -1), at(4.5, -1), at(4.5, 5), at(-4.5, 5)}, kWhite});
  sketch.paths.push_back(
      {{at(-2.7, -1), at(-2.7, -4), at(-1, -5.6), at(1, -5.6), at(2.7, -4), at(2.7, -1)},
       kWhite,
       1.4});
}

}  // namespace

Sketch::Color user_color(std::string_view user) {
  // All dark enough to carry white text.
  static constexpr std::array<Color, 8> kColors{{{214, 51, 132},
                                                 {25, 113, 194},
                                                 {43, 138, 62},
                                                 {112, 72, 232},
                                                 {128, 78, 46},
                                                 {176, 104, 0},
                                                 {156, 54, 181},
                                                 {92, 128, 13}}};
  // Not std::hash, which differs between builds.
  unsigned sum = 0;
  for (const unsigned char byte : user) sum = (31 * sum + byte) % 1009;
  return kColors[sum % kColors.size()];
}

void mark_grip(const Grip& grip, const Lens& lens, bool lit, Sketch& sketch) {
  const Handle& handle = grip.handle;
  const Places places = trace(handle, lens);
  if (places.empty()) return;
  const Color own = grip.color_axis < 0 ? kJointColor : kAxisColors[grip.color_axis];
  const Color color = lit ? kLitColor : own;
  if (handle.shape == Handle::Shape::kDot) {
    const Places rim = polygon(places[0], kDotRadiusPt - 1);
    sketch.paths.push_back({rim, faded(lit ? kLitColor : kWhite, 110)});
    sketch.paths.push_back({rim, faded(kInk, 150), 3.6});
    sketch.paths.push_back({rim, lit ? kLitColor : kWhite, 2});
  } else if (handle.shape == Handle::Shape::kArrow) {
    mark_arrow(handle, places, lens, color, sketch);
  } else if (std::isfinite(handle.travel.lower) || std::isfinite(handle.travel.upper)) {
    sketch.paths.push_back({places, faded(color, 120), 1.2});
    mark_ring_limits(handle, lens, color, lit || grip.color_axis < 0, sketch);
  } else if (lit || grip.color_axis < 0) {
    sketch.paths.push_back({places, color, 3.5});
  } else {
    sketch.paths.push_back({places, faded(color, 70), 1.2});
    sketch.paths.push_back({near_side(handle, lens), color, 2.6});
  }
}

void mark_constraints(const Puppet& puppet, const Lens& lens, const std::string& lit_pin,
                      Sketch& sketch) {
  const Skeleton& skeleton = *puppet.scene.skeleton;
  for (const std::string& name : puppet.locked_joints) {
    const int joint = skeleton.joint_index.find(name);
    if (joint < 0) continue;
    const int node = skeleton.joints[joint].node;
    const auto place = lens.project(puppet.scene.world_from_node[node].translation());
    if (place) mark_padlock(*place + Eigen::Vector2d(-17, -17), sketch);
  }
  for (const v1::Pin& pin : puppet.pins.pins()) {
    const auto ends = goal_ends(puppet.scene, pin.goal());
    if (!ends) continue;
    const Eigen::Vector3d target = ends->target.value_or(ends->point);
    const auto place = lens.project(target);
    if (!place) continue;
    const bool pole = pin.goal().has_pole();
    const Color color = pole ? kPoleColor : kPinColor;
    const bool lit = pin.name() == lit_pin;
    add_dashes(lens, ends->point, target, color, sketch);
    add_badge(polygon(*place, pole ? 9 : 7, pole ? 4 : 24), lit ? kLitColor : color, sketch);
    if (lit) sketch.labels.push_back({*place, pin.name(), color});
  }
}

void mark_goal(const PosedScene& scene, const Lens& lens, const v1::Goal& goal,
               const std::string& reason, Sketch& sketch) {
  const auto ends = goal_ends(scene, goal);
  if (!ends) return;
  const Eigen::Vector3d target = ends->target.value_or(ends->point);
  const auto place = lens.project(target);
  if (!place) return;
  if (!reason.empty()) {
    add_dashes(lens, ends->point, target, kMissColor, sketch);
    sketch.labels.push_back({*place, reason, kMissColor});
  }
  add_badge(polygon(*place, 5), reason.empty() ? kLitColor : kMissColor, sketch);
}

void mark_caption(const Eigen::Vector2d& place, const std::string& text, bool trouble,
                  Sketch& sketch) {
  sketch.labels.push_back({place, text, trouble ? kMissColor : faded(kInk, 215)});
}

void mark_mesh_handle(const Grip& grip, const Lens& lens, bool lit, Sketch& sketch) {
  const auto place = lens.project(grip.handle.origin);
  if (!place) return;
  const auto at = [&](double x, double y) -> Eigen::Vector2d {
    return *place + 6.5 * Eigen::Vector2d(x, y);
  };
  // A square starts in mid-side, where its stroke needs no corner.
  const Places outline =
      grip.mesh->group ? Places{at(0, -1), at(1, -1), at(1, 1), at(-1, 1), at(-1, -1), at(0, -1)}
                       : polygon(*place, 7);
  sketch.paths.push_back({outline, faded(kInk, 130), 3.8});
  if (grip.mesh->new_vertex) {
    sketch.paths.push_back({outline, kLitColor, 2});
  } else {
    add_badge(outline, lit ? kLitColor : kMeshHandleColor, sketch);
  }
}

void mark_user(const Lens& lens, const Eigen::Vector3d& point, const std::string& user,
               Sketch& sketch) {
  const auto place = lens.project(point);
  if (!place) return;
  const Color color = user_color(user);
  sketch.paths.push_back({polygon(*place, 13), color, 2.5});
  add_badge(polygon(*place, 6), color, sketch);
  sketch.labels.push_back({*place, user.empty() ? "someone" : user, color});
}

void mark_drag(const Puppet& puppet, const Lens& lens, const v1::DragList::Drag& drag,
               Sketch& sketch) {
  const PosedScene& scene = puppet.scene;
  // One mark a drag: its other goals only keep things in place.
  std::optional<GoalEnds> ends;
  if (!drag.pins().empty()) {
    for (const v1::Pin& pin : puppet.pins.pins()) {
      if (pin.name() == drag.pins(0)) ends = goal_ends(scene, pin.goal());
    }
  } else if (!drag.goals().empty()) {
    ends = goal_ends(scene, drag.goals(0));
  } else if (!drag.joints().empty()) {
    const int joint = scene.skeleton->joint_index.find(drag.joints(0));
    if (joint < 0) return;
    const int node = scene.skeleton->joints[joint].node;
    ends = GoalEnds{node, scene.world_from_node[node].translation(), std::nullopt};
  }
  if (!ends) return;
  const Eigen::Vector3d target = ends->target.value_or(ends->point);
  add_dashes(lens, ends->point, target, user_color(drag.user()), sketch);
  mark_user(lens, target, drag.user(), sketch);
}

}  // namespace rigcast::viewer
