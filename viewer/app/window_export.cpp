#include "viewer/app/window_export.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "common/files/locate.h"
#include "common/files/staged_files.h"
#include "viewer/session/shot/playhead.h"

namespace rigcast::viewer {
namespace {

// Players slow down a GIF whose frames last less than two hundredths of a second.
constexpr double kFastestGifFps = 50;

Display without_highlights(Display display) {
  display.selected_node = display.hovered_node = -1;
  display.also_selected.clear();
  display.colliding_nodes.clear();
  return display;
}

}  // namespace

WindowExport::WindowExport(std::shared_ptr<FileWork::Task> task, const Session& session,
                           const Viewport& viewport, PixelSize size, Quality quality)
    : task_(std::move(task)),
      is_video_(files::extension_of(task_->file.string()) != ".png"),
      fps_(session.playhead().fps()),
      size_(recording_size(task_->file, size)),
      quality_(quality),
      camera_(viewport.camera()),
      film_(*session.state(),
            is_video_ && !session.playhead().clip().empty()
                ? std::optional(session.playhead().clip())
                : std::nullopt,
            without_highlights(viewport.display())) {
  if (files::extension_of(task_->file.string()) == ".gif") fps_ = std::min(fps_, kFastestGifFps);
  camera_.set_free_width(1);
  follower_.follow(*session.skeleton(), session.state()->pose, false, false, camera_);
}

std::optional<Message> WindowExport::advance() {
  std::optional<Message> result;
  const std::string name = task_->file.filename().string();
  try {
    const bool cancels = task_->stop.stop_requested() && !finishing_.valid();
    result = cancels ? Message{fmt::format("Cancelled; {} was not written", name)} : write_more();
  } catch (const std::exception& error) {
    result = {fmt::format("{} was not written: {}", name, error.what()), true};
  }
  task_->is_over = result.has_value();
  return result;
}

std::optional<Message> WindowExport::write_more() {
  if (!is_video_) {
    files::require_writable(task_->file);
    files::StagedFiles staged;
    staged.add(task_->file, encode_png(draw_frame()));
    staged.commit();
    return describe_result();
  }
  const int frames = film_.frame_count(fps_) + 1;  // A shot ends on its last key.
  if (!writer_) writer_ = open_frame_writer(task_->file, size_, fps_);
  if (frame_ < frames) {
    writer_->add(draw_frame());
    task_->share_done = 1.0 * ++frame_ / frames;
    return std::nullopt;
  }
  if (!finishing_.valid())
    finishing_ = std::async(std::launch::async, [this] { writer_->finish(); });
  if (finishing_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    return std::nullopt;
  finishing_.get();
  return describe_result();
}

Picture WindowExport::draw_frame() {
  const auto scene =
      std::make_shared<const PosedScene>(film_.at(film_.span_s().lower + frame_ / fps_));
  follower_.follow(*scene->skeleton, film_.pose(), is_video_, scene->display.follow, camera_);
  return renderer_.draw(scene, camera_, size_, quality_).read();
}

Message WindowExport::describe_result() {
  const std::vector<std::string> warnings = film_.warnings();
  return {with_warnings("Wrote " + task_->file.string(), {warnings.begin(), warnings.end()}),
          !warnings.empty()};
}

}  // namespace rigcast::viewer
