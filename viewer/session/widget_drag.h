#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "client/drag.h"
#include "viewer/session/session.h"

namespace rigcast::viewer {

// The drags that a panel's widget makes, one after another. It never waits for the network.
class WidgetDrag {
 public:
  // `on_news` is called on another thread after each reply.
  explicit WidgetDrag(std::function<void()> on_change = {}) : on_change_(std::move(on_change)) {}

  // Begins a drag, if none is held.
  void move(const Session& session, v1::DragRequest step);
  // The end queues with the session's calls, so an undo cannot overtake it and a failure is told.
  void end(Session& session, bool keep);

  [[nodiscard]] bool held() const { return held_ != nullptr; }

  // The latest reply of each drag, oldest first, followed once by the last message of one that has
  // ended. A drag that failed ends as if cancelled.
  std::vector<v1::DragResponse> take_replies();

 private:
  std::function<void()> on_change_;
  std::shared_ptr<client::Drag> held_;
  std::shared_ptr<client::Drag> ending_;
};

}  // namespace rigcast::viewer
