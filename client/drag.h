#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/client.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::client {

// One drag of a rig. Only await_answer(), finish() and the destructor ever wait for the network.
// It begins at the first server of the client's list that answers. After that, losing the server
// ends it with an error.
class Drag {
 public:
  // `on_news` is called on another thread after each reply, and once the drag is done().
  Drag(Client client, std::string rig, std::function<void()> on_news = {});
  // Cancels a drag that was not committed, and waits a few seconds at most for the stream to end.
  ~Drag();
  Drag(const Drag&) = delete;
  Drag& operator=(const Drag&) = delete;

  // Replaces any step that is not yet sent. Its `rig` is filled in, and its `step` if that is 0.
  void move(v1::DragRequest step);

  // Each ends the drag; the first to be called counts. commit() keeps the last step.
  void commit();
  void cancel();

  // The answer to the latest step that has one.
  [[nodiscard]] std::optional<v1::DragResponse> latest() const;

  // Waits for the answer to the last step. Nothing if the stream ends first; finish() says why.
  [[nodiscard]] std::optional<v1::DragResponse> await_answer() const;

  // Whether the stream has ended, so that finish() returns at once. An error ends it early.
  [[nodiscard]] bool done() const;

  // Commits unless cancelled, waits, and returns the server's last message or throws RpcError.
  v1::DragResponse finish();

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace rigcast::client
