#pragma once

#include <Eigen/Geometry>

#include "viewer/session/session.h"

// Text laid over the 3D view, within the part of the window that the panels leave `free`.
namespace rigcast::viewer::panels {

// Says why there is no live rig, if there is none, and shows the session's latest message.
void draw_notices(const Session& session, const Eigen::AlignedBox2f& free);

// The list of keys. Returns whether it is to stay open.
bool draw_help(bool view_only);

}  // namespace rigcast::viewer::panels
