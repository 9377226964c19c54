#include "ui/overlay.h"

#include <imgui.h>

#include <vector>

namespace rigcast::viewer {
namespace {

ImU32 packed_color(Sketch::Color color) {
  return IM_COL32(color.red, color.green, color.blue, color.alpha);
}

void draw_path(const Sketch::Path& path, double scale, ImDrawList& list) {
  std::vector<ImVec2> places;
  places.reserve(path.places.size());
  for (const Eigen::Vector2d& place : path.places) {
    places.emplace_back(static_cast<float>(scale * place.x()),
                        static_cast<float>(scale * place.y()));
  }
  const int count = static_cast<int>(places.size());
  if (path.width_pt > 0) {
    list.AddPolyline(places.data(), count, packed_color(path.color), ImDrawFlags_None,
                     static_cast<float>(scale * path.width_pt));
    return;
  }
  // Without its smoothed edge, ImGui's convex fill is a plain fan, which suits any sector.
  const ImDrawListFlags flags = list.Flags;
  list.Flags &= ~ImDrawListFlags_AntiAliasedFill;
  list.AddConvexPolyFilled(places.data(), count, packed_color(path.color));
  list.Flags = flags;
}

void draw_label(const Sketch::Label& label, double scale, const Eigen::AlignedBox2f& free_area,
                ImDrawList& list) {
  const float em = ImGui::GetFontSize();
  const ImVec2 text = ImGui::CalcTextSize(label.text.c_str());
  const Eigen::Vector2f size(text.x + em, text.y + em / 2);
  const Eigen::Vector2f wanted = (scale * (label.place + Eigen::Vector2d(14, -10))).cast<float>() -
                                 Eigen::Vector2f(0, size.y());
  const Eigen::Vector2f corner =
      wanted.cwiseMin(free_area.max() - size).cwiseMax(free_area.min()).array().round();
  list.AddRectFilled({corner.x(), corner.y()}, {corner.x() + size.x(), corner.y() + size.y()},
                     packed_color(label.background), em / 3);
  list.AddText({corner.x() + em / 2, corner.y() + em / 4}, IM_COL32_WHITE, label.text.c_str());
}

}  // namespace

void draw_sketch(const Sketch& sketch, double height_pt, const Eigen::AlignedBox2f& free_area) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const double scale = ImGui::GetIO().DisplaySize.y / height_pt;
  list.PushClipRect({free_area.min().x(), free_area.min().y()},
                    {free_area.max().x(), free_area.max().y()});
  for (const Sketch::Path& path : sketch.paths) draw_path(path, scale, list);
  for (const Sketch::Label& label : sketch.labels) draw_label(label, scale, free_area, list);
  list.PopClipRect();
}

Region region_of(const Eigen::AlignedBox2f& area) {
  const Eigen::Vector2f window(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
  return {area.min().cwiseQuotient(window), area.max().cwiseQuotient(window)};
}

}  // namespace rigcast::viewer
