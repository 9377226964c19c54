#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "client/client.h"
#include "common/kinematics/skeleton.h"
#include "common/model/marker.h"
#include "common/wire/assets.h"
#include "common/wire/mesh/draping.h"
#include "rigcast/v1/watch_service.pb.h"

namespace rigcast::client {

enum class MirrorStatus {
  kConnecting,  // Nothing has been heard yet.
  kLoading,     // A structure and its assets are being fetched.
  kLive,
  kNoRig,         // The server has no rig of this name, for now.
  kDisconnected,  // The server cannot be reached.
  kFailed,        // The server refused, say for want of a token, or sent what cannot be used.
};

// All that is known of a rig at one moment. Unless the status is kLive or kNoRig, the fields after
// `message` are as they last were.
struct MirrorState {
  MirrorStatus status = MirrorStatus::kConnecting;
  std::string message;  // For the user, with kDisconnected and kFailed.

  // With the data of all its assets. Null before the first state and with kNoRig. The pointer
  // changes only with the structure, and assets that survive the change keep theirs.
  std::shared_ptr<const Skeleton> skeleton;
  Pose pose;  // Whole, and always of `skeleton`.

  std::string rig_id;
  std::uint64_t revision = 0;
  std::uint64_t sequence = 0;
  // From the server's publishing a pose to its arrival, as far as the two clocks agree.
  double delay_s = 0;

  v1::PinList pins;
  v1::Presence presence;
  v1::DragList drags;
  v1::JointStreamList joint_streams;
  MarkerPtrs markers;
  std::optional<v1::Playback> playback;  // While a clip is playing or paused.
  std::optional<v1::Recording> recording;

  v1::DeformationList deformations;
  deform::DrapedMeshes draped;  // One for each of those. A pointer changes only with its shape.
};

// The nodes whose joints a stream shows beyond their limits.
std::vector<int> nodes_beyond_limits(const MirrorState& state);

// Keeps a copy of one rig up to date, on a thread of its own. It never gives up: a lost server, a
// deleted rig and a refusal each show in the status until they pass.
class Mirror {
 public:
  // `on_change` is called on the mirror's thread whenever state() has something new.
  Mirror(Client client, std::string rig, std::function<void()> on_change = {});

  // Never null and never waits for the network. The pointer changes exactly when the state does.
  [[nodiscard]] std::shared_ptr<const MirrorState> state() const;

  [[nodiscard]] const std::string& rig() const { return rig_; }

 private:
  void run(const std::stop_token& stop);
  void apply(const v1::WatchRigResponse& update, const std::stop_token& stop);
  void load_structure(const std::string& hash, const std::stop_token& stop);
  MarkerPtrs load_markers(const v1::MarkerList& list, const std::stop_token& stop);
  void set_status(MirrorStatus status, const std::string& message = "");
  void publish(MirrorState next);

  const Client client_;
  const std::string rig_;
  const std::function<void()> on_change_;

  // The mirror's thread alone uses these. The skeleton outlasts a deletion, to keep its assets.
  wire::AssetCache assets_;
  std::string structure_hash_;
  std::shared_ptr<const Skeleton> skeleton_;
  std::map<std::uint64_t, std::shared_ptr<const Marker>> marker_by_version_;
  deform::SolverCache solvers_;
  wire::Draping draping_{solvers_};

  mutable std::mutex mutex_;
  std::shared_ptr<const MirrorState> state_ = std::make_shared<MirrorState>();

  std::jthread thread_;  // Last, so that it starts after the rest and is joined before it.
};

}  // namespace rigcast::client
