#pragma once

#include <array>
#include <string_view>

namespace rigcast::viewer {

// What the user has chosen to see.
struct Display {
  bool grid = true;
  bool shadows = true;
  bool bones = false;
  bool joint_axes = false;
  bool frames = false;
  bool collision = false;
  bool wireframe = false;
  bool normals = false;
  int selected_node = -1;
  int hovered_node = -1;
  bool selection_frame = true;  // Off where a gizmo takes its place.

  bool operator==(const Display&) const = default;
};

// Flags, keys and help are all made from this table.
struct Toggle {
  std::string_view name;
  char key;
  std::string_view description;
  bool Display::*shown;
};

inline constexpr std::array<Toggle, 8> kToggles{{
    {"grid", 'g', "Ground grid", &Display::grid},
    {"shadows", 's', "Shadows", &Display::shadows},
    {"bones", 'b', "Bones through the mesh", &Display::bones},
    {"axes", 'j', "Joint axes", &Display::joint_axes},
    {"frames", 'x', "Node frames", &Display::frames},
    {"collision", 'c', "Collision shapes", &Display::collision},
    {"wireframe", 'w', "Wireframe", &Display::wireframe},
    {"normals", 'n', "Normals as colours", &Display::normals},
}};

}  // namespace rigcast::viewer
