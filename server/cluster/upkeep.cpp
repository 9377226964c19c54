#include "server/cluster/upkeep.h"

#include <utility>

#include "server/cluster/repeater.h"
#include "server/live/live_rig.h"
#include "server/logs/logs.h"

namespace rigcast::cluster {

Upkeep::Upkeep(Parts parts, std::function<void()> on_lease)
    : parts_(parts),
      on_lease_(std::move(on_lease)),
      lease_(parts.membership.id()),
      follower_(repeat([this] {
        follow_lease();
        return std::chrono::milliseconds(100);
      })),
      tidier_(repeat([this] {
        tidy();
        return std::chrono::seconds(5);
      })) {}

void Upkeep::follow_lease() {
  const journal::ServerId lease = parts_.membership.id();
  if (std::exchange(lease_, lease) != lease) {
    if (lease == 0) parts_.directory.interrupt();
    on_lease_();
    parts_.calls.wake_sessions();
  }
  parts_.registry.drop_lost_rigs();
  parts_.rigs.tidy();
}

void Upkeep::tidy() {
  parts_.owners.forget_old();
  parts_.peers.close_unused_channels();
  if (parts_.membership.id() == 0) return;
  try {
    release_empty_names();
    check_standbys();
  } catch (const Error& error) {
    // Membership reports a database that is away.
    logs::write(logs::Level::kDebug, "upkeep put off", {{"error", error.what()}});
  }
}

// Anyone who may watch can have a name claimed, by waiting for its rig, so claims must not pile up.
void Upkeep::release_empty_names() {
  std::set<std::string> empty;
  for (const std::string& rig : parts_.directory.held_names()) {
    if (parts_.registry.exists(rig)) continue;
    const std::shared_ptr<state::LiveRig> live = parts_.registry.loaded().peek(rig);
    if (live && live->feed().watched()) continue;
    if (empty_names_.contains(rig)) {
      parts_.directory.release(rig);
    } else {
      empty.insert(rig);
    }
  }
  empty_names_ = std::move(empty);
}

void Upkeep::check_standbys() {
  const journal::Replication replication = parts_.directory.replication();
  const bool misleads = replication.synchronous_standbys == 0 && replication.other_standbys > 0;
  if (!std::exchange(has_warned_of_standbys_, misleads) && misleads) {
    logs::warning(
        "the database has only asynchronous standbys; promoting one loses acknowledged changes",
        {{"standbys", replication.other_standbys},
         {"hint", "name one in PostgreSQL's synchronous_standby_names"}});
  }
}

}  // namespace rigcast::cluster
