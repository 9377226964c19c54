#pragma once

#include <imgui.h>

#include <filesystem>
#include <string>
#include <string_view>

// Tells a test or a script where the widgets are, so that it can work the real window by name.
//
// A widget's full name is its panel, any groups around it, and its own name, joined by slashes:
// "timeline/Set key", or "browser/nodes/tool" for a row of the list "nodes". Everything in
// panels/widgets reports itself, so a panel needs this header only for what it draws by hand.
namespace rigcast::viewer {

// Collects widgets for as long as it exists. Without one, the rest of this header does nothing.
//
// The file has a line for each widget in sight: the name in quotes, as std::quoted() writes it; the
// left, top, right and bottom edges in window coordinates; and 0 or 1 for each of enabled, selected
// and under the pointer.
class WidgetReport {
 public:
  explicit WidgetReport(std::filesystem::path file);
  WidgetReport(const WidgetReport&) = delete;
  WidgetReport& operator=(const WidgetReport&) = delete;
  ~WidgetReport();

  // Call after each frame. If the layout is `settled`, the file is replaced in one step, so that a
  // reader sees neither half a frame nor places that are about to change. Throws if it cannot be.
  void end_frame(bool settled);

 private:
  std::filesystem::path file_;
  std::string written_;
};

// Adds a part to the names of the widgets that are reported while it exists.
class WidgetGroup {
 public:
  explicit WidgetGroup(std::string_view name);
  WidgetGroup(const WidgetGroup&) = delete;
  WidgetGroup& operator=(const WidgetGroup&) = delete;
  ~WidgetGroup();
};

struct WidgetState {
  bool enabled = true;  // Inside ImGui::BeginDisabled() it is false anyway.
  bool selected = false;
};

// Reports ImGui's last item.
void report_widget(std::string_view name, const WidgetState& state = {});

// Reports a rectangle that is not an item.
void report_area(std::string_view name, ImVec2 top_left, ImVec2 bottom_right,
                 const WidgetState& state = {});

}  // namespace rigcast::viewer
