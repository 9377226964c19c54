#include "viewer/ui/imgui_compat.h"

#include <glad/gl.h>
// After glad, so that GLFW leaves out the system's OpenGL header.

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rigcast::viewer {

#if IMGUI_VERSION_NUM < 18700

// Input is state that ImGui samples once a frame. The back end has mapped ImGui's keys to GLFW's.

bool escape_pressed() { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)); }

void disable_imgui_input_pacing() {}  // This version has none.

void give_imgui_pointer(ImVec2 place, bool left_button_down) {
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = place;
  std::ranges::fill(io.MouseDown, false);
  io.MouseDown[ImGuiMouseButton_Left] = left_button_down;
}

void give_imgui_scroll(ImVec2 notches) {
  ImGui::GetIO().MouseWheelH += notches.x;
  ImGui::GetIO().MouseWheel += notches.y;
}

void give_imgui_key(int glfw_key, bool down, const Modifiers& modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  io.KeysDown[glfw_key] = down;
  io.KeyCtrl = modifiers.control;
  io.KeyShift = modifiers.shift;
  io.KeySuper = modifiers.super;
}

#else

// Input is a queue of events, with ImGui's own key codes.

namespace {

// The keys that widgets act on. The back end's key callback would translate them, but it takes the
// modifiers as they are now, and not as they were when a queued key was pressed.
constexpr auto kImGuiKeys = std::to_array<std::pair<int, ImGuiKey> >({
    {GLFW_KEY_TAB, ImGuiKey_Tab},
    {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
    {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
    {GLFW_KEY_UP, ImGuiKey_UpArrow},
    {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
    {GLFW_KEY_PAGE_UP, ImGuiKey_PageUp},
    {GLFW_KEY_PAGE_DOWN, ImGuiKey_PageDown},
    {GLFW_KEY_HOME, ImGuiKey_Home},
    {GLFW_KEY_END, ImGuiKey_End},
    {GLFW_KEY_INSERT, ImGuiKey_Insert},
    {GLFW_KEY_DELETE, ImGuiKey_Delete},
    {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
    {GLFW_KEY_SPACE, ImGuiKey_Space},
    {GLFW_KEY_ENTER, ImGuiKey_Enter},
    {GLFW_KEY_KP_ENTER, ImGuiKey_KeypadEnter},
    {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
    {GLFW_KEY_A, ImGuiKey_A},
    {GLFW_KEY_C, ImGuiKey_C},
    {GLFW_KEY_V, ImGuiKey_V},
    {GLFW_KEY_X, ImGuiKey_X},
    {GLFW_KEY_Y, ImGuiKey_Y},
    {GLFW_KEY_Z, ImGuiKey_Z},
});

}  // namespace

bool escape_pressed() { return ImGui::IsKeyPressed(ImGuiKey_Escape); }

void disable_imgui_input_pacing() { ImGui::GetIO().ConfigInputTrickleEventQueue = false; }

void give_imgui_pointer(ImVec2 place, bool left_button_down) {
  ImGui::GetIO().AddMousePosEvent(place.x, place.y);
  ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, left_button_down);
}

void give_imgui_scroll(ImVec2 notches) { ImGui::GetIO().AddMouseWheelEvent(notches.x, notches.y); }

void give_imgui_key(int glfw_key, bool down, const Modifiers& modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, modifiers.control);
  io.AddKeyEvent(ImGuiMod_Shift, modifiers.shift);
  io.AddKeyEvent(ImGuiMod_Super, modifiers.super);
  for (const auto& [from, to] : kImGuiKeys) {
    if (from == glfw_key) io.AddKeyEvent(to, down);
  }
}

#endif

}  // namespace rigcast::viewer
