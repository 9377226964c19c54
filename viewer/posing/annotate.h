#pragma once

#include <string>
#include <string_view>

#include <span>
#include "viewer/posing/draggable.h"
#include "viewer/posing/viewport_camera.h"
#include "viewer/scene/annotations.h"

// Adds gizmos, pins, goals and other users' drags to the annotations of a frame.
namespace rigcast::viewer {

// The same in every viewer.
Annotations::Color user_color(std::string_view user);

// A part of the gizmo, with its limits. `lit` is for the one under the pointer or in its hold.
void annotate_gizmo_part(const Draggable& draggable, const ViewportCamera& camera, bool lit,
                         Annotations& annotations);

// The dots by which a humanoid is taken, but for a node whose gizmo shows.
void annotate_grips(const PosingContext& context, const ViewportCamera& camera, int selected_node,
                    int hovered_node, Annotations& annotations);

// Pins, pole targets and locked joints. `lit_pin` is a pin's name, or empty.
void annotate_constraints(const PosingContext& context, const ViewportCamera& camera,
                          const std::string& lit_pin, Annotations& annotations);

// A node's path through a clip, with a dot for each key.
void annotate_trail(std::span<const Eigen::Vector3d> path, std::span<const Eigen::Vector3d> keys,
                    const ViewportCamera& camera, Annotations& annotations);

// Clients' labels, and the names of joints that are beyond their limits.
void annotate_labels(const PosedScene& scene, const ViewportCamera& camera,
                     Annotations& annotations);

// The user's own goal; with a reason, also the gap that is left.
void annotate_goal(const PosedScene& scene, const ViewportCamera& camera, const v1::Goal& goal,
                   const std::string& reason, Annotations& annotations);

// A few words beside a place on the screen.
void add_caption(const Eigen::Vector2d& place, const std::string& text, bool is_warning,
                 Annotations& annotations);

// A mesh handle: a square for a group of vertices, and hollow if it is yet to be added.
void annotate_mesh_handle(const Draggable& draggable, const ViewportCamera& camera, bool lit,
                          Annotations& annotations);

// A ring with the name of another user, at the point that they are dragging.
void annotate_user(const ViewportCamera& camera, const Eigen::Vector3d& point,
                   const std::string& user, Annotations& annotations);

// Someone else's drag.
void annotate_drag(const PosingContext& context, const ViewportCamera& camera,
                   const v1::DragList::Drag& drag, Annotations& annotations);

}  // namespace rigcast::viewer
