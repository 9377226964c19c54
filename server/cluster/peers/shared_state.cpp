#include "server/cluster/peers/shared_state.h"

#include <google/protobuf/util/time_util.h>

#include <utility>

#include "common/base/error.h"

namespace rigcast::cluster {
namespace {

template <class Value>
std::shared_ptr<const Value> share(const Value& value) {
  return std::make_shared<const Value>(value);
}

std::shared_ptr<const Pose> read_packed_pose(const google::protobuf::RepeatedField<double>& numbers,
                                             const Skeleton& skeleton) {
  if (std::cmp_not_equal(numbers.size(), skeleton.rest_pose.size())) {
    fail(ErrorCode::kFailedPrecondition,
         "its owner packs a pose in another way; run the same release on every server");
  }
  return std::make_shared<const Pose>(numbers.begin(), numbers.end());
}

void read_stored(const internal::SharedState::Stored& stored, state::Version& version) {
  version.first_revision = stored.first_revision();
  version.loaded_hash = stored.loaded_hash();
  version.stored.pose = read_packed_pose(stored.pose(), version.skeleton());
  state::Items items;
  for (const internal::Item& item : stored.items()) state::put(items, item);
  version.stored = state::with_items(std::move(version.stored), std::move(items));
}

}  // namespace

void write_shown(const state::Update& update, internal::SharedState& out) {
  const state::Snapshot& now = *update.snapshot;
  state::stamp(now, out);
  *out.mutable_time() = state::to_timestamp(now.time);
  if (!now.exists()) return;
  out.set_structure_hash(now.stored.structure->hash);
  out.mutable_pose()->Add(now.pose->begin(), now.pose->end());
  const bool whole = update.new_structure;
  if (whole || update.new_pins) *out.mutable_pins() = *now.pins;
  if (whole || update.new_drags) *out.mutable_drags() = *now.drags;
  if (whole || update.new_deformations) *out.mutable_deformations() = *now.deformations;
  if (whole || update.new_joint_streams) *out.mutable_joint_streams() = *now.joint_streams;
  if (whole || update.new_markers) *out.mutable_markers() = *now.marker_list;
  if (now.playback) *out.mutable_playback() = *now.playback;
  if (now.recording) *out.mutable_recording() = *now.recording;
}

void write_shown(std::shared_ptr<const state::Snapshot> snapshot, internal::SharedState& out) {
  state::Update whole;
  whole.snapshot = std::move(snapshot);
  whole.new_structure = true;
  write_shown(whole, out);
}

void write_stored(const state::Version& version, internal::SharedState::Stored& out) {
  out.set_first_revision(version.first_revision);
  out.set_loaded_hash(version.loaded_hash);
  out.mutable_pose()->Add(version.stored.pose->begin(), version.stored.pose->end());
  for (const auto& [key, item] : *version.stored.items) *out.add_items() = item;
}

std::shared_ptr<const state::Snapshot> read_state(const std::string& rig,
                                                  const internal::SharedState& message,
                                                  const state::Snapshot& before,
                                                  state::Structures& structures) {
  auto now = std::make_shared<state::Snapshot>(before);
  now->name = rig;
  now->revision = message.revision();
  now->rig_id = message.rig_id();
  now->sequence = message.sequence();
  now->time = read_time(message.time());
  now->playback = message.has_playback() ? share(message.playback()) : nullptr;
  now->recording = message.has_recording() ? share(message.recording()) : nullptr;
  if (message.structure_hash().empty()) {
    now->stored = {};
    return now;
  }
  if (!before.exists() || before.stored.structure->hash != message.structure_hash())
    now->stored.structure = structures.open(message.structure_hash());
  now->pose = read_packed_pose(message.pose(), now->skeleton());
  if (message.has_stored()) read_stored(message.stored(), *now);
  if (message.has_pins()) now->pins = share(message.pins());
  if (message.has_drags()) now->drags = share(message.drags());
  if (message.has_deformations()) now->deformations = share(message.deformations());
  if (message.has_joint_streams()) now->joint_streams = share(message.joint_streams());
  if (message.has_markers()) now->marker_list = share(message.markers());
  if (!now->markers) now->markers = share(state::Markers());
  return now;
}

state::Time read_time(const google::protobuf::Timestamp& time) {
  return state::Time(
      std::chrono::microseconds(google::protobuf::util::TimeUtil::TimestampToMicroseconds(time)));
}

}  // namespace rigcast::cluster
