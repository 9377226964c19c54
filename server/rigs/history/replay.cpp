#include "server/rigs/history/replay.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "server/rigs/history/delta.h"

namespace rigcast::state {

void parse_stored(const std::string& bytes, google::protobuf::Message& message) {
  if (!message.ParseFromString(bytes)) {
    fail(ErrorCode::kDataLoss, "a stored {} is damaged", message.GetDescriptor()->name());
  }
}

Replay::Replay(std::string rig, const journal::Entry& checkpoint) {
  internal::Checkpoint stored;
  parse_stored(checkpoint.bytes, stored);
  version_ = {.name = std::move(rig),
              .rig_id = stored.rig_id(),
              .revision = checkpoint.revision,
              .first_revision = stored.first_revision(),
              .loaded_hash = stored.loaded_hash(),
              .backlog = {.checkpoint_bytes = checkpoint.bytes.size()}};
  take(stored.contents());
}

std::optional<Replay> Replay::from_creation(const v1::RigInfo& rig, const journal::Entry& entry) {
  internal::Record record;
  parse_stored(entry.bytes, record);
  if (!record.has_change() || record.has_backward() || rig.rig_id().empty()) return std::nullopt;
  internal::Checkpoint checkpoint;
  checkpoint.set_rig_id(rig.rig_id());
  checkpoint.set_first_revision(entry.revision);
  checkpoint.set_loaded_hash(record.forward().structure_hash());
  *checkpoint.mutable_contents() = record.forward();
  return Replay(rig.name(), {entry.revision, checkpoint.SerializeAsString()});
}

void Replay::advance(const journal::Entry& entry) {
  internal::Record record;
  parse_stored(entry.bytes, record);
  if (entry.revision != revision() + 1 || !record.has_change()) {
    fail(ErrorCode::kDataLoss, "the record of revision {} has been lost", revision() + 1);
  }
  if (!record.forward().structure_hash().empty() && !record.replays_by_name()) {
    fail(ErrorCode::kDataLoss, "the checkpoint of revision {} is damaged", entry.revision);
  }
  take(record.forward());
  if (!record.loaded_hash().empty()) version_.loaded_hash = record.loaded_hash();
  version_.revision = entry.revision;
  ++version_.backlog.records;
  version_.backlog.record_bytes += entry.bytes.size();
}

void Replay::take(const internal::Delta& delta) {
  if (!delta.structure_hash().empty()) structure_hash_ = delta.structure_hash();
  for (const internal::JointNumbers& saved : delta.joints()) joints_[saved.joint()] = saved;
  apply_items(delta, items_);
}

Version Replay::finish(Structures& structures) && {
  const Contents at_rest = with_structure({}, structures.open(structure_hash_));
  Pose pose = *at_rest.pose;
  for (const auto& [name, saved] : joints_) {
    if (const SkeletonJoint* joint = joint_for(at_rest.skeleton(), saved)) {
      std::ranges::copy(saved.numbers(), pose.begin() + joint->offset);
    }
  }
  version_.stored = with_items(with_pose(at_rest, std::move(pose)), std::move(items_));
  return std::move(version_);
}

}  // namespace rigcast::state
