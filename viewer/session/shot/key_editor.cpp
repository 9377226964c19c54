#include "viewer/session/shot/key_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/wire/pose.h"
#include "common/wire/rig.h"
#include "rigcast/v1/mesh_service.pb.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/session/shot/undo_steps.h"

namespace rigcast::viewer {
namespace {

JointNames selected_joints(const Session& session) {
  const Skeleton& skeleton = *session.skeleton();
  JointNames names;
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (joint.width > 0 && session.is_under_selection(joint.node)) names.insert(joint.name);
  }
  for (const deform::Deformable& mesh : deform::deformables(skeleton)) {
    if (session.is_under_selection(skeleton.node_index.at(*mesh.name))) names.insert(*mesh.name);
  }
  return names;
}

}  // namespace

void KeyEditor::follow() {
  const std::shared_ptr<const Skeleton>& skeleton = session_.state()->skeleton;
  const std::string& clip = session_.playhead().clip();
  JointNames joints = selection_only && skeleton ? selected_joints(session_) : JointNames();
  follow_posing();
  if (skeleton == skeleton_ && clip == clip_ && joints == joints_) return;
  if (skeleton != skeleton_ || clip != clip_)
    motion_ = clip.empty() ? Motion() : motion_of(skeleton->clips[skeleton->clip_index.at(clip)]);
  if (clip != clip_) picked_s_.clear();
  skeleton_ = skeleton;
  clip_ = clip;
  joints_ = std::move(joints);
  times_s_ = key_times_s(motion_, joints_);
  std::erase_if(picked_s_, [&](double time_s) { return !key_near(times_s_, time_s); });
  for (double& time_s : picked_s_) time_s = key_near(times_s_, time_s).value_or(time_s);
}

// A change that leaves the clips alone and the rig posed by this user is their posing. With no clip
// showing the server does not say who posed, so any pose is looked after.
void KeyEditor::follow_posing() {
  const std::shared_ptr<const client::MirrorState>& state = session_.state();
  const Playhead& playhead = session_.playhead();
  if (std::exchange(selected_node_, session_.selected_node()) != session_.selected_node())
    picked_s_.clear();
  if (std::exchange(had_playback_, state->playback.has_value()) && !state->playback &&
      state->skeleton == skeleton_)
    auto_key = false;
  if (unkeyed_ && unkeyed_->state->rig_id != state->rig_id) unkeyed_.reset();
  if (seen_ && seen_->revision == state->revision && seen_->skeleton == state->skeleton) return;
  const auto before = std::exchange(seen_, state);
  if (!before || before->skeleton != state->skeleton) return;
  if (state->playback ? !playhead.is_posed_by_us() : before->pose == state->pose) return;
  picked_s_.clear();
  if (auto_key && playhead.is_chosen() && state->playback) {
    key(playhead.clip(), playhead.time_s(), {}, true);
  } else {
    unkeyed_ = {state, state->playback ? playhead.clip() : "", playhead.time_s()};
  }
}

std::optional<Interpolation> KeyEditor::interpolation() const {
  std::set<Interpolation> kinds;
  for_each_track(motion_, [&](const Track& track) {
    if (joints_.empty() || joints_.contains(track.joint)) kinds.insert(track.interpolation);
  });
  return kinds.size() == 1 ? std::optional(*kinds.begin()) : std::nullopt;
}

void KeyEditor::set_key() {
  if (!session_.require_editing()) return;
  const Playhead& playhead = session_.playhead();
  if (playhead.is_chosen()) return key(playhead.clip(), playhead.time_s(), joints_, false);
  if (!playhead.clip().empty())
    session_.say(
        fmt::format("Started a new clip. To key {}, choose it in the clip menu", playhead.clip()));
  start_clip();
}

void KeyEditor::start_clip() {
  v1::CreateClipRequest create;
  create.set_name(unused_clip_name(*session_.skeleton(), "clip"));
  session_.playhead().insist_on_seeks();
  session_.send<v1::CreateClipResponse>(create);
  key(create.name(), 0, joints_, true);
}

void KeyEditor::key(const std::string& clip, double time_s, const JointNames& joints,
                    bool completes_last_change) {
  v1::EditClipRequest request;
  request.set_rig(session_.rig());
  request.set_clip(clip);
  v1::ClipEdit::SetKeys& keys = *request.add_edits()->mutable_set_keys();
  keys.set_time(time_s);
  keys.set_hold_pins(true);
  for (const std::string& joint : joints) keys.add_joints(joint);
  Playhead& playhead = session_.playhead();
  playhead.insist_on_seeks();
  session_.run([request, completes_last_change, steps = session_.undo_steps()](
                   const client::Client& client, const client::CallOptions& options) {
    const auto reply = client.call<v1::EditClipResponse>(request, options);
    if (completes_last_change) steps->join_to_last(request.rig(), reply.revision());
    return std::string();
  });
  // Showing the clip would wipe what the other parts have been given.
  if (!joints.empty() && playhead.is_posed() && clip == playhead.clip()) return;
  unkeyed_.reset();
  playhead.show(clip, time_s);
}

void KeyEditor::step_to_key(bool forward) {
  Playhead& playhead = session_.playhead();
  const auto next =
      std::ranges::upper_bound(times_s_, playhead.time_s() + (forward ? kSameKeyS : -kSameKeyS));
  if (forward && next != times_s_.end()) playhead.seek(*next);
  if (!forward && next != times_s_.begin()) playhead.seek(next[-1]);
}

void KeyEditor::edit(const v1::ClipEdit& edit) {
  if (!session_.require_editing()) return;
  v1::EditClipRequest request;
  request.set_clip(clip_);
  *request.add_edits() = edit;
  session_.send<v1::EditClipResponse>(request);
}

void KeyEditor::set_interpolation(v1::Interpolation interpolation) {
  v1::ClipEdit change;
  change.mutable_set_interpolation()->set_interpolation(interpolation);
  name_joints(*change.mutable_set_interpolation());
  edit(change);
}

void KeyEditor::remove_pin(const std::string& name) {
  v1::ClipEdit change;
  change.set_remove_pin(name);
  edit(change);
}

void KeyEditor::rename_clip(const std::string& name) {
  if (skeleton_->clip_index.find(name) >= 0)
    return session_.say(fmt::format("There is a clip {} already", name), true);
  v1::ClipEdit change;
  change.set_rename(name);
  edit(change);
  Playhead& playhead = session_.playhead();
  playhead.await(name);
  if (playhead.is_active() && !playhead.is_posed()) playhead.show(name, playhead.time_s());
}

void KeyEditor::delete_clip() {
  v1::DeleteClipRequest request;
  request.set_clip(clip_);
  session_.say(fmt::format("Deleted {}; Ctrl+Z brings it back", clip_));
  session_.send<v1::DeleteClipResponse>(request);
}

void KeyEditor::pick(std::vector<double> times_s) {
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  picked_s_ = std::move(times_s);
}

void KeyEditor::move_picked(double shift_s) {
  v1::ClipEdit change;
  v1::ClipEdit::ShiftKeys& keys = *change.mutable_shift_keys();
  keys.mutable_times()->Add(picked_s_.begin(), picked_s_.end());
  keys.set_shift(shift_s);
  name_joints(keys);
  edit(change);
  for (double& time_s : picked_s_) time_s += shift_s;
}

std::vector<double> KeyEditor::doomed_s() const {
  if (!picked_s_.empty() || !session_.playhead().is_active()) return picked_s_;
  const std::optional<double> key_s = key_near(times_s_, session_.playhead().time_s());
  return key_s ? std::vector{*key_s} : std::vector<double>();
}

void KeyEditor::delete_keys() {
  const std::vector<double> doomed = doomed_s();
  if (doomed.empty()) return;
  v1::ClipEdit change;
  v1::ClipEdit::DeleteKeys& keys = *change.mutable_delete_keys();
  keys.set_time(doomed.front());
  keys.mutable_other_times()->Add(doomed.begin() + 1, doomed.end());
  name_joints(keys);
  edit(change);
  picked_s_.clear();
}

void KeyEditor::copy_picked() {
  std::vector<double> present_s = picked_s_;
  std::erase_if(present_s, [&](double time_s) { return !key_near(times_s_, time_s); });
  if (present_s.empty()) return;
  copied_ = copy_keys(motion_, present_s, -present_s.front(), joints_);
  session_.say(fmt::format("Copied {} key{}; Ctrl+V pastes at the playhead", present_s.size(),
                           present_s.size() == 1 ? "" : "s"));
}

void KeyEditor::paste() {
  if (!copied_ || clip_.empty()) return;
  if (!session_.playhead().is_chosen())
    return session_.say("Choose the clip to paste into, in the clip menu", true);
  const Motion keys =
      copy_keys(*copied_, key_times_s(*copied_, {}), session_.playhead().time_s(), {});
  v1::ClipEdit change;
  wire::write(keys, *change.mutable_paste_keys());
  edit(change);
  picked_s_ = key_times_s(keys, {});
}

bool KeyEditor::has_left_pose() const {
  return unkeyed_ && session_.state()->playback && !session_.playhead().is_posed_by_us() &&
         session_.can_edit();
}

bool KeyEditor::shows_unkeyed_pose() const {
  const Playhead& playhead = session_.playhead();
  return playhead.is_posed() ||
         (unkeyed_ && !session_.state()->playback && !playhead.clip().empty());
}

void KeyEditor::return_to_pose() {
  if (!unkeyed_) return;
  if (unkeyed_->clip.empty()) return session_.playhead().stop();  // It is the stored pose.
  v1::UpdatePoseRequest request;
  for (const SkeletonJoint& joint : unkeyed_->state->skeleton->joints)
    wire::write_joint(joint, unkeyed_->state->pose, *request.mutable_joints());
  session_.playhead().show(unkeyed_->clip, unkeyed_->time_s);
  session_.playhead().insist_on_seeks();
  session_.send<v1::UpdatePoseResponse>(request);
  for (const v1::MeshDeformation& shape : unkeyed_->state->deformations.meshes()) {
    v1::ApplyMeshRequest deform;
    deform.mutable_problem()->set_node(shape.node());
    *deform.mutable_problem()->mutable_handles() = shape.handles();
    *deform.mutable_problem()->mutable_weights() = shape.weights();
    session_.send<v1::ApplyMeshResponse>(deform);
  }
}

}  // namespace rigcast::viewer
