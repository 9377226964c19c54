#pragma once

#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>

#include "server/rigs/snapshot.h"

namespace rigcast::state {

using Clock = std::function<Time()>;

// A state for one watcher, with what is new to that watcher.
struct Update {
  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<const v1::Presence> presence;
  Time time;
  bool new_structure = false;  // Implies the others.
  bool new_pins = false;
  bool new_drags = false;
  bool new_deformations = false;
  bool new_presence = false;
  // A new structure implies these two only if their lists are not empty.
  bool new_joint_streams = false;
  bool new_markers = false;
};

class Watch;

// How many watches each user has open.
using Watchers = std::map<std::string, int>;

v1::Presence presence_of(const Watchers& watchers);

// The latest snapshot of one rig, and its watchers. Nothing is queued: a watcher takes whatever is
// latest when it is ready, so one that stalls costs neither time nor memory. Thread-safe, and its
// lock is never held for long.
class Feed {
 public:
  Feed(Snapshot first, Clock clock);

  [[nodiscard]] std::shared_ptr<const Snapshot> latest() const;
  [[nodiscard]] bool watched() const;
  void publish(std::shared_ptr<const Snapshot> snapshot);

  // For a feed that repeats another server's, which knows of all the watchers.
  void repeat(std::shared_ptr<const Snapshot> snapshot,
              std::shared_ptr<const v1::Presence> presence, Time changed_at);

  // From now on each watch throws `reason`, as does require_open().
  void close(std::exception_ptr reason);
  void require_open() const;

 private:
  friend class Watch;

  void count_watchers(const Watchers& watchers, int sign);
  const std::shared_ptr<const v1::Presence>& presence();
  void wake_waiting();

  Clock clock_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> latest_;
  Time changed_at_;
  std::unordered_set<Watch*> waiting_;
  Watchers watchers_;
  bool repeats_ = false;
  std::exception_ptr closed_;
  std::shared_ptr<const v1::Presence> presence_;  // Null until asked for, after each change.
};

// One watcher's place in a feed. It is used from one thread at a time.
class Watch {
 public:
  // `wake` runs on a publisher's thread under the feed's lock: it must only signal another thread.
  Watch(std::shared_ptr<Feed> feed, Watchers watchers, std::function<void()> wake);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  // The latest state, unless that was the last one returned. Then `wake` will be called, once, when
  // there is another.
  std::optional<Update> next();

  // One watch can stand for all the watchers on another server.
  void stand_for(Watchers watchers);

 private:
  friend class Feed;

  std::shared_ptr<Feed> feed_;
  Watchers watchers_;
  std::function<void()> wake_;

  // What it has seen. It does not hold the snapshot, which would keep an old structure alive.
  std::optional<std::uint64_t> sequence_;
  std::string rig_id_;
  std::string structure_hash_;
  std::shared_ptr<const v1::PinList> pins_;
  std::shared_ptr<const v1::DragList> drags_;
  std::shared_ptr<const v1::DeformationList> deformations_;
  std::shared_ptr<const v1::Presence> presence_;
  std::shared_ptr<const v1::JointStreamList> joint_streams_;
  std::shared_ptr<const v1::MarkerList> markers_;
};

}  // namespace rigcast::state
