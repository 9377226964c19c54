#include "client/mirror/mirror.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <utility>

#include "client/transfer.h"
#include "client/watch.h"
#include "common/base/error.h"
#include "common/wire/marker.h"

namespace rigcast::client {
namespace {

constexpr std::chrono::seconds kPauseAfterFailure{1};

double seconds_since(const google::protobuf::Timestamp& time) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return std::max(0.0, now.count() - static_cast<double>(time.seconds()) - 1e-9 * time.nanos());
}

void sleep_unless_stopped(std::chrono::seconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

std::vector<int> nodes_beyond_limits(const MirrorState& state) {
  std::vector<int> nodes;
  if (!state.skeleton) return nodes;
  for (const v1::JointStreamList::Stream& stream : state.joint_streams.streams()) {
    for (const std::string& name : stream.joints_beyond_limits()) {
      const int joint = state.skeleton->joint_index.find(name);
      if (joint >= 0) nodes.push_back(state.skeleton->joints[joint].node);
    }
  }
  return nodes;
}

Mirror::Mirror(Client client, std::string rig, std::function<void()> on_change)
    : client_(std::move(client)),
      rig_(std::move(rig)),
      on_change_(std::move(on_change)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::shared_ptr<const MirrorState> Mirror::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

void Mirror::run(const std::stop_token& stop) {
  const auto on_state = [&](const v1::WatchRigResponse& update) {
    apply(update, stop);
    return true;
  };
  const auto on_lost = [this](const RpcError& error) {
    set_status(MirrorStatus::kDisconnected, error.what());
  };
  while (!stop.stop_requested()) {
    try {
      watch(client_, rig_, on_state, {.wait = true, .on_lost = on_lost, .stop = stop});
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      set_status(MirrorStatus::kFailed, error.what());
      sleep_unless_stopped(kPauseAfterFailure, stop);
    }
  }
}

void Mirror::apply(const v1::WatchRigResponse& update, const std::stop_token& stop) {
  const bool stands_alone = update.has_snapshot() || update.deleted();
  MirrorState next = stands_alone ? MirrorState{} : *state();
  if (update.has_snapshot()) {
    load_structure(update.snapshot().structure_hash(), stop);
    next.skeleton = skeleton_;
  }
  next.status = next.skeleton ? MirrorStatus::kLive : MirrorStatus::kNoRig;
  next.pose.assign(update.pose().begin(), update.pose().end());
  if (next.skeleton && next.pose.size() != next.skeleton->rest_pose.size()) {
    fail(ErrorCode::kDataLoss, "the server sent a pose of {} numbers for a rig that has {}",
         next.pose.size(), next.skeleton->rest_pose.size());
  }
  // A state that opens a stream, or is repeated for a new watcher, may be days old: not a delay.
  if (!stands_alone && update.sequence() != next.sequence) {
    next.delay_s = seconds_since(update.publish_time());
  }
  next.rig_id = update.rig_id();
  next.revision = update.revision();
  next.sequence = update.sequence();
  if (update.has_pins()) next.pins = update.pins();
  if (update.has_presence()) next.presence = update.presence();
  if (update.has_drags()) next.drags = update.drags();
  if (update.has_joint_streams()) next.joint_streams = update.joint_streams();
  if (next.skeleton && (update.has_markers() || stands_alone)) {
    next.markers = load_markers(update.markers(), stop);
  }
  next.playback = update.has_playback() ? std::optional(update.playback()) : std::nullopt;
  next.recording = update.has_recording() ? std::optional(update.recording()) : std::nullopt;
  if (update.has_deformations() && next.skeleton) {
    next.deformations = update.deformations();
    next.draped =
        draping_.follow(*next.skeleton, next.deformations, [&] { return stop.stop_requested(); });
  }
  publish(std::move(next));
}

void Mirror::load_structure(const std::string& hash, const std::stop_token& stop) {
  if (skeleton_ && hash == structure_hash_) return;
  set_status(MirrorStatus::kLoading);
  const auto fetch = [&](const std::string& asset) {
    return download_asset(client_, asset, {.stop = stop});
  };
  Rig rig = wire::decode_structure(fetch(hash));
  assets_.attach(rig, fetch);
  skeleton_ = std::make_shared<const Skeleton>(compile(std::move(rig)));
  structure_hash_ = hash;
}

MarkerPtrs Mirror::load_markers(const v1::MarkerList& list, const std::stop_token& stop) {
  const auto known = std::exchange(marker_by_version_, {});
  MarkerPtrs markers;
  for (const v1::MarkerInfo& info : list.markers()) {
    if (const auto found = known.find(info.version()); found != known.end()) {
      markers.push_back(marker_by_version_[info.version()] = found->second);
      continue;
    }
    v1::GetMarkerRequest request;
    request.set_rig(rig_);
    request.set_name(info.name());
    try {
      const auto reply = client_.call<v1::GetMarkerResponse>(request, {.stop = stop});
      markers.push_back(
          std::make_shared<const Marker>(wire::read_marker(reply.marker(), skeleton_->size)));
      marker_by_version_[reply.info().version()] = markers.back();
    } catch (const RpcError& error) {
      // It has been removed since, as the next state will say.
      if (error.code() != grpc::NOT_FOUND) throw;
    }
  }
  return markers;
}

void Mirror::set_status(MirrorStatus status, const std::string& message) {
  const auto current = state();
  if (current->status == status && current->message == message) return;
  MirrorState next = *current;
  next.status = status;
  next.message = message;
  publish(std::move(next));
}

void Mirror::publish(MirrorState next) {
  auto fresh = std::make_shared<const MirrorState>(std::move(next));
  {
    const std::lock_guard lock(mutex_);
    state_.swap(fresh);
  }
  if (on_change_) on_change_();
}

}  // namespace rigcast::client
