#include "server/live/playback/recorder.h"

#include <fmt/format.h>
#include <algorithm>

namespace rigcast::state {
namespace {

// Poses that come closer together than this are one motion, as in a drag from a slow client. After
// a longer gap the rig stood still and then jumped.
constexpr Frames kLongestGlide{9};

}  // namespace

Recorder::Recorder(const v1::StartRecordingRequest& request, const std::string& user,
                   const Snapshot& now, Time time)
    : take_(now.skeleton(), {request.joints().begin(), request.joints().end()}),
      may_replace_(request.replace()),
      structure_(now.stored.structure),
      last_pose_(now.pose),
      first_shapes_(now.deformations),
      first_frame_(frame_at(time)) {
  auto status = std::make_shared<v1::Recording>();
  status->set_clip(request.name());
  status->set_user(user);
  *status->mutable_start_time() = to_timestamp(time);
  status_ = std::move(status);
  take_.add(0, *last_pose_);
}

void Recorder::add(const Snapshot& shown) {
  has_deformed_ = has_deformed_ || shown.deformations != first_shapes_;
  const bool restructured = shown.stored.structure != structure_;
  if (!restructured && *shown.pose == *last_pose_) return;

  // The first frame stays the pose from which the recording started.
  const Frames frame = std::max({frame_at(shown.time) - first_frame_, last_frame_, Frames{1}});
  if (frame - last_frame_ > kLongestGlide) hold_until(frame - Frames{1});
  if (restructured) {
    note_reparented(shown.skeleton());
    structure_ = shown.stored.structure;
    take_.follow(structure_->skeleton);
  }
  last_pose_ = shown.pose;
  hold_until(frame);

  if (take_.full() && !status_->full()) {
    auto status = std::make_shared<v1::Recording>(*status_);
    status->set_full(true);
    status_ = std::move(status);
  }
}

void Recorder::note_reparented(const Skeleton& next) {
  const auto parent_of = [](const Skeleton& skeleton, int node) {
    return skeleton.nodes[node].parent < 0 ? std::string()
                                           : skeleton.nodes[skeleton.nodes[node].parent].name;
  };
  const Skeleton& last = structure_->skeleton;
  for (int node = 0; node < std::ssize(next.nodes); ++node) {
    const int was = last.node_index.find(next.nodes[node].name);
    if (was >= 0 && parent_of(last, was) != parent_of(next, node))
      reparented_.insert(next.nodes[node].name);
  }
}

std::vector<std::string> Recorder::warnings() const {
  std::vector<std::string> found;
  if (!reparented_.empty()) {
    found.push_back(fmt::format(
        "a clip cannot pick a part up or put it down, so this one replays {} as attached now",
        brief_list(std::vector(reparented_.begin(), reparented_.end()))));
  }
  if (has_deformed_) found.emplace_back("a recording holds no mesh shapes; set keys for those");
  return found;
}

Motion Recorder::motion(Time time) {
  hold_until(std::max(frame_at(time) - first_frame_, last_frame_));
  return take_.motion();
}

void Recorder::hold_until(Frames frame) {
  take_.add(in_seconds(frame), *last_pose_);
  last_frame_ = frame;
}

}  // namespace rigcast::state
