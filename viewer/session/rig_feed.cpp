#include "viewer/session/rig_feed.h"

#include <chrono>
#include <condition_variable>
#include <utility>

#include "rigcast/v1/rig_service.pb.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::milliseconds kPauseBetweenChoices{400};
constexpr std::chrono::seconds kListTimeout{5};

}  // namespace

RigFeed::RigFeed(client::Client client, const std::string& rig, std::function<void()> on_change)
    : client_(std::move(client)), on_change_(std::move(on_change)) {
  if (rig.empty()) {
    chooser_ = std::jthread([this](const std::stop_token& stop) { keep_choosing(stop); });
  } else {
    mirror_ = std::make_unique<client::Mirror>(client_, rig, on_change_);
  }
}

FeedState RigFeed::state() const {
  const std::lock_guard lock(mutex_);
  return mirror_ ? FeedState{mirror_->rig(), mirror_->state()} : FeedState{"", without_mirror_};
}

void RigFeed::keep_choosing(const std::stop_token& stop) {
  std::mutex pause_mutex;
  std::unique_lock pause_lock(pause_mutex);
  std::condition_variable_any pause;
  while (!stop.stop_requested()) {
    const FeedState now = state();
    if (now.rig.empty() || now.mirror->status == client::MirrorStatus::kNoRig) choose(stop);
    pause.wait_for(pause_lock, stop, kPauseBetweenChoices, [] { return false; });
  }
}

void RigFeed::choose(const std::stop_token& stop) {
  using enum client::MirrorStatus;
  v1::ListRigsRequest request;
  request.set_page_size(1);
  try {
    const auto list =
        client_.call<v1::ListRigsResponse>(request, {.timeout = kListTimeout, .stop = stop});
    if (list.rigs().empty()) {
      replace(nullptr, {.status = kNoRig});
    } else {
      replace(std::make_unique<client::Mirror>(client_, list.rigs(0).name(), on_change_), {});
    }
  } catch (const client::RpcError& error) {
    const bool unreached = error.code() == grpc::StatusCode::UNAVAILABLE ||
                           error.code() == grpc::StatusCode::DEADLINE_EXCEEDED;
    replace(nullptr, {.status = unreached ? kDisconnected : kFailed, .message = error.what()});
  }
}

void RigFeed::replace(std::unique_ptr<client::Mirror> mirror, client::MirrorState without_mirror) {
  {
    // The old mirror is joined after the lock is released, as state() must not wait for that.
    const std::lock_guard lock(mutex_);
    // An unchanged answer must not cost a frame.
    if (!mirror && !mirror_ && without_mirror.status == without_mirror_->status &&
        without_mirror.message == without_mirror_->message) {
      return;
    }
    mirror_.swap(mirror);
    without_mirror_ = std::make_shared<const client::MirrorState>(std::move(without_mirror));
  }
  on_change_();
}

}  // namespace rigcast::viewer
