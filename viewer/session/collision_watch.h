#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "client/client.h"
#include "client/mirror/mirror.h"
#include "rigcast/v1/collision_service.pb.h"

namespace rigcast::viewer {

// What collides in a rig.
struct Collided {
  std::shared_ptr<const Skeleton> skeleton;
  std::vector<int> nodes;  // Sorted.
  std::string summary;     // For the status line. Empty if there is nothing to say.

  bool operator==(const Collided&) const = default;
};

// Asks the server. `request` names the rig and the pose.
Collided find_collided(const client::Client& client,
                       const std::shared_ptr<const Skeleton>& skeleton,
                       const v1::CheckCollisionsRequest& request,
                       const client::CallOptions& options = {});

// Has the server check a rig whenever its pose has changed, on a thread of its own.
class CollisionWatch {
 public:
  // `on_news` is called on that thread.
  CollisionWatch(client::Client client, std::function<void()> on_news);

  // Unless `wanted`, it only finds out whether the rig is solid.
  void follow(const std::string& rig, const std::shared_ptr<const client::MirrorState>& state,
              bool wanted);

  // Never null. The pointer changes exactly when what collides does.
  [[nodiscard]] std::shared_ptr<const Collided> collided() const;

  // The id of the last rig that was found to be made of solid bodies: it has collision shapes, or
  // its visible ones are free at rest. Most others are drawn without a thought for collisions.
  [[nodiscard]] std::string solid_rig_id() const;

 private:
  struct Subject {
    std::string rig;
    std::shared_ptr<const client::MirrorState> state;
    bool wanted = false;
  };

  void run(const std::stop_token& stop);

  const client::Client client_;
  const std::function<void()> on_news_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Subject subject_;
  bool is_stale_ = false;
  std::shared_ptr<const Collided> collided_ = std::make_shared<Collided>();
  std::string solid_rig_id_;
  std::jthread thread_;  // Last, so that it starts after the rest and is joined before it.
};

}  // namespace rigcast::viewer
