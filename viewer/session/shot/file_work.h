#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "viewer/session/session.h"

namespace rigcast::viewer {

// Writes files, one at a time, and adds clips from them.
class FileWork {
 public:
  struct Task {
    std::filesystem::path file;
    std::stop_source stop;
    std::atomic<double> share_done = -1;  // Below 0 if it is not known.
    std::atomic<bool> is_over = false;
  };

  explicit FileWork(Session& session) : session_(session) {}

  // The extension gives the format. Where that holds one clip, it is the playhead's.
  void write(const std::filesystem::path& file);
  // A humanoid's clip is retargeted. `clip` may be empty if the file has only one.
  void add_clip(const std::filesystem::path& file, const std::string& clip);

  // Null unless a file is being written.
  [[nodiscard]] Task* task() const { return task_ && !task_->is_over ? task_.get() : nullptr; }
  // A picture or a video is left to the window, which alone can draw it.
  std::shared_ptr<Task> take_task_to_draw() { return std::exchange(to_draw_, nullptr); }

 private:
  Session& session_;
  std::shared_ptr<Task> task_;
  std::shared_ptr<Task> to_draw_;
};

}  // namespace rigcast::viewer
