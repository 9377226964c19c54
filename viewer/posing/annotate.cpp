#include "viewer/posing/annotate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>
#include "viewer/posing/body_grips.h"

namespace rigcast::viewer {
namespace {

using Color = Annotations::Color;
using Places = std::vector<Eigen::Vector2d>;

constexpr std::array<Color, 3> kAxisColors{{{226, 62, 70}, {70, 170, 60}, {50, 116, 232}}};
constexpr Color kJointColor{20, 150, 190};
constexpr Color kLitColor{255, 208, 40};
constexpr Color kWhite{255, 255, 255};
constexpr Color kInk{40, 46, 58};
constexpr Color kPinColor{150, 70, 210};
constexpr Color kPoleColor{0, 150, 140};
constexpr Color kMeshHandleColor{240, 110, 20};
constexpr Color kTrailColor{20, 140, 110};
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

void add_badge(const Places& outline, Color color, Annotations& annotations) {
  annotations.paths.push_back({outline, color});
  annotations.paths.push_back({outline, kWhite, 1.8});
}

void add_dashes(const ViewportCamera& camera, const Eigen::Vector3d& from,
                const Eigen::Vector3d& to, Color color, Annotations& annotations) {
  constexpr double kPeriodPt = 11;
  constexpr double kMostDashes = 300;
  const auto a = camera.project(from);
  const auto b = camera.project(to);
  if (!a || !b) return;
  const int dashes = static_cast<int>(std::min((*b - *a).norm() / kPeriodPt + 0.5, kMostDashes));
  for (int i = 0; i < dashes; ++i) {
    const Eigen::Vector2d period = (*b - *a) / dashes;
    annotations.paths.push_back({{*a + i * period, *a + (i + 0.62) * period}, color, 2.2});
  }
}

// The sector that the joint may sweep, and a line at its current angle.
void add_ring_limits(const Handle& ring, const ViewportCamera& camera, Color color, bool filled,
                     Annotations& annotations) {
  const double from_rad = std::max(ring.travel.lower, -2 * std::numbers::pi);
  const double to_rad = std::min(ring.travel.upper, from_rad + 2 * std::numbers::pi);
  const Places arc = ring_arc(ring, camera, from_rad, to_rad);
  const Places current = ring_arc(ring, camera, 0, 0);
  const auto center = camera.project(ring.origin);
  if (arc.empty() || current.empty() || !center) return;
  annotations.paths.push_back({arc, color, 4});
  if (!filled) return;
  Places sector{*center};
  sector.insert(sector.end(), arc.begin(), arc.end());
  annotations.paths.push_back({std::move(sector), faded(color, 60)});
  annotations.paths.push_back({{arc.front(), *center, arc.back()}, color, 1.5});
  annotations.paths.push_back({{*center, current[0]}, kInk, 2});
  add_badge(polygon(current[0], 5), kInk, annotations);
}

// Three whole rings would be a tangle. One that faces the eye has no far side.
Places near_side(const Handle& ring, const ViewportCamera& camera) {
  const Eigen::Vector3d eye = camera.towards_eye();
  const double middle_rad =
      std::atan2(eye.dot(ring.axis.cross(ring.zero_direction)), eye.dot(ring.zero_direction));
  const double half_rad = std::numbers::pi * (std::abs(eye.dot(ring.axis)) > 0.9 ? 1 : 0.55);
  return ring_arc(ring, camera, middle_rad - half_rad, middle_rad + half_rad);
}

void add_gizmo_arrow(const Handle& arrow, const Places& places, const ViewportCamera& camera,
                     Color color, Annotations& annotations) {
  const Eigen::Vector2d along = (places[1] - places[0]).normalized();
  const Eigen::Vector2d across(-along.y(), along.x());
  const Eigen::Vector2d neck = places[1] - 13 * along;
  annotations.paths.push_back({{places[0], neck}, faded(kWhite, 170), 5});
  annotations.paths.push_back({{places[0], neck}, color, 3});
  const Places head{places[1], neck + 6 * across, neck - 6 * across, places[1]};
  annotations.paths.push_back({head, color});
  annotations.paths.push_back({head, color, 1});
  for (const double limit : {arrow.travel.lower, arrow.travel.upper}) {
    if (!std::isfinite(limit)) continue;
    const Eigen::Vector3d stop = arrow.origin + limit * arrow.axis;
    add_dashes(camera, arrow.origin, stop, kInk, annotations);
    if (const auto place = camera.project(stop)) {
      annotations.paths.push_back({{*place + 7 * across, *place - 7 * across}, kInk, 2.2});
    }
  }
}

void add_padlock(const Eigen::Vector2d& center, Annotations& annotations) {
  const auto at = [&](double x, double y) -> Eigen::Vector2d {
    return center + Eigen::Vector2d(x, y);
  };
  add_badge(polygon(center, 10), kInk, annotations);
  annotations.paths.push_back({{at(-4.5, -1), at(4.5, -1), at(4.5, 5), at(-4.5, 5)}, kWhite});
  annotations.paths.push_back(
      {{at(-2.7, -1), at(-2.7, -4), at(-1, -5.6), at(1, -5.6), at(2.7, -4), at(2.7, -1)},
       kWhite,
       1.4});
}

}  // namespace

Annotations::Color user_color(std::string_view user) {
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

void annotate_gizmo_part(const Draggable& draggable, const ViewportCamera& camera, bool lit,
                         Annotations& annotations) {
  const Handle& handle = draggable.handle;
  const Places places = screen_path(handle, camera);
  if (places.empty()) return;
  const Color own = draggable.color_axis < 0 ? kJointColor : kAxisColors[draggable.color_axis];
  const Color color = lit ? kLitColor : own;
  if (handle.shape == Handle::Shape::kDot) {
    const Places rim = polygon(places[0], kDotRadiusPt - 1);
    annotations.paths.push_back({rim, faded(lit ? kLitColor : kWhite, 110)});
    annotations.paths.push_back({rim, faded(kInk, 150), 3.6});
    annotations.paths.push_back({rim, lit ? kLitColor : kWhite, 2});
  } else if (handle.shape == Handle::Shape::kArrow) {
    add_gizmo_arrow(handle, places, camera, color, annotations);
  } else if (std::isfinite(handle.travel.lower) || std::isfinite(handle.travel.upper)) {
    annotations.paths.push_back({places, faded(color, 120), 1.2});
    add_ring_limits(handle, camera, color, lit || draggable.color_axis < 0, annotations);
  } else if (lit || draggable.color_axis < 0) {
    annotations.paths.push_back({places, color, 3.5});
  } else {
    annotations.paths.push_back({places, faded(color, 70), 1.2});
    annotations.paths.push_back({near_side(handle, camera), color, 2.6});
  }
}

void annotate_grips(const PosingContext& context, const ViewportCamera& camera, int selected_node,
                    int hovered_node, Annotations& annotations) {
  for (const Draggable& grip : grip_draggables(context)) {
    const auto place = camera.project(grip.handle.origin);
    if (!place || grip.node == selected_node) continue;
    add_badge(polygon(*place, 5), grip.node == hovered_node ? kLitColor : faded(kJointColor, 200),
              annotations);
  }
}

void annotate_constraints(const PosingContext& context, const ViewportCamera& camera,
                          const std::string& lit_pin, Annotations& annotations) {
  const Skeleton& skeleton = *context.scene.skeleton;
  for (const std::string& name : context.locked_joints) {
    const int joint = skeleton.joint_index.find(name);
    if (joint < 0) continue;
    const int node = skeleton.joints[joint].node;
    const auto place = camera.project(context.scene.world_from_node[node].translation());
    if (place) add_padlock(*place + Eigen::Vector2d(-17, -17), annotations);
  }
  for (const v1::Pin& pin : context.pins.pins()) {
    const auto ends = goal_ends(context.scene, pin.goal());
    if (!ends) continue;
    const Eigen::Vector3d target = ends->target.value_or(ends->point);
    const auto place = camera.project(target);
    if (!place) continue;
    const bool pole = pin.goal().has_pole();
    const Color color = pole ? kPoleColor : kPinColor;
    const bool lit = pin.name() == lit_pin;
    add_dashes(camera, ends->point, target, color, annotations);
    add_badge(polygon(*place, pole ? 9 : 7, pole ? 4 : 24), lit ? kLitColor : color, annotations);
    if (lit) annotations.labels.push_back({*place, pin.name(), color});
  }
}

void annotate_trail(std::span<const Eigen::Vector3d> path, std::span<const Eigen::Vector3d> keys,
                    const ViewportCamera& camera, Annotations& annotations) {
  Places run;
  const auto end_run = [&] {
    if (run.size() > 1) annotations.paths.push_back({run, kTrailColor, 2});
    run.clear();
  };
  for (const Eigen::Vector3d& point : path) {
    const auto place = camera.project(point);
    if (!place) end_run();
    if (place && (run.empty() || (*place - run.back()).norm() > 1)) run.push_back(*place);
  }
  end_run();
  for (const Eigen::Vector3d& point : keys) {
    if (const auto place = camera.project(point))
      add_badge(polygon(*place, 4.5, 4), kTrailColor, annotations);
  }
}

void annotate_labels(const PosedScene& scene, const ViewportCamera& camera,
                     Annotations& annotations) {
  const auto add = [&](const Eigen::Vector3d& point, const std::string& text, Color color) {
    const auto place = camera.project(point);
    // A label keeps inside the picture, where it would be taken to be about something else.
    if (!place || !Eigen::AlignedBox2d(Eigen::Vector2d::Zero(), camera.size_pt).contains(*place))
      return;
    add_badge(polygon(*place, 4), color, annotations);
    annotations.labels.push_back({*place, text, color});
  };
  for (const auto& [marker, world_from_marker] : scene.markers) {
    if (marker->kind != Marker::Kind::kLabel) continue;
    const auto& [position, color] = marker->vertices.front();
    add(world_from_marker * position.cast<double>(), marker->text,
        {color[0], color[1], color[2], color[3]});
  }
  const Skeleton& skeleton = *scene.skeleton;
  for (const int node : scene.display.nodes_beyond_limits) {
    add(scene.world_from_node[node].translation(),
        skeleton.joints[skeleton.nodes[node].joint].name + " is beyond its limits", kMissColor);
  }
}

void annotate_goal(const PosedScene& scene, const ViewportCamera& camera, const v1::Goal& goal,
                   const std::string& reason, Annotations& annotations) {
  const auto ends = goal_ends(scene, goal);
  if (!ends) return;
  const Eigen::Vector3d target = ends->target.value_or(ends->point);
  const auto place = camera.project(target);
  if (!place) return;
  if (!reason.empty()) {
    add_dashes(camera, ends->point, target, kMissColor, annotations);
    annotations.labels.push_back({*place, reason, kMissColor});
  }
  add_badge(polygon(*place, 5), reason.empty() ? kLitColor : kMissColor, annotations);
}

void add_caption(const Eigen::Vector2d& place, const std::string& text, bool is_warning,
                 Annotations& annotations) {
  annotations.labels.push_back({place, text, is_warning ? kMissColor : faded(kInk, 215)});
}

void annotate_mesh_handle(const Draggable& draggable, const ViewportCamera& camera, bool lit,
                          Annotations& annotations) {
  const auto place = camera.project(draggable.handle.origin);
  if (!place) return;
  const auto at = [&](double x, double y) -> Eigen::Vector2d {
    return *place + 6.5 * Eigen::Vector2d(x, y);
  };
  // A square starts in mid-side, where its stroke needs no corner.
  const Places outline = draggable.mesh->group ? Places{at(0, -1), at(1, -1),  at(1, 1),
                                                        at(-1, 1), at(-1, -1), at(0, -1)}
                                               : polygon(*place, 7);
  annotations.paths.push_back({outline, faded(kInk, 130), 3.8});
  if (draggable.mesh->new_vertex) {
    annotations.paths.push_back({outline, kLitColor, 2});
  } else {
    add_badge(outline, lit ? kLitColor : kMeshHandleColor, annotations);
  }
}

void annotate_user(const ViewportCamera& camera, const Eigen::Vector3d& point,
                   const std::string& user, Annotations& annotations) {
  const auto place = camera.project(point);
  if (!place) return;
  const Color color = user_color(user);
  annotations.paths.push_back({polygon(*place, 13), color, 2.5});
  add_badge(polygon(*place, 6), color, annotations);
  annotations.labels.push_back({*place, user.empty() ? "someone" : user, color});
}

void annotate_drag(const PosingContext& context, const ViewportCamera& camera,
                   const v1::DragList::Drag& drag, Annotations& annotations) {
  const PosedScene& scene = context.scene;
  // Only one goal of a drag is shown: the others just keep things in place.
  std::optional<GoalEnds> ends;
  if (!drag.pins().empty()) {
    for (const v1::Pin& pin : context.pins.pins()) {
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
  add_dashes(camera, ends->point, target, user_color(drag.user()), annotations);
  annotate_user(camera, target, drag.user(), annotations);
}

}  // namespace rigcast::viewer
