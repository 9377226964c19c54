#pragma once

#include <string>
#include <string_view>

#include "posing/grip.h"
#include "posing/lens.h"
#include "scene/sketch.h"

// How posing looks.
namespace rigcast::viewer {

// The same in every viewer.
Sketch::Color user_color(std::string_view user);

// A part of the gizmo, with its limits. `lit` is for the one under the pointer or in its hold.
void mark_grip(const Grip& grip, const Lens& lens, bool lit, Sketch& sketch);

// Pins, pole targets and locked joints. `lit_pin` is a pin's name, or empty.
void mark_constraints(const Puppet& puppet, const Lens& lens, const std::string& lit_pin,
                      Sketch& sketch);

// The user's own goal; with a reason, also the gap that is left.
void mark_goal(const PosedScene& scene, const Lens& lens, const v1::Goal& goal,
               const std::string& reason, Sketch& sketch);

// A few words beside a place on the screen.
void mark_caption(const Eigen::Vector2d& place, const std::string& text, bool trouble,
                  Sketch& sketch);

// A grip that has `mesh`: a square for a group of vertices, and hollow if it is yet to be added.
void mark_mesh_handle(const Grip& grip, const Lens& lens, bool lit, Sketch& sketch);

// Someone else's hold on a place in the world.
void mark_user(const Lens& lens, const Eigen::Vector3d& point, const std::string& user,
               Sketch& sketch);

// Someone else's drag.
void mark_drag(const Puppet& puppet, const Lens& lens, const v1::DragList::Drag& drag,
               Sketch& sketch);

}  // namespace rigcast::viewer
