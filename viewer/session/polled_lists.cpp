#include "viewer/session/polled_lists.h"

#include <chrono>
#include <utility>

#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "rigcast/v1/rig_service.pb.h"
#include "rigcast/v1/style_service.pb.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::seconds kPauseBetweenRounds{2};
// A script may change a rig a thousand times a second; nobody reads lists that fast.
constexpr std::chrono::milliseconds kLeastPause{150};
constexpr std::chrono::seconds kPollTimeout{5};

void poll_server(const client::Client& client, const client::CallOptions& options,
                 PolledLists& lists) {
  const auto who = client.call<v1::WhoAmIResponse>(v1::WhoAmIRequest(), options);
  lists.user = who.name();
  lists.view_only = who.role() != v1::ROLE_EDIT;
  const auto list = client.call_paged<v1::ListRigsResponse>(v1::ListRigsRequest(), options);
  lists.rigs.clear();
  for (const v1::RigInfo& rig : list.rigs()) {
    lists.rigs.push_back({rig.name(), static_cast<int>(rig.joint_count()), !rig.damage().empty()});
  }
}

void poll_rig(const client::Client& client, const client::CallOptions& options,
              const RigRevision& subject, PolledLists& lists) {
  v1::ListNamedPosesResponse poses;
  v1::ListStylesResponse styles;
  v1::ListHistoryResponse history;
  if (!subject.rig.empty()) {
    v1::ListNamedPosesRequest list_poses;
    list_poses.set_rig(subject.rig);
    client.call_paged(list_poses, poses, options);
    v1::ListStylesRequest list_styles;
    list_styles.set_rig(subject.rig);
    client.call_paged(list_styles, styles, options);
    v1::ListHistoryRequest list_history;
    list_history.set_rig(subject.rig);
    list_history.set_page_size(PolledLists::kMaxChanges);
    client.call(list_history, history, options);
  }
  lists.subject = subject;
  lists.poses.clear();
  for (const v1::NamedPoseInfo& pose : poses.poses()) {
    lists.poses.push_back({pose.name(), pose.user()});
  }
  lists.styles.clear();
  for (const v1::StyleInfo& style : styles.styles()) {
    lists.styles.push_back({style.name(), style.hash()});
  }
  lists.history.clear();
  for (const v1::Change& change : history.changes()) {
    lists.history.push_back(
        {change.revision(), change.user(), change.summary(), change.time().seconds()});
  }
}

// Returns what could be learnt. Failures are the mirror's to report, and the next round asks again.
PolledLists refreshed(const client::Client& client, const std::stop_token& stop,
                      const RigRevision& subject, PolledLists lists) {
  const client::CallOptions options{.timeout = kPollTimeout, .stop = stop};
  try {
    poll_server(client, options, lists);
    if (lists.subject != subject) poll_rig(client, options, subject, lists);
  } catch (const client::RpcError&) {
    return lists;
  }
  return lists;
}

}  // namespace

ListPoller::ListPoller(client::Client client, std::function<void()> on_round)
    : client_(std::move(client)),
      on_round_(std::move(on_round)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void ListPoller::follow(const RigRevision& subject) {
  const std::lock_guard lock(mutex_);
  if (subject == subject_) return;
  subject_ = subject;
  subject_changed_.notify_one();
}

std::shared_ptr<const PolledLists> ListPoller::lists() const {
  const std::lock_guard lock(mutex_);
  return lists_;
}

void ListPoller::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const RigRevision subject = subject_;
    const std::shared_ptr<const PolledLists> old = lists_;
    lock.unlock();
    PolledLists next = refreshed(client_, stop, subject, *old);
    const bool changed = next != *old;
    lock.lock();
    if (changed) lists_ = std::make_shared<const PolledLists>(std::move(next));
    on_round_();
    subject_changed_.wait_for(lock, stop, kLeastPause, [] { return false; });
    subject_changed_.wait_for(lock, stop, kPauseBetweenRounds, [&] { return subject_ != subject; });
  }
}

}  // namespace rigcast::viewer
