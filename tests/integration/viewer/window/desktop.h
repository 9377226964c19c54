#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/harness/process.h"
#include "tests/harness/server.h"
#include "viewer/render/picture.h"

namespace rigcast::test {

// A line of the viewer's report; see viewer/ui/widget_report.h, which also explains the names.
struct Widget {
  std::string name;
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  bool enabled = false;
  bool selected = false;
  bool under_pointer = false;
};

// An Xvfb of its own, filled by one real viewer window, which gets real X input.
class Desktop {
 public:
  static constexpr viewer::PixelSize kSize{400, 300};

  Desktop(const Server& server, const std::vector<std::string>& viewer_arguments,
          viewer::PixelSize size = kSize, const std::filesystem::path& data_home = {});
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  [[nodiscard]] viewer::Picture capture() const;
  [[nodiscard]] std::string title() const;
  [[nodiscard]] long viewer_cpu_ticks() const;

  Finished xdotool(std::vector<std::string> arguments) const;
  void move_pointer(double x, double y) const;
  // Gives the window the keyboard. It must be showing.
  void focus() const;

  // The first widget of that name, if one is in sight now.
  [[nodiscard]] std::optional<Widget> find(const std::string& name) const;

  // Each of the rest waits for its widget. If that never comes, it throws with the whole report.
  Widget wait_for(const std::string& name) const;
  void wait_until_selected(const std::string& name) const;
  // The status line shows it, so the viewer has caught up with the server.
  void wait_for_revision(std::uint64_t revision) const;

  // Moves the pointer onto the widget, `across` of the way from its left edge to its right. Returns
  // once it is enabled and the viewer has seen the pointer there, and so all earlier input too.
  Widget point_at(const std::string& name, double across = 0.5) const;
  void click(const std::string& name, double across = 0.5) const;

 private:
  Widget wait_for(const std::string& name, const std::function<bool(const Widget&)>& ready) const;
  [[nodiscard]] std::string widget_report() const;
  void check_running() const;

  TempDir folder_;  // For the screen's memory and the report.
  viewer::PixelSize size_;
  Process xvfb_;
  ProcessOptions on_display_;
  std::unique_ptr<Process> viewer_;
};

}  // namespace rigcast::test
