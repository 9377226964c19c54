#include "server/live/feed.h"

#include <utility>

namespace rigcast::state {

v1::Presence presence_of(const Watchers& watchers) {
  v1::Presence presence;
  for (const auto& [name, watches] : watchers) {
    v1::Presence::User& user = *presence.add_users();
    user.set_name(name);
    user.set_watches(watches);
  }
  return presence;
}

Feed::Feed(Snapshot first, Clock clock)
    : clock_(std::move(clock)), latest_(std::make_shared<const Snapshot>(std::move(first))) {}

std::shared_ptr<const Snapshot> Feed::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

bool Feed::watched() const {
  const std::lock_guard lock(mutex_);
  return !watchers_.empty();
}

void Feed::publish(std::shared_ptr<const Snapshot> snapshot) {
  const std::lock_guard lock(mutex_);
  // Swapping leaves the old one, and perhaps its whole structure, to be freed outside the lock.
  latest_.swap(snapshot);
  changed_at_ = latest_->time;
  wake_waiting();
}

void Feed::repeat(std::shared_ptr<const Snapshot> snapshot,
                  std::shared_ptr<const v1::Presence> presence, Time changed_at) {
  const std::lock_guard lock(mutex_);
  repeats_ = true;
  latest_.swap(snapshot);
  presence_ = std::move(presence);
  changed_at_ = changed_at;
  wake_waiting();
}

void Feed::close(std::exception_ptr reason) {
  const std::lock_guard lock(mutex_);
  closed_ = std::move(reason);
  wake_waiting();
}

void Feed::require_open() const {
  const std::lock_guard lock(mutex_);
  if (closed_) std::rethrow_exception(closed_);
}

void Feed::count_watchers(const Watchers& watchers, int sign) {
  if (repeats_) return;
  for (const auto& [user, watches] : watchers) {
    const int left = watchers_[user] += sign * watches;
    if (left == 0) watchers_.erase(user);
  }
  presence_ = nullptr;
  changed_at_ = clock_();
  wake_waiting();
}

const std::shared_ptr<const v1::Presence>& Feed::presence() {
  if (!presence_) presence_ = std::make_shared<const v1::Presence>(presence_of(watchers_));
  return presence_;
}

void Feed::wake_waiting() {
  for (const Watch* watch : waiting_) watch->wake_();
  waiting_.clear();
}

Watch::Watch(std::shared_ptr<Feed> feed, Watchers watchers, std::function<void()> wake)
    : feed_(std::move(feed)), watchers_(std::move(watchers)), wake_(std::move(wake)) {
  const std::lock_guard lock(feed_->mutex_);
  feed_->count_watchers(watchers_, 1);
}

Watch::~Watch() {
  const std::lock_guard lock(feed_->mutex_);
  feed_->waiting_.erase(this);
  feed_->count_watchers(watchers_, -1);
}

void Watch::stand_for(Watchers watchers) {
  const std::lock_guard lock(feed_->mutex_);
  feed_->count_watchers(watchers_, -1);
  watchers_ = std::move(watchers);
  feed_->count_watchers(watchers_, 1);
}

std::optional<Update> Watch::next() {
  Update update;
  {
    const std::lock_guard lock(feed_->mutex_);
    if (feed_->closed_) std::rethrow_exception(feed_->closed_);
    const Snapshot& latest = *feed_->latest_;
    if (sequence_ == latest.sequence && (!latest.exists() || presence_ == feed_->presence())) {
      feed_->waiting_.insert(this);
      return std::nullopt;
    }
    update.snapshot = feed_->latest_;
    update.presence = feed_->presence();
    update.time = feed_->changed_at_;
  }
  const Snapshot& now = *update.snapshot;
  sequence_ = now.sequence;
  if (!now.exists()) return update;

  if (rig_id_ != now.rig_id || structure_hash_ != now.stored.structure->hash) {
    rig_id_ = now.rig_id;
    structure_hash_ = now.stored.structure->hash;
    update.new_structure = true;
  }
  update.new_pins = std::exchange(pins_, now.pins) != now.pins || update.new_structure;
  update.new_drags = std::exchange(drags_, now.drags) != now.drags || update.new_structure;
  update.new_deformations =
      std::exchange(deformations_, now.deformations) != now.deformations || update.new_structure;
  update.new_presence =
      std::exchange(presence_, update.presence) != update.presence || update.new_structure;
  update.new_joint_streams = update.new_structure ? !now.joint_streams->streams().empty()
                                                  : joint_streams_ != now.joint_streams;
  update.new_markers =
      update.new_structure ? !now.marker_list->markers().empty() : markers_ != now.marker_list;
  joint_streams_ = now.joint_streams;
  markers_ = now.marker_list;
  return update;
}

}  // namespace rigcast::state
