#include "viewer/app/viewer_window.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "common/base/controls.h"
#include "common/base/error.h"
#include "viewer/app/frame_pacer.h"
#include "viewer/app/poser.h"
#include "viewer/app/viewport.h"
#include "viewer/app/window_export.h"
#include "viewer/launch/kept_server.h"
#include "viewer/launch/rig_names.h"
#include "viewer/panels/panels.h"
#include "viewer/render/renderer.h"
#include "viewer/session/collision_watch.h"
#include "viewer/session/session.h"
#include "viewer/ui/draw_annotations.h"
#include "viewer/ui/gui.h"
#include "viewer/ui/theme.h"
#include "viewer/ui/widget_report.h"
#include "viewer/ui/window.h"

namespace rigcast::viewer {
namespace {

// A server on this machine answers a step of a drag within this time. Waiting for it lets the next
// frame show the solved pose.
constexpr std::chrono::milliseconds kAnswerTime{3};

std::string window_title(const std::string& rig) {
  return rig.empty() ? "rigcast" : rig + " - rigcast";
}

FramePacer pacer_for(const std::optional<Quality>& chosen) {
  if (chosen) return {*chosen, *chosen};
  if (is_software_renderer()) return {kDraftQuality, kMediumQuality};
  return {kHighQuality, kHighQuality};
}

bool is_key(const InputEvent& event) {
  return std::holds_alternative<Typed>(event) || std::holds_alternative<Command>(event);
}

bool is_left_button(const InputEvent& event) {
  if (const auto* press = std::get_if<PointerPress>(&event)) return press->button == Button::kLeft;
  const auto* release = std::get_if<PointerRelease>(&event);
  return release != nullptr && release->button == Button::kLeft;
}

struct DrawnPicture {
  std::shared_ptr<const PosedScene> scene;
  std::uint64_t motions = 0;
  Quality quality{};
  Region region;
  const RenderTarget* target = nullptr;
};

class ViewerWindow {
 public:
  explicit ViewerWindow(const Options& options)
      : window_(options.size, window_title(options.rig)),
        gui_(window_),
        export_quality_(options.quality.value_or(kHighQuality)),
        pacer_(pacer_for(options.quality)),
        viewport_(options),
        titled_rig_(options.rig),
        first_selection_(options.selected_node),
        hides_contacts_(options.hidden.contains("contacts")),
        session_(client::Client(options.connection), options.rig, Window::wake),
        poser_(session_, viewport_, Window::wake) {
    session_.select(options.selected_node);
    session_.set_join_command(options.join_command);
    session_.set_file_options(options.files);
    if (options.has_kept_server)
      session_.set_rig_namer([](const std::filesystem::path& file) {
        return kept_rig_name(kept_work_folder(), file);
      });
    if (const auto& warnings = options.load_warnings; !warnings.empty())
      session_.say(with_warnings("Loaded " + options.rig, {warnings.begin(), warnings.end()}),
                   true);
    if (!options.widget_report.empty()) widget_report_.emplace(options.widget_report);
  }

  void run() {
    // The first frame lays out the panels, between which the rig is then framed.
    draw_if_due();
    while (!window_.should_close()) {
      std::optional<std::chrono::duration<double>> timeout =
          pacer_.time_to_next(FramePacer::Clock::now());
      if (export_) timeout.emplace(0);
      for (const InputEvent& event : window_.wait(timeout)) {
        unrouted_.push_back(event);
      }
      route_in_order();
      for (const auto& file : window_.take_dropped_files()) session_.load_file(file);
      if (window_.take_damage()) pacer_.note_change();
      catch_up();
      draw_if_due();
      go_on_exporting();
    }
  }

 private:
  // A click may open or leave a text field, which decides whether the next key is text or a
  // shortcut. The panels need a frame to act on each click, so a key and all later events wait
  // until they have.
  void route_in_order() {
    for (; !unrouted_.empty(); unrouted_.pop_front()) {
      const InputEvent& event = unrouted_.front();
      if (is_key(event) && gui_.buttons_seen() < buttons_routed_) return;
      if (is_left_button(event)) ++buttons_routed_;
      route(event);
    }
  }

  // The panels come first, then posing, then the camera.
  void route(const InputEvent& event) {
    if (is_for_panels(event)) return;
    if (!poser_.handle(event) && viewport_.handle(event)) pacer_.note_change();
    const auto* move = std::get_if<PointerMove>(&event);
    if (move == nullptr) return;
    if (poser_.dragging()) pacer_.defer(kAnswerTime);
    if (gui_.covers(move->ndc)) poser_.handle(PointerLeave{});
  }

  // Pointer moves and releases always reach the 3D view, so that a drag may end over a panel.
  bool is_for_panels(const InputEvent& event) {
    if (const auto* press = std::get_if<PointerPress>(&event)) return gui_.covers(press->ndc);
    if (const auto* scroll = std::get_if<Scroll>(&event)) return gui_.covers(scroll->ndc);
    if (const auto* command = std::get_if<Command>(&event)) return is_for_panels(*command);
    const auto* typed = std::get_if<Typed>(&event);
    if (typed == nullptr) return false;
    if (!gui_.wants_keyboard() && !panels_.handle_key(typed->character, session_)) return false;
    pacer_.note_change();
    return true;
  }

  bool is_for_panels(Command command) {
    const bool is_busy = gui_.wants_escape() || panels_.has_overlay();
    if (gui_.wants_keyboard() ||
        (is_busy && (command == Command::kCancel || command == Command::kSetKey)))
      return true;
    if (poser_.dragging() || !panels_.handle_command(command, session_)) return false;
    pacer_.note_change();
    return true;
  }

  void go_on_exporting() {
    if (auto task = session_.files().take_task_to_draw()) {
      task->is_over = session_.skeleton() == nullptr;
      if (!task->is_over)
        export_.emplace(task, session_, viewport_, window_.size(), export_quality_);
    }
    if (!export_) return;
    if (const std::optional<Message> result = export_->advance()) {
      session_.say(result->text, result->is_warning);
      export_.reset();
    }
    pacer_.note_change();
  }

  // Leaves the viewport showing the session's state, which the poser relies on.
  void catch_up() {
    if (session_.update()) pacer_.note_change();
    if (viewport_.follow(session_.state(), session_.selected_node())) pacer_.note_change();
    Display display = viewport_.display();
    display.selection_frame = !session_.can_edit();
    display.also_selected = session_.selected_nodes();
    std::erase(display.also_selected, session_.selected_node());
    follow_collisions(display);
    if (viewport_.set_display(display)) pacer_.note_change();
    if (poser_.update() || gui_.wants_frame()) pacer_.note_change();
    if (session_.skeleton() != nullptr) check_first_selection();
    if (session_.rig() != titled_rig_) {
      titled_rig_ = session_.rig();
      window_.set_title(window_title(titled_rig_));
    }
  }

  void follow_collisions(Display& display) {
    if (session_.take_cue_to_show_collisions() && !hides_contacts_) display.contacts = true;
    session_.watch_collisions(display.contacts);
    const Collided& collided = session_.collided();
    const bool is_current = display.contacts && collided.skeleton == session_.state()->skeleton;
    display.colliding_nodes = is_current ? collided.nodes : std::vector<int>();
  }

  void check_first_selection() {
    if (first_selection_.empty()) return;
    try {
      session_.select(session_.skeleton()->node_index.at(std::exchange(first_selection_, "")));
    } catch (const Error& error) {
      session_.say(fmt::format("Nothing is selected: {}", error.what()), true);
    }
  }

  void draw_if_due() {
    pacer_.draw_if_due([this](const Quality& quality) { draw(quality); });
  }

  void draw(const Quality& quality) {
    const PixelSize size = window_.size();
    if (size.width == 0 || size.height == 0) return;
    viewport_.set_size(size);
    const Annotations annotations = poser_.annotations();
    Display display = viewport_.display();
    theme::set_dark(display.dark);
    gui_.draw([&] {
      const Eigen::AlignedBox2f free_area = panels_.draw(session_, display);
      draw_annotations(annotations, viewport_.viewport_camera().size_pt.y(), free_area);
      const Region region = region_of(free_area);
      // The right panel comes with the rig, and is as wide as the left.
      viewport_.set_free_width(1 - 2 * region.min().x());
      picture(size, quality, region).copy_to_window(region);
    });
    window_.present();
    if (widget_report_) widget_report_->end_frame(!gui_.wants_frame());
    if (viewport_.set_display(display)) pacer_.note_change();
    if (const auto key = panels_.take_view_key(); key && viewport_.handle(Typed{*key}))
      pacer_.note_change();
    // The panels may have changed the session, and nothing else would wake the loop for that.
    route_in_order();
    catch_up();
    for (const std::string& warning : renderer_.cache().take_warnings()) {
      fmt::print(stderr, "rigcast-viewer: warning: {}\n", escape_controls(warning));
    }
  }

  // Only motion lowers the quality, so that a highlight does not blur the picture. A frame in which
  // only panels or annotations change keeps the last picture.
  const RenderTarget& picture(PixelSize size, Quality quality, const Region& region) {
    const bool moved = viewport_.motions() != drawn_.motions;
    const auto& scene = viewport_.posed_scene();
    const bool same = !moved && scene == drawn_.scene && drawn_.region.contains(region);
    if (drawn_.quality == pacer_.resting() && (same || (!moved && !poser_.dragging()))) {
      quality = pacer_.resting();
    }
    if (!same || quality != drawn_.quality) {
      drawn_ = {scene, viewport_.motions(), quality, region,
                &renderer_.draw(scene, viewport_.camera(), size, quality, region)};
    }
    return *drawn_.target;
  }

  Window window_;  // Before all that uses its context or wakes it.
  Gui gui_;
  std::optional<WidgetReport> widget_report_;
  Renderer renderer_;
  DrawnPicture drawn_;
  Quality export_quality_;
  FramePacer pacer_;
  Viewport viewport_;
  std::string titled_rig_;
  std::string first_selection_;  // Until the rig has come.
  bool hides_contacts_;
  Session session_;
  Poser poser_;
  panels::Panels panels_;
  std::optional<WindowExport> export_;
  std::deque<InputEvent> unrouted_;
  std::uint64_t buttons_routed_ = 0;
};

}  // namespace

void run_window(const Options& options) { ViewerWindow(options).run(); }

}  // namespace rigcast::viewer
