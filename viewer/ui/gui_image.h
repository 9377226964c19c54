#pragma once

#include <imgui.h>

#include <memory>
#include <span>

namespace rigcast::viewer {

// A square picture for ImGui to draw, smoothed when enlarged. It must end before the window does.
class GuiImage {
 public:
  // `pixels` run row after row, `side` to a row. The first is at texture coordinates (0, 0).
  GuiImage(int side, std::span<const ImU32> pixels);
  GuiImage(const GuiImage&) = delete;
  GuiImage& operator=(const GuiImage&) = delete;
  ~GuiImage();

  [[nodiscard]] ImTextureID id() const;

 private:
  struct Uploaded;
  std::unique_ptr<Uploaded> uploaded_;
};

}  // namespace rigcast::viewer
