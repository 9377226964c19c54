#include "viewer/ui/widget_report.h"

#include <imgui_internal.h>

#include <fstream>
#include <iomanip>
#include <optional>
#include <sstream>
#include <utility>
#include <vector>

#include "common/base/error.h"

namespace rigcast::viewer {
namespace {

struct FrameWidgets {
  std::vector<std::string> groups;  // Those that are open, outermost first.
  std::ostringstream lines;
};

// Set while a WidgetReport exists. It is global, as ImGui's context is, so that panels need not
// pass it around.
std::optional<FrameWidgets> collected;

// The outermost window that has been begun, or null. The first on the stack is ImGui's own.
const ImGuiWindow* current_panel() {
  const auto& stack = ImGui::GetCurrentContext()->CurrentWindowStack;
  return stack.Size > 1 ? stack[1].Window : nullptr;
}

}  // namespace

WidgetReport::WidgetReport(std::filesystem::path file) : file_(std::move(file)) {
  collected.emplace();
}

WidgetReport::~WidgetReport() { collected.reset(); }

void WidgetReport::end_frame(bool settled) {
  std::string lines = std::exchange(collected->lines, {}).str();
  if (!settled || lines == written_) return;
  const std::filesystem::path draft = file_.string() + ".new";
  std::ofstream out(draft);
  out << lines;
  out.close();
  if (!out) refuse("cannot write '{}'", draft.string());
  std::filesystem::rename(draft, file_);
  written_ = std::move(lines);
}

WidgetGroup::WidgetGroup(std::string_view name) {
  if (collected) collected->groups.emplace_back(name);
}

WidgetGroup::~WidgetGroup() {
  if (collected) collected->groups.pop_back();
}

void report_widget(std::string_view name, const WidgetState& state) {
  report_area(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), state);
}

void report_area(std::string_view name, ImVec2 top_left, ImVec2 bottom_right,
                 const WidgetState& state) {
  if (!collected) return;
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  ImRect area(top_left, bottom_right);
  std::string full_name;
  if (const ImGuiWindow* panel = current_panel()) {
    if (!area.Overlaps(context.CurrentWindow->ClipRect)) return;
    area.ClipWith(context.CurrentWindow->ClipRect);
    full_name.append(panel->Name).push_back('/');
  }
  for (const std::string& group : collected->groups) full_name.append(group).push_back('/');
  full_name.append(name);

  const bool enabled = state.enabled && (context.CurrentItemFlags & ImGuiItemFlags_Disabled) == 0;
  std::ostream& out = collected->lines;
  out << std::quoted(full_name);
  for (const float edge : {area.Min.x, area.Min.y, area.Max.x, area.Max.y}) out << ' ' << edge;
  for (const bool flag : {enabled, state.selected, area.Contains(context.IO.MousePos)}) {
    out << ' ' << flag;
  }
  out << '\n';
}

}  // namespace rigcast::viewer
