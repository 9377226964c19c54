#include "viewer/ui/gui.h"

#include <glad/gl.h>
// After glad, so that GLFW leaves out the system's OpenGL header.

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <cfloat>
#include <cmath>
#include <filesystem>

#include "viewer/ui/gui_input.h"
#include "viewer/ui/theme.h"

namespace rigcast::viewer {
namespace {

constexpr const char* kFontFile = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
constexpr float kFontPixels = 15;

// The alphabets, punctuation, arrows, geometric shapes, and the mark for any other character.
constexpr std::array<ImWchar, 9> kGlyphRanges{0x20,   0x21FF, 0x25A0, 0x25FF, 0x2C60,
                                              0x2D7F, 0xFFFD, 0xFFFD, 0};

}  // namespace

Gui::Gui(const Window& window) : window_(window.handle()) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // Blinking would need frames.
  ImGui_ImplGlfw_InitForOpenGL(window_, false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  input_ = std::make_unique<GuiInput>(window_);
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Gui::draw(const std::function<void()>& describe) {
  ImGui_ImplGlfw_NewFrame();
  follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  input_->feed();
  ImGui::NewFrame();
  const ImVec4 panel = ImGui::ColorConvertU32ToFloat4(theme::kPanel);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClearColor(panel.x, panel.y, panel.z, panel.w);
  glClear(GL_COLOR_BUFFER_BIT);
  describe();
  typing_ = ImGui::GetCurrentContext()->WantTextInputNextFrame == 1;
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  check_layout();
}

bool Gui::covers(const Eigen::Vector2d& ndc) const {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  return gui_covers(ImVec2(size.x * (1 + ndc.x()) / 2, size.y * (1 - ndc.y()) / 2));
}

bool Gui::wants_escape() const {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return context.ActiveId != 0 || !context.OpenPopupStack.empty();
}

std::uint64_t Gui::buttons_seen() const { return input_->buttons_fed(); }

bool Gui::wants_frame() const { return !settled_ || input_->wants_frame(); }

// The scale changes when the window moves to another monitor.
void Gui::follow_scale() {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  if (scale == scale_) return;
  ImGuiIO& io = ImGui::GetIO();
  // Where window coordinates are coarser than pixels, they carry part of the scale already.
  const float pixels_per_point = io.DisplayFramebufferScale.x;
  ImGui::GetStyle() = theme::style();
  ImGui::GetStyle().ScaleAllSizes(scale / pixels_per_point);
  io.FontGlobalScale = 1 / pixels_per_point;

  io.Fonts->Clear();
  ImFontConfig font;
  font.SizePixels = std::round(kFontPixels * scale);
  font.OversampleH = 2;
  if (std::filesystem::exists(kFontFile)) {
    io.Fonts->AddFontFromFileTTF(kFontFile, font.SizePixels, &font, kGlyphRanges.data());
  } else {
    io.Fonts->AddFontDefault(&font);
  }
  if (scale_ != 0) {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }
  scale_ = scale;
}

// ImGui sizes scroll bars, menus and tips by the frame before, so new contents need another.
void Gui::check_layout() {
  double layout = 0;
  bool waiting = false;
  for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
    if (!window->Active || window->IsFallbackWindow) continue;
    layout += window->DC.CursorMaxPos.y - window->DC.CursorStartPos.y + window->Size.y;
    waiting = waiting || window->ScrollTarget.y != FLT_MAX;
  }
  settled_ = !waiting && layout == layout_;
  layout_ = layout;
}

}  // namespace rigcast::viewer
