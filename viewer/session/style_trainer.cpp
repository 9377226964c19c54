#include "viewer/session/style_trainer.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "client/styles.h"

namespace rigcast::viewer {

StyleTrainer::StyleTrainer(client::Client client, std::function<void()> on_change)
    : client_(std::move(client)), on_change_(std::move(on_change)), calls_(on_change_) {}

void StyleTrainer::start(v1::TrainStyleRequest request) {
  if (!name_.empty()) return;
  name_ = request.name();
  progress_ = 0;
  cancelled_ = {};
  calls_.push([this, request = std::move(request),
               cancelled = cancelled_](const std::stop_token& closing) mutable {
    const std::stop_callback on_close(closing, [&] { cancelled.request_stop(); });
    return train(request, cancelled.get_token());
  });
}

std::optional<CallResult> StyleTrainer::take_result() {
  std::vector<CallResult> results = calls_.take_results();
  if (results.empty()) return std::nullopt;
  name_.clear();
  return std::move(results.front());
}

CallResult StyleTrainer::train(const v1::TrainStyleRequest& request, const std::stop_token& stop) {
  const auto on_progress = [this](const v1::TrainStyleResponse& so_far) {
    progress_ = so_far.progress();
    on_change_();
  };
  try {
    const v1::StyleInfo style =
        client::train_style(client_, request, on_progress, {.stop = stop}).style();
    return {.text = fmt::format("Trained '{}' on {} poses. Drag a part, or drag in the map.",
                                style.name(), style.pose_count())};
  } catch (const client::RpcError&) {
    if (!stop.stop_requested()) throw;
    return {.text = "Training was cancelled", .failed = true};
  }
}

}  // namespace rigcast::viewer
