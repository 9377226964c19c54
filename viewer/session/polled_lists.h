#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "client/client.h"

namespace rigcast::viewer {

struct RigRevision {
  std::string rig;  // Empty for none.
  std::string rig_id;
  std::uint64_t revision = 0;

  bool operator==(const RigRevision&) const = default;
};

// The lists that the watch stream does not carry, and so are polled.
struct PolledLists {
  struct ListedRig {
    std::string name;
    int joint_count = 0;
    bool damaged = false;
    bool operator==(const ListedRig&) const = default;
  };
  struct NamedPose {
    std::string name;
    std::string user;
    bool operator==(const NamedPose&) const = default;
  };
  struct Style {
    std::string name;
    std::string hash;
    bool operator==(const Style&) const = default;
  };
  struct Change {
    std::uint64_t revision = 0;
    std::string user;
    std::string summary;
    std::int64_t unix_time_s = 0;
    bool operator==(const Change&) const = default;
  };
  static constexpr int kMaxChanges = 500;

  std::string user;
  bool view_only = false;
  std::vector<ListedRig> rigs;

  RigRevision subject;  // What the rest is about.
  std::vector<NamedPose> poses;
  std::vector<Style> styles;
  std::vector<Change> history;  // Newest first.

  bool operator==(const PolledLists&) const = default;
};

// Polls the server for the lists, on a thread of its own.
class ListPoller {
 public:
  // `on_round` is called on that thread every few seconds, and after a change of subject.
  ListPoller(client::Client client, std::function<void()> on_round);

  void follow(const RigRevision& subject);

  // Never null. The pointer changes exactly when the lists do.
  [[nodiscard]] std::shared_ptr<const PolledLists> lists() const;

 private:
  void run(const std::stop_token& stop);

  const client::Client client_;
  const std::function<void()> on_round_;
  mutable std::mutex mutex_;
  std::condition_variable_any subject_changed_;
  RigRevision subject_;
  std::shared_ptr<const PolledLists> lists_ = std::make_shared<PolledLists>();
  std::jthread thread_;  // Last, so that it starts after the rest and is joined before it.
};

}  // namespace rigcast::viewer
