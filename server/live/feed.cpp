#include "server/live/feed.h"

#include <utility>

namespace rigcast::state {

Feed::Feed(Snapshot first, Clock clock)
    : clock_(std::move(clock)), latest_(std::make_shared<const Snapshot>(std::move(first))) {}

std::shared_ptr<const Snapshot> Feed::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

bool Feed::watched() const {
  const std::lock_guard lock(mutex_);
  return !watches_by_user_.empty();
}

void Feed::publish(std::shared_ptr<const Snapshot> snapshot) {
  const std::lock_guard lock(mutex_);
  // Swapping leaves the old one, and perhaps its whole structure, to be freed outside the lock.
  latest_.swap(snapshot);
  changed_at_ = latest_->time;
  wake_waiting();
}

void Feed::count_watch(const std::string& user, int change) {
  const int watches = watches_by_user_[user] += change;
  if (watches == 0) watches_by_user_.erase(user);
  presence_ = nullptr;
  changed_at_ = clock_();
  wake_waiting();
}

const std::shared_ptr<const v1::Presence>& Feed::presence() {
  if (!presence_) {
    auto presence = std::make_shared<v1::Presence>();
    for (const auto& [name, watches] : watches_by_user_) {
      v1::Presence::User& user = *presence->add_users();
      user.set_name(name);
      user.set_watches(watches);
    }
    presence_ = std::move(presence);
  }
  return presence_;
}

void Feed::wake_waiting() {
  for (const Watch* watch : waiting_) watch->wake_();
  waiting_.clear();
}

Watch::Watch(std::shared_ptr<Feed> feed, std::string user, std::function<void()> wake)
    : feed_(std::move(feed)), user_(std::move(user)), wake_(std::move(wake)) {
  const std::lock_guard lock(feed_->mutex_);
  feed_->count_watch(user_, 1);
}

Watch::~Watch() {
  const std::lock_guard lock(feed_->mutex_);
  feed_->waiting_.erase(this);
  feed_->count_watch(user_, -1);
}

std::optional<Update> Watch::next() {
  Update update;
  {
    const std::lock_guard lock(feed_->mutex_);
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
