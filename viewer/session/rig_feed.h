#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "client/client.h"
#include "client/mirror/mirror.h"

namespace rigcast::viewer {

struct FeedState {
  std::string rig;  // Empty until one has been chosen.
  std::shared_ptr<const client::MirrorState> mirror;
};

// Follows the named rig or, given no name, the server's first; if that one goes, the first again.
class RigFeed {
 public:
  // `on_change` is called on another thread whenever state() has something new.
  RigFeed(client::Client client, const std::string& rig, std::function<void()> on_change);

  // Never waits for the network.
  [[nodiscard]] FeedState state() const;

 private:
  void keep_choosing(const std::stop_token& stop);
  void choose(const std::stop_token& stop);
  void replace(std::unique_ptr<client::Mirror> mirror, client::MirrorState without_mirror);

  const client::Client client_;
  const std::function<void()> on_change_;

  mutable std::mutex mutex_;
  std::unique_ptr<client::Mirror> mirror_;
  std::shared_ptr<const client::MirrorState> without_mirror_ =
      std::make_shared<client::MirrorState>();

  std::jthread chooser_;  // Last, so that it is joined before the rest ends.
};

// What to tell someone whose server has no rigs.
inline constexpr const char* kHowToLoad = "Load one with: rigcast load FILE";

}  // namespace rigcast::viewer
