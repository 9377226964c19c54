#include "viewer/ui/draw_annotations.h"

#include <imgui.h>

#include <vector>

#include "viewer/ui/widget_report.h"

namespace rigcast::viewer {
namespace {

ImU32 packed_color(Annotations::Color color) {
  return IM_COL32(color.red, color.green, color.blue, color.alpha);
}

void draw_path(const Annotations::Path& path, double scale, ImDrawList& list) {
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

void draw_label(const Annotations::Label& label, double scale, const Eigen::AlignedBox2f& free_area,
                ImDrawList& list) {
  const float em = ImGui::GetFontSize();
  const ImVec2 text = ImGui::CalcTextSize(label.text.c_str());
  const Eigen::Vector2f size(text.x + em, text.y + em / 2);
  const Eigen::Vector2f wanted = (scale * (label.place + Eigen::Vector2d(14, -10))).cast<float>() -
                                 Eigen::Vector2f(0, size.y());
  const Eigen::Vector2f corner =
      wanted.cwiseMin(free_area.max() - size).cwiseMax(free_area.min()).array().round();
  const ImVec2 top_left(corner.x(), corner.y());
  const ImVec2 bottom_right(corner.x() + size.x(), corner.y() + size.y());
  report_area(label.text, top_left, bottom_right);
  list.AddRectFilled(top_left, bottom_right, packed_color(label.background), em / 3);
  const Annotations::Color& back = label.background;
  const bool is_pale = 0.3 * back.red + 0.6 * back.green + 0.1 * back.blue > 165;
  list.AddText({corner.x() + em / 2, corner.y() + em / 4},
               is_pale ? IM_COL32_BLACK : IM_COL32_WHITE, label.text.c_str());
}

}  // namespace

void draw_annotations(const Annotations& annotations, double height_pt,
                      const Eigen::AlignedBox2f& free_area) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const double scale = ImGui::GetIO().DisplaySize.y / height_pt;
  const ImVec2 top_left(free_area.min().x(), free_area.min().y());
  const ImVec2 bottom_right(free_area.max().x(), free_area.max().y());
  report_area("view", top_left, bottom_right);
  const WidgetGroup group("view");
  list.PushClipRect(top_left, bottom_right);
  for (const Annotations::Path& path : annotations.paths) draw_path(path, scale, list);
  for (const Annotations::Label& label : annotations.labels)
    draw_label(label, scale, free_area, list);
  list.PopClipRect();
}

Region region_of(const Eigen::AlignedBox2f& area) {
  const Eigen::Vector2f window(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
  return {area.min().cwiseQuotient(window), area.max().cwiseQuotient(window)};
}

}  // namespace rigcast::viewer
