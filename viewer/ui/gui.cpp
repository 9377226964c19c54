#include "ui/gui.h"

#include <glad/gl.h>
// After glad, so that GLFW leaves out the system's OpenGL header.

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <array>
#include <filesystem>

namespace rigcast::viewer {
namespace {

constexpr const char* kFontFile = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
constexpr float kFontPixels = 17;

// Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 7> kGlyphRanges{0x20, 0x52F, 0x1E00, 0x1FFF, 0x2010, 0x205E, 0};

}  // namespace

Gui::Gui(const Window& window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  float scale = 1;
  glfwGetWindowContentScale(window.handle(), &scale, nullptr);
  ImGui::GetStyle().ScaleAllSizes(scale);
  // Without it ImGui uses its own small ASCII font.
  if (std::filesystem::exists(kFontFile)) {
    io.Fonts->AddFontFromFileTTF(kFontFile, kFontPixels * scale, nullptr, kGlyphRanges.data());
  }
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Gui::draw(const std::function<void()>& describe) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  describe();
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace rigcast::viewer
