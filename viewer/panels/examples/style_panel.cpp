#include "viewer/panels/examples/style_panel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "viewer/panels/widgets/charts.h"
#include "viewer/panels/widgets/controls.h"
#include "viewer/panels/widgets/widgets.h"

namespace rigcast::viewer::panels {
namespace {

constexpr std::size_t kFewestPosesToTrain = 3;
constexpr int kExampleCells = 80;
constexpr ImU32 kExampleColor = IM_COL32(22, 27, 36, 190);
constexpr ImU32 kPlaceColor = IM_COL32(255, 122, 20, 255);

void begin_style_row(const char* label, ImU32 color) {
  ImGui::AlignTextToFramePadding();
  text(label, color);
  ImGui::SameLine(em(3.8F));
}

// Offers `none` and all the styles but one. Returns the one that was clicked, empty for `none`.
std::optional<std::string> pick_style(const char* id, const StyleController& style_controller,
                                      const std::string& chosen, const char* none,
                                      const std::string& except, float width) {
  std::vector<std::string> names{""};
  for (const PolledLists::Style& style : style_controller.styles()) {
    if (style.name != except) names.push_back(style.name);
  }
  if (const auto index = menu(
          id, chosen.empty() ? none : chosen, width, std::ssize(names),
          [&](int i) { return row(i == 0 ? none : names[i], {.selected = names[i] == chosen}); })) {
    return names[*index];
  }
  return std::nullopt;
}

std::string unused_style_name(const StyleController& style_controller, const std::string& stem) {
  const auto& styles = style_controller.styles();
  std::string name = stem;
  for (int i = 2; std::ranges::find(styles, name, &PolledLists::Style::name) != styles.end(); ++i) {
    name = fmt::format("{}{}", stem, i);
  }
  return name;
}

// The clips, then the named poses as one.
int training_sources(const Session& session) {
  return std::ssize(session.skeleton()->clips) +
         (session.lists().poses.size() >= kFewestPosesToTrain ? 1 : 0);
}

void draw_train_menu(Session& session) {
  StyleController& style_controller = session.style_controller();
  const auto& clips = session.skeleton()->clips;
  const int sources = training_sources(session);
  if (button("Train", "Learn a style from a clip, or from the saved poses",
             session.can_edit() && sources > 0 && style_controller.trainer().name().empty())) {
    ImGui::OpenPopup("train");
  }
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax(), ImGuiCond_Appearing, {0, 1});
  ImGui::SetNextWindowSize({em(14), 0});
  if (!ImGui::BeginPopup("train")) return;
  text("Learn a style from", theme::kQuietText);
  const auto source = menu_rows(sources, [&](int i) {
    return i < std::ssize(clips) ? row(clips[i].name, {.note = "clip"}) : row("All saved poses");
  });
  ImGui::EndPopup();
  if (!source) return;
  v1::TrainStyleRequest request;
  const bool from_clip = *source < std::ssize(clips);
  if (from_clip) request.add_clips()->set_name(clips[*source].name);
  request.set_all_named_poses(!from_clip);
  request.set_name(unused_style_name(style_controller, from_clip ? clips[*source].name : "poses"));
  style_controller.train(std::move(request));
}

void draw_training(StyleTrainer& trainer) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x - button_width("Cancel");
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, theme::kPaleAccent);
  ImGui::ProgressBar(static_cast<float>(trainer.progress()), {width, 0}, "");
  ImGui::PopStyleColor();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  draw_fitted({corner.x + padding.x, corner.y + padding.y}, width - 2 * padding.x,
              fmt::format("Training: {:.0f}%", 100 * trainer.progress()));
  ImGui::SameLine();
  if (button("Cancel", "")) trainer.cancel();
}

void draw_blend(StyleController& style_controller) {
  const v1::StyleChoice& choice = style_controller.choice();
  begin_style_row("Blend", theme::kQuietText);
  if (const auto name = pick_style("blend menu", style_controller, choice.blend_name(), "Nothing",
                                   choice.name(), ImGui::GetContentRegionAvail().x)) {
    style_controller.choose_blend(*name);
  }
  if (choice.blend_name().empty()) return;
  begin_style_row("Share", theme::kQuietText);
  const auto share =
      bar("share", ImGui::GetContentRegionAvail().x, style_controller.share(), {0, 1},
          fmt::format("{:.0f}% {}", 100 * style_controller.share(), choice.blend_name()), true);
  if (share) style_controller.set_share(*share);
}

}  // namespace

bool StylePanel::offered(Session& session) {
  return !session.style_controller().styles().empty() ||
         (!session.view_only() && session.skeleton()->dofs > 1);
}

void StylePanel::draw(Session& session, float map_side) {
  StyleController& style_controller = session.style_controller();
  begin_style_row("Style", theme::kAccent);
  const float width =
      ImGui::GetContentRegionAvail().x - (session.view_only() ? 0 : button_width("Train"));
  ImGui::BeginDisabled(style_controller.styles().empty());
  const auto name = pick_style("style menu", style_controller, style_controller.choice().name(),
                               "None", "", width);
  ImGui::EndDisabled();
  if (name) style_controller.choose(*name);
  if (!session.view_only()) {
    ImGui::SameLine();
    draw_train_menu(session);
  }
  if (!style_controller.trainer().name().empty()) {
    draw_training(style_controller.trainer());
  } else if (style_controller.styles().empty()) {
    paragraph(training_sources(session) > 0
                  ? "Train one on a clip or on poses, and drags will move in its manner."
                  : "To train one, first record a clip or save three poses.");
  }
  if (style_controller.choice().name().empty()) return;
  if (style_controller.styles().size() > 1 && !session.view_only()) draw_blend(style_controller);
  draw_map(session, map_side);
}

void StylePanel::follow_map(const std::shared_ptr<const StyleController::Map>& map) {
  if (std::exchange(shown_, map) == map) return;
  shading_.reset();
  examples_.clear();
  const std::vector<ImU32> colors = map ? shade_map(map->picture) : std::vector<ImU32>();
  if (colors.empty()) return;
  shading_.emplace(map->picture.resolution(), colors);
  examples_ = thin_examples(map->picture, kExampleCells);
}

void StylePanel::draw_map(Session& session, float side) {
  StyleController& style_controller = session.style_controller();
  follow_map(style_controller.map());
  if (shown_ && !shading_) {
    paragraph("No map: " + shown_->error, theme::kWarning);
    return;
  }
  ImGui::SetCursorPosX(std::round((ImGui::GetWindowWidth() - side) / 2));
  const MapSquare square{ImGui::GetCursorScreenPos(), side};
  ImGui::InvisibleButton("map", {side, side});
  const bool can_pose = session.can_edit() && shading_;
  report_widget("map", {.enabled = can_pose});
  const bool held = ImGui::IsItemActive() && can_pose;
  const v1::MapPoint pointer = square.map_from_screen(ImGui::GetMousePos());
  if (held && pointer_worked_item()) style_controller.pose_at(pointer);

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  if (shading_) {
    canvas.AddImageRounded(shading_->id(), square.top_left, ImGui::GetItemRectMax(), {0, 1}, {1, 0},
                           IM_COL32_WHITE, rounding);
  } else {
    canvas.AddRectFilled(square.top_left, ImGui::GetItemRectMax(), theme::kField, rounding);
  }
  for (const v1::MapPoint& example : examples_) {
    canvas.AddCircleFilled(square.screen_from_map(example), side / 150, kExampleColor, 6);
  }
  if (const auto place =
          held ? pointer : style_controller.last_drag().place(style_controller.choice().name())) {
    canvas.AddCircleFilled(square.screen_from_map(*place), em(0.46F), IM_COL32_WHITE);
    canvas.AddCircleFilled(square.screen_from_map(*place), em(0.34F), kPlaceColor);
  }
  if (!shading_) {
    paragraph("Drawing the map...");
    return;
  }
  paragraph(session.view_only() ? "Each place is a pose." : "Drag in the map to pose the rig.");
  paragraph("Bright: likely. Dots: training poses.");
}

}  // namespace rigcast::viewer::panels
