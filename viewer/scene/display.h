#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace rigcast::viewer {

// What the user has chosen to see.
struct Display {
  bool grid = true;
  bool shadows = true;
  bool bones = false;
  bool joint_axes = false;
  bool frames = false;
  bool collision = false;
  bool contacts = false;
  bool wireframe = false;
  bool normals = false;
  bool center_of_mass = false;
  bool markers = true;
  bool trail = true;
  bool follow = false;
  bool dark = false;
  int selected_node = -1;
  std::vector<int> also_selected;
  int hovered_node = -1;
  std::vector<int> nodes_beyond_limits;
  std::vector<int> colliding_nodes;  // Sorted.
  bool selection_frame = true;       // Off where a gizmo takes its place.

  bool operator==(const Display&) const = default;
};

// Flags, keys and help are all made from this table.
struct Toggle {
  std::string_view name;
  char key;
  std::string_view description;
  bool Display::*shown;
  bool is_for_window = false;  // It changes nothing in the scene itself.
};

inline constexpr std::array<Toggle, 14> kToggles{{
    {"grid", 'g', "Ground grid", &Display::grid},
    {"shadows", 's', "Shadows", &Display::shadows},
    {"bones", 'b', "Bones through the mesh", &Display::bones},
    {"axes", 'j', "Joint axes", &Display::joint_axes},
    {"frames", 'x', "Node frames", &Display::frames},
    {"collision", 'c', "Collision shapes", &Display::collision},
    {"contacts", 't', "Colliding parts in red", &Display::contacts},
    {"wireframe", 'w', "Wireframe", &Display::wireframe},
    {"normals", 'n', "Normals as colours", &Display::normals},
    {"mass", 'm', "Centre of mass", &Display::center_of_mass},
    {"markers", 'v', "Clients' markers", &Display::markers},
    {"trail", 'e', "The selection's path in the clip", &Display::trail, true},
    {"follow", 'y', "Camera follows the body", &Display::follow, true},
    {"dark", 'u', "Dark panels", &Display::dark, true},
}};

}  // namespace rigcast::viewer
