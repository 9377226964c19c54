#pragma once

#include <future>
#include <memory>
#include <optional>

#include "viewer/app/film.h"
#include "viewer/app/frame_writer.h"
#include "viewer/app/viewport.h"
#include "viewer/render/renderer.h"
#include "viewer/session/shot/file_work.h"

namespace rigcast::viewer {

// Writes the window's picture, or a video of its clip, from its camera. It draws a frame at a time
// in the window's context, so that the window goes on working.
class WindowExport {
 public:
  WindowExport(std::shared_ptr<FileWork::Task> task, const Session& session,
               const Viewport& viewport, PixelSize size, Quality quality);

  // Gives what to tell the user once it is over, be it done, failed or cancelled.
  std::optional<Message> advance();

 private:
  std::optional<Message> write_more();
  Picture draw_frame();
  Message describe_result();

  std::shared_ptr<FileWork::Task> task_;
  bool is_video_;
  double fps_;
  PixelSize size_;
  Quality quality_;
  OrbitCamera camera_;
  CameraFollower follower_;
  Film film_;
  Renderer renderer_;
  int frame_ = 0;
  std::unique_ptr<FrameWriter> writer_;
  std::future<void> finishing_;  // After the writer, so that it is waited for first.
};

}  // namespace rigcast::viewer
