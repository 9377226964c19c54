#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "client/client.h"
#include "rigcast/v1/style_service.pb.h"
#include "viewer/session/call_queue.h"

namespace rigcast::viewer {

// Trains one style at a time, on a thread of its own, so that no other call waits behind it.
class StyleTrainer {
 public:
  // `on_news` is called on that thread as training goes on, and when it has ended.
  StyleTrainer(client::Client client, std::function<void()> on_change);

  // Does nothing while another is being trained.
  void start(v1::TrainStyleRequest request);
  void cancel() { cancelled_.request_stop(); }

  // The style that is being trained, until its result is taken. Empty for none.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] double progress() const { return progress_; }  // From 0 to 1.

  // Set once for each training that has ended.
  std::optional<CallResult> take_result();

 private:
  CallResult train(const v1::TrainStyleRequest& request, const std::stop_token& stop);

  const client::Client client_;
  const std::function<void()> on_change_;
  std::string name_;
  std::stop_source cancelled_;
  std::atomic<double> progress_ = 0;
  CallQueue calls_;  // Last, so that it is joined before the rest ends.
};

}  // namespace rigcast::viewer
