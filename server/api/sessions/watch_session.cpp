#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "rigcast/v1/watch_service.grpc.pb.h"
#include "rpc/services.h"
#include "rpc/stream.h"

namespace rigcast::rpc {
namespace {

constexpr std::size_t kNumbersPerPiece = std::size_t{1} << 17;  // 1 MiB.

void write_news(const state::Update& update, v1::WatchRigResponse& out) {
  const state::Snapshot& snapshot = *update.snapshot;
  *out.mutable_publish_time() = state::to_timestamp(update.time);
  out.set_deleted(!snapshot.exists());
  if (update.new_structure) *out.mutable_snapshot() = state::describe(snapshot);
  if (update.new_pins) *out.mutable_pins() = *snapshot.pins;
  if (update.new_drags) *out.mutable_drags() = *snapshot.drags;
  if (update.new_deformations) *out.mutable_deformations() = *snapshot.deformations;
  if (update.new_presence) *out.mutable_presence() = *update.presence;
  if (snapshot.playback) *out.mutable_playback() = *snapshot.playback;
  if (snapshot.recording) *out.mutable_recording() = *snapshot.recording;
}

v1::WatchRigResponse watch_piece(const state::Update& update, std::size_t offset) {
  const state::Snapshot& snapshot = *update.snapshot;
  v1::WatchRigResponse out;
  state::stamp(snapshot, out);
  if (offset == 0) write_news(update, out);
  if (snapshot.exists()) {
    const Pose& pose = *snapshot.pose;
    const std::size_t end = std::min(pose.size(), offset + kNumbersPerPiece);
    out.mutable_pose()->Add(pose.data() + offset, pose.data() + end);
    out.set_pose_offset(offset);
    out.set_more(end < pose.size());
  }
  return out;
}

class WatchStream final : public Stream<v1::WatchRigRequest, v1::WatchRigResponse> {
 public:
  WatchStream(StreamLoop& loop, const Backend& backend, v1::WatchService::AsyncService& service)
      : Stream(loop, backend, "WatchRig"), backend_(backend), service_(service) {}

 private:
  void request_call(grpc::ServerContext& context, Wire& wire, void* tag) override {
    service_.RequestWatchRig(&context, &wire, loop().queue(), loop().queue(), tag);
  }

  std::unique_ptr<Member> successor() override {
    return std::make_unique<WatchStream>(loop(), backend_, service_);
  }

  void on_message(v1::WatchRigRequest& request) override {
    if (!watch_) {
      if (!request.wait()) (void)backend_.registry.snapshot(request.rig());
      watch_ = backend_.registry.watch(request.rig(), call().user(), waker());
      if (request.credits() > 0) credits_ = 0;
    }
    if (credits_) *credits_ += request.credits();
  }

  void on_end_of_input() override {
    if (!watch_) refuse("the stream ended before it named a rig");
    credits_.reset();
  }

  void on_writable() override {
    if (!watch_ || (credits_ && *credits_ == 0)) return;
    if (!sending_) sending_ = watch_->next();
    if (!sending_) return;

    const v1::WatchRigResponse piece = watch_piece(*sending_, offset_);
    write(piece);
    if (credits_) --*credits_;
    offset_ = piece.more() ? offset_ + piece.pose_size() : 0;
    if (!piece.more()) sending_.reset();
  }

  void on_close() override {
    watch_.reset();
    sending_.reset();
  }

  const Backend& backend_;
  v1::WatchService::AsyncService& service_;
  std::unique_ptr<state::Watch> watch_;
  std::optional<std::uint64_t> credits_;  // Unset if it is not paced.
  // A pose that spans messages is sent to its end before any newer one, so it is never torn.
  std::optional<state::Update> sending_;
  std::size_t offset_ = 0;
};

}  // namespace

Service watch_service(const Backend& backend) {
  auto handlers = std::make_unique<v1::WatchService::AsyncService>();
  const auto listen = [&backend, service = handlers.get()](StreamLoop& loop) {
    loop.add(std::make_unique<WatchStream>(loop, backend, *service));
  };
  return {v1::WatchService::service_full_name(), std::move(handlers), listen};
}

}  // namespace rigcast::rpc
