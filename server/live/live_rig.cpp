#include "server/live/live_rig.h"

#include <algorithm>
#include <random>
#include <utility>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "server/rigs/loops.h"
#include "server/rigs/meshes.h"
#include "server/rigs/pins.h"

namespace rigcast::state {
namespace {

std::string new_rig_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

Snapshot first_snapshot(Version version, std::uint64_t sequence, const MarkerSet& markers,
                        Time time) {
  Snapshot snapshot;
  snapshot.sequence = std::max(sequence, version.revision);
  snapshot.time = time;
  snapshot.pose = version.stored.pose;
  snapshot.pins = std::make_shared<const v1::PinList>(pin_list(*version.stored.items));
  snapshot.drags = std::make_shared<const v1::DragList>();
  snapshot.deformations =
      std::make_shared<const v1::DeformationList>(deformations_of(*version.stored.items));
  snapshot.joint_streams = std::make_shared<const v1::JointStreamList>();
  markers.fill(snapshot);
  static_cast<Version&>(snapshot) = std::move(version);
  return snapshot;
}

bool sets_pose(v1::ChangeKind kind) {
  return kind == v1::CHANGE_KIND_POSE || kind == v1::CHANGE_KIND_IK;
}

// Clips ignore limits, but a stored pose may not.
Contents within_limits(const Contents& contents) {
  Pose pose = *contents.pose;
  clamp_to_limits(contents.skeleton(), pose);
  return with_pose(contents, std::move(pose));
}

// The stored pose, with the joints that differ between `from` and `to` as `to` has them.
Pose with_moves(const Contents& stored, const Pose& from, const Pose& to) {
  Pose pose = *stored.pose;
  for (const SkeletonJoint& joint : stored.skeleton().joints) {
    if (!std::ranges::equal(numbers_of(joint, from), numbers_of(joint, to))) {
      copy_numbers(joint, to, pose);
    }
  }
  return pose;
}

bool looks_differ(const Contents& a, const Contents& b) {
  return *a.pose != *b.pose ||
         (a.items != b.items && !same_shapes(deformations_of(*a.items), deformations_of(*b.items)));
}

Version next_version(const Version& before, v1::ChangeKind kind, Contents contents) {
  Version after = before;
  ++after.revision;
  after.unread = false;
  after.stored = std::move(contents);
  if (!after.exists()) return after;

  if (!before.exists()) {
    after.rig_id = new_rig_id();
    after.first_revision = after.revision;
  }
  if (kind == v1::CHANGE_KIND_LOAD) after.loaded_hash = after.stored.structure->hash;
  if (after.stored.structure != before.stored.structure ||
      after.stored.items != before.stored.items) {
    after.stored = without_dangling_deformations(without_dangling_pins(std::move(after.stored)));
  }
  return after;
}

v1::DragResponse last_reply(const Snapshot& snapshot, std::uint64_t id, bool committed) {
  v1::DragResponse reply;
  stamp(snapshot, reply);
  reply.set_drag_id(id);
  reply.set_ended(true);
  reply.set_committed(committed);
  return reply;
}

}  // namespace

LiveRig::LiveRig(Version version, std::uint64_t sequence, const Archive& archive,
                 deform::SolverCache& solvers, MarkerQuota& marker_quota, const Clock& clock)
    : archive_(archive),
      clock_(clock),
      markers_(marker_quota),
      feed_(first_snapshot(std::move(version), sequence, markers_, clock()), clock),
      drags_(solvers, stored_pins_) {}

Receipt LiveRig::change(const Command& command, v1::ChangeKind kind, const Compute& compute) {
  const std::lock_guard lock(writer_);
  return change_locked(command, kind, compute);
}

void LiveRig::require_present(const Snapshot& now) {
  if (!now.exists()) fail(ErrorCode::kNotFound, "it has been deleted");
}

Receipt LiveRig::change_locked(const Command& command, v1::ChangeKind kind,
                               const Compute& compute) {
  feed_.require_open();
  if (std::optional<Receipt> earlier = archive_.recall(command, kind)) return std::move(*earlier);

  const auto now = catch_up();
  if (kind != v1::CHANGE_KIND_LOAD && !now->unread) require_present(*now);
  if (command.expected_revision && *command.expected_revision != now->revision) {
    fail(ErrorCode::kAborted, "it is at revision {}, not the expected {}; read it and try again",
         now->revision, *command.expected_revision);
  }
  const bool stores_frame = sets_pose(kind) || (kind == v1::CHANGE_KIND_MESH && frame_items_);
  Snapshot start = stores_frame ? with_frame_stored(*now) : latest_with_streams_in_limits();
  if (kind == v1::CHANGE_KIND_IK && feed_.latest()->pose != pose_under_streams_) {
    // A solve starts from where the mirrored robot is, or its answer would be a jump for it.
    const Snapshot streamed = latest_with_streams_in_limits();
    start.stored = with_pose(start.stored, with_moves(start.stored, *now->pose, *streamed.pose));
  }
  std::optional<Draft> draft = compute(start);
  if (!draft) {
    Receipt unchanged;
    *unchanged.mutable_rig() = describe(*now);
    return unchanged;
  }
  return commit(*now, command, kind, std::move(*draft));
}

std::uint64_t LiveRig::begin_drag(const std::string& user) {
  const std::lock_guard lock(writer_);
  require_present(*feed_.latest());
  return drags_.begin(user);
}

v1::DragResponse LiveRig::step_drag(std::uint64_t id, v1::DragRequest step,
                                    const ik::Cancelled& cancelled) {
  v1::DragResponse reply;
  reply.set_drag_id(id);
  reply.set_step(step.step());
  const std::lock_guard lock(writer_);
  feed_.require_open();
  const auto now = catch_up();
  Pose pose = drags_.step(id, std::move(step), frame_items_ ? with_frame_shapes(*now) : *now,
                          *latest_with_streams_in_limits().pose, cancelled, reply);
  stamp(*show(*now, std::move(pose)), reply);
  return reply;
}

v1::DragResponse LiveRig::commit_drag(std::uint64_t id) {
  const std::lock_guard lock(writer_);
  const auto now = catch_up();
  std::optional<Draft> draft = drags_.draft(id, with_frame_stored(*now));
  if (!draft) return last_reply(*drop_drag(id), id, false);
  if (player_.playing()) {
    // The clip plays on, so its frame is not stored: only what the drag has moved off it.
    draft->contents =
        with_pose(draft->contents, with_moves(now->stored, *frame_, *draft->contents.pose));
  }

  commit(*now, {now->name, drags_.user(id)}, v1::CHANGE_KIND_DRAG, std::move(*draft), id);
  return last_reply(*feed_.latest(), id, true);
}

v1::DragResponse LiveRig::cancel_drag(std::uint64_t id) {
  const std::lock_guard lock(writer_);
  return last_reply(*drop_drag(id), id, false);
}

std::shared_ptr<const Snapshot> LiveRig::update_markers(const v1::UpdateMarkersRequest& request,
                                                        const std::string& user) {
  std::vector<ShownMarker> accepted = accept_markers(request, user);
  const std::lock_guard lock(writer_);
  const auto now = feed_.latest();
  require_present(*now);
  markers_.update(request, std::move(accepted), now->skeleton());
  return show_again();
}

Receipt LiveRig::commit(const Snapshot& now, const Command& command, v1::ChangeKind kind,
                        Draft draft, std::optional<std::uint64_t> ended_drag) {
  if (frame_ && (sets_pose(kind) || kind == v1::CHANGE_KIND_MESH || ended_drag))
    draft.contents = within_limits(draft.contents);
  Snapshot next;
  static_cast<Version&>(next) =
      next_version(now, kind, with_closed_loops(now.stored, std::move(draft.contents)));
  if (!draft.loaded_hash.empty()) next.loaded_hash = draft.loaded_hash;
  if (draft.mends_from) {
    next.rig_id = draft.mends_from->rig_id;
    next.first_revision = draft.mends_from->first_revision;
  }
  next.sequence = now.sequence + 1;

  Receipt receipt;
  *receipt.mutable_rig() = describe(next);
  receipt.set_reply(std::move(draft.reply));
  v1::Change& change = *receipt.mutable_change();
  change.set_revision(next.revision);
  change.set_user(command.user);
  *change.mutable_time() = to_timestamp(clock_());
  change.set_kind(kind);
  change.set_summary(std::move(draft.summary));
  change.set_target_revision(draft.target_revision);

  // Nothing in memory changes before this succeeds, and nothing after it refuses.
  next.backlog = archive_.append(now, next, command, receipt, draft.mends_from.has_value());
  if (ended_drag) drags_.end_stored(*ended_drag, now.skeleton());
  follow_change(now, next, change);
  show_frame(now, next);
  return receipt;
}

void LiveRig::follow_change(const Snapshot& now, const Version& next, const v1::Change& change) {
  const v1::ChangeKind kind = change.kind();
  if (!next.exists()) {
    player_.stop();
    recorder_.reset();
    streams_.clear();
    markers_.clear();
  } else if (next.stored.structure != now.stored.structure) {
    player_.follow(next.skeleton());
  } else if (sets_pose(kind) || (kind == v1::CHANGE_KIND_MESH && frame_items_) ||
             (!player_.playing() && kind != v1::CHANGE_KIND_PINS &&
              looks_differ(now.stored, next.stored))) {
    // A paused frame would hide what a drag or an undo has just done.
    player_.yield(change.target_revision() == 0 ? change.user() : "");
  }
}

std::shared_ptr<const Snapshot> LiveRig::show(Version version, Pose pose) {
  const auto before = feed_.latest();
  auto next = std::make_shared<Snapshot>();
  next->sequence = before->sequence + 1;
  next->time = clock_();
  next->pose = pose_under_streams_ = std::make_shared<const Pose>(std::move(pose));
  static_cast<Version&>(*next) = std::move(version);
  lists_.fill(drags_, frame_items_, *before, *next);
  streams_.lay_over(*before, *next);
  markers_.fill(*next);
  next->playback = player_.status();
  if (recorder_) {
    recorder_->add(*next);
    next->recording = recorder_->status();
  }
  feed_.publish(next);
  return next;
}

std::shared_ptr<const Snapshot> LiveRig::show_again() {
  const auto now = catch_up();
  return show(*now, *now->pose);
}

std::shared_ptr<const Snapshot> LiveRig::drop_drag(std::uint64_t id) {
  auto now = catch_up();
  std::optional<Pose> pose = drags_.discard(id, with_frame_stored(*now));
  return pose ? show(*now, std::move(*pose)) : now;
}

}  // namespace rigcast::state
