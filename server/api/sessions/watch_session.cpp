#include "server/api/sessions/watch_session.h"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>

#include "common/base/error.h"
#include "server/api/sessions/errand.h"

namespace rigcast::api {
namespace {

constexpr std::size_t kNumbersPerPiece = std::size_t{1} << 17;  // 1 MiB.

void write_all_but_pose(const state::Update& update, v1::WatchRigResponse& out) {
  const state::Snapshot& snapshot = *update.snapshot;
  *out.mutable_publish_time() = state::to_timestamp(update.time);
  out.set_deleted(!snapshot.exists());
  if (update.new_structure) *out.mutable_snapshot() = state::describe(snapshot);
  if (update.new_pins) *out.mutable_pins() = *snapshot.pins;
  if (update.new_drags) *out.mutable_drags() = *snapshot.drags;
  if (update.new_deformations) *out.mutable_deformations() = *snapshot.deformations;
  if (update.new_presence) *out.mutable_presence() = *update.presence;
  if (update.new_joint_streams) *out.mutable_joint_streams() = *snapshot.joint_streams;
  if (update.new_markers) *out.mutable_markers() = *snapshot.marker_list;
  if (snapshot.playback) *out.mutable_playback() = *snapshot.playback;
  if (snapshot.recording) *out.mutable_recording() = *snapshot.recording;
}

void write_piece(const state::Update& update, std::size_t offset, v1::WatchRigResponse& out) {
  const state::Snapshot& snapshot = *update.snapshot;
  state::stamp(snapshot, out);
  if (offset == 0) write_all_but_pose(update, out);
  if (snapshot.exists()) {
    const Pose& pose = *snapshot.pose;
    const std::size_t end = std::min(pose.size(), offset + kNumbersPerPiece);
    out.mutable_pose()->Add(pose.data() + offset, pose.data() + end);
    out.set_pose_offset(offset);
    out.set_more(end < pose.size());
  }
}

class WatchSession final : public SessionOf<v1::WatchRigRequest, v1::WatchRigResponse> {
 public:
  explicit WatchSession(SessionContext context) : context_(std::move(context)) {}

  void end_input() override {
    if (!named_) refuse("the stream ended before it named a rig");
    credits_.reset();
  }

  Output poll() override {
    if (!opener_.collect()) return {};
    if (!watch_ || (credits_ && *credits_ == 0)) return {};
    if (!sending_) sending_ = watch_->next();
    if (!sending_) return {};

    auto piece = std::make_unique<v1::WatchRigResponse>();
    write_piece(*sending_, offset_, *piece);
    if (credits_) --*credits_;
    offset_ = piece->more() ? offset_ + piece->pose_size() : 0;
    if (!piece->more()) sending_.reset();
    return {.response = std::move(piece)};
  }

  void close() override {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    watch_.reset();
    sending_.reset();
  }

  [[nodiscard]] bool busy() const override { return opener_.running(); }

 private:
  void on_request(v1::WatchRigRequest& request) override {
    if (!std::exchange(named_, true)) {
      if (request.credits() > 0) credits_ = 0;
      if (context_.registry.is_slow_to_watch(request.rig())) {
        opener_.start([this, request] { open(request); }, context_.wake);
      } else {
        open(request);
      }
    }
    if (credits_) *credits_ += request.credits();
  }

  void open(const v1::WatchRigRequest& request) {
    if (!request.wait()) (void)context_.registry.snapshot(request.rig());
    auto watch = context_.registry.watch(request.rig(), context_.user, context_.wake);
    const std::lock_guard lock(mutex_);
    if (!closed_) watch_ = std::move(watch);
  }

  const SessionContext context_;
  bool named_ = false;
  // While the opener runs, only close() may touch what it writes, and then under this.
  std::mutex mutex_;
  bool closed_ = false;
  std::unique_ptr<state::Watch> watch_;
  std::optional<std::uint64_t> credits_;  // Unset if it is not paced.
  // A pose that spans messages is sent to its end before any newer one, so it is never torn.
  std::optional<state::Update> sending_;
  std::size_t offset_ = 0;
  Errand opener_;
};

}  // namespace

std::unique_ptr<SessionOf<v1::WatchRigRequest, v1::WatchRigResponse>> open_watch(
    SessionContext context) {
  return std::make_unique<WatchSession>(std::move(context));
}

}  // namespace rigcast::api
