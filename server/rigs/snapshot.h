#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "rigcast/v1/rig_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"
#include "server/rigs/contents.h"

namespace rigcast::state {

using Time = std::chrono::system_clock::time_point;

// What has to be replayed to read a revision.
struct Backlog {
  std::size_t checkpoint_bytes = 0;
  std::size_t records = 0;  // Those after the checkpoint.
  std::size_t record_bytes = 0;
};

// A rig as the journal has it at one revision.
struct Version {
  std::string name;
  std::string rig_id;
  std::uint64_t revision = 0;
  std::uint64_t first_revision = 0;  // The one that created this rig.
  std::string loaded_hash;           // Its structure as last loaded, before any edits.
  Contents stored;
  Backlog backlog;
  // The journal holds a rig under the name that has not been read, as when it is damaged. Then this
  // version does not exist(), and serves only to delete, replace or mend that rig.
  bool unread = false;
  // Of this server's claim when it read the rig, which each append must show. It is 0 on a lone
  // server, and in a copy of another server's rig.
  std::uint64_t epoch = 0;

  // False for a name that is deleted or not yet loaded. Only `name` and `revision` then hold.
  [[nodiscard]] bool exists() const { return stored.structure != nullptr; }
  [[nodiscard]] const Skeleton& skeleton() const { return stored.skeleton(); }
};

struct ShownMarker {
  v1::MarkerInfo info;
  std::shared_ptr<const v1::Marker> marker;
  std::size_t bytes = 0;
};
using Markers = std::map<std::string, ShownMarker>;

// What readers and watchers see: a version, with all that is transient laid over it. Immutable.
struct Snapshot : Version {
  std::uint64_t sequence = 0;
  Time time;
  std::shared_ptr<const Pose> pose;
  // These six stay the same objects from one snapshot to the next unless they change.
  std::shared_ptr<const v1::PinList> pins;
  std::shared_ptr<const v1::DragList> drags;
  std::shared_ptr<const v1::DeformationList> deformations;
  std::shared_ptr<const v1::JointStreamList> joint_streams;
  std::shared_ptr<const v1::MarkerList> marker_list;
  std::shared_ptr<const Markers> markers;
  std::shared_ptr<const v1::Playback> playback;    // Null if no clip is playing or paused.
  std::shared_ptr<const v1::Recording> recording;  // Null if there is none.

  [[nodiscard]] bool playing() const { return playback && playback->playing(); }
};

v1::RigInfo describe(const Snapshot& snapshot);

google::protobuf::Timestamp to_timestamp(Time time);

// Says in a reply which state it is about.
template <class Response>
void stamp(const Snapshot& snapshot, Response& response) {
  response.set_revision(snapshot.revision);
  response.set_rig_id(snapshot.rig_id);
  response.set_sequence(snapshot.sequence);
}

template <class Response>
void stamp(const v1::RigInfo& rig, Response& response) {
  response.set_revision(rig.revision());
  response.set_rig_id(rig.rig_id());
  response.set_sequence(rig.sequence());
}

}  // namespace rigcast::state
