#include "app/viewer_window.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <variant>

#include "app/frame_pacer.h"
#include "app/viewport.h"
#include "render/renderer.h"
#include "session/rig_feed.h"
#include "ui/gui.h"
#include "ui/notices.h"
#include "ui/window.h"

namespace rigcast::viewer {
namespace {

std::string window_title(const std::string& rig) {
  return rig.empty() ? "rigcast" : rig + " - rigcast";
}

Notice notice_for(const FeedState& feed, const std::string& server) {
  const client::MirrorState& state = *feed.mirror;
  switch (state.status) {
    case client::MirrorStatus::kConnecting:
      return {fmt::format("Connecting to {}...", server)};
    case client::MirrorStatus::kLoading:
      return {fmt::format("Loading {}...", feed.rig)};
    case client::MirrorStatus::kLive:
      break;
    case client::MirrorStatus::kNoRig:
      if (feed.rig.empty()) return {"The server has no rigs yet", kHowToLoad};
      return {fmt::format("The server has no rig named '{}'", feed.rig),
              "It will appear here once it is loaded. To see those it has: rigcast list"};
    case client::MirrorStatus::kDisconnected:
      return {state.skeleton ? "Connection lost; trying again" : "No connection; trying again",
              state.message, true};
    case client::MirrorStatus::kFailed:
      return {"The rig cannot be shown; trying again", state.message, true};
  }
  return {};
}

FramePacer pacer_for(const std::optional<Quality>& chosen) {
  if (chosen) return {*chosen, *chosen};
  if (is_software_renderer()) return {kLowQuality, kMediumQuality};
  return {kHighQuality, kHighQuality};
}

class ViewerWindow {
 public:
  explicit ViewerWindow(const Options& options)
      : client_(options.connection),
        window_(options.size, window_title(options.rig)),
        gui_(window_),
        pacer_(pacer_for(options.quality)),
        viewport_(options),
        titled_rig_(options.rig),
        feed_(client_, options.rig, Window::wake) {}

  void run() {
    while (!window_.should_close()) {
      for (const InputEvent& event : window_.wait(pacer_.time_to_next(FramePacer::Clock::now()))) {
        if (handle(event)) pacer_.note_change();
      }
      if (window_.take_damage()) pacer_.note_change();
      follow(feed_.state());
      pacer_.draw_if_due([this](const Quality& quality) { draw(quality); });
    }
  }

 private:
  bool handle(const InputEvent& event) {
    const auto* typed = std::get_if<Typed>(&event);
    if (typed == nullptr || typed->character != '?') return viewport_.handle(event);
    help_shown_ = !help_shown_;
    return true;
  }

  void follow(const FeedState& feed) {
    if (viewport_.follow(feed.mirror)) pacer_.note_change();
    if (feed.rig != titled_rig_) {
      titled_rig_ = feed.rig;
      window_.set_title(window_title(feed.rig));
    }
    if (Notice notice = notice_for(feed, client_.options().server); notice != notice_) {
      notice_ = std::move(notice);
      pacer_.note_change();
    }
  }

  void draw(const Quality& quality) {
    const PixelSize size = window_.size();
    if (size.width == 0 || size.height == 0) return;
    viewport_.set_aspect(size.aspect());
    renderer_.draw(viewport_.posed_scene(), viewport_.camera(), size, quality).copy_to_window();
    gui_.draw([this] {
      draw_notice(notice_, viewport_.has_rig());
      if (help_shown_) {
        draw_key_help(viewport_.display());
      } else {
        draw_key_hint();
      }
    });
    window_.present();
    for (const std::string& warning : renderer_.cache().take_warnings()) {
      fmt::print(stderr, "rigcast-viewer: warning: {}\n", warning);
    }
  }

  client::Client client_;
  Window window_;  // Before all that uses its context or wakes it.
  Gui gui_;
  Renderer renderer_;
  FramePacer pacer_;
  Viewport viewport_;
  std::string titled_rig_;
  Notice notice_;
  bool help_shown_ = false;
  RigFeed feed_;
};

}  // namespace

void run_window(const Options& options) { ViewerWindow(options).run(); }

}  // namespace rigcast::viewer
