#pragma once

#include <imgui.h>

// Dear ImGui 1.87 changed how input is given and read. Debian 12 has 1.86 and Debian 13 has 1.90,
// so all that differs between them is behind these functions.
namespace rigcast::viewer {

// Whether Esc went down in this frame. Call it within Gui::draw().
bool escape_pressed();

// Makes ImGui act on all the input that it is given in the very next frame. GuiInput does the
// pacing.
void disable_imgui_input_pacing();

struct Modifiers {
  bool control = false;
  bool shift = false;
  bool super = false;
};

// Call these after the GLFW back end's NewFrame(), whose view of the pointer they replace.
void give_imgui_pointer(ImVec2 place, bool left_button_down);
void give_imgui_scroll(ImVec2 notches);
void give_imgui_key(int glfw_key, bool down, const Modifiers& modifiers);

}  // namespace rigcast::viewer
