#include "server/live/drag_set.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/base/error.h"
#include "common/collision/checker.h"
#include "common/kinematics/pose.h"
#include "common/wire/ik/ik.h"
#include "server/live/drag_problem.h"
#include "server/rigs/history/delta.h"
#include "server/rigs/limits.h"
#include "server/rigs/pins.h"
#include "server/rigs/problems.h"

namespace rigcast::state {
namespace {

// A style that the last solve used too goes on from where that ended, so that the pose never jumps.
void resume_styles(const std::vector<ik::StyleUse>& last, std::vector<ik::StyleUse>& styles) {
  for (ik::StyleUse& use : styles) {
    const auto earlier = std::ranges::find(last, use.prior, &ik::StyleUse::prior);
    if (earlier != last.end() && !use.holds_latent) use.latent = earlier->latent;
  }
}

std::vector<std::string> held_joint_names(const v1::DragRequest& step) {
  std::vector<std::string> names;
  for (const auto& held : step.joints()) names.push_back(held.first);
  std::ranges::sort(names);
  return names;
}

std::string drag_summary(const v1::DragRequest& step) {
  std::vector<std::string> names = held_joint_names(step);
  for (const v1::MeshProblem& mesh : step.meshes()) names.push_back("mesh " + mesh.node());
  for (const v1::Goal& goal : step.problem().goals()) names.push_back(goal.node());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  for (const v1::Pin& pin : step.pins()) names.push_back("pin " + pin.name());
  if (!step.problem().has_style()) return "drag " + brief_list(names);
  const std::string& style = step.problem().style().name();
  return names.empty() ? "pose in style " + style
                       : fmt::format("drag {} in style {}", brief_list(names), style);
}

// For a pose that no solve has judged.
void note_collisions(const collision::Scene& scene, ik::Answer& answer) {
  constexpr std::size_t kMaxNamedPairs = 16;
  collision::Checker checker(scene);
  checker.place(answer.pose);
  answer.contacts = checker.contacts(kMaxNamedPairs).contacts;
  answer.collides = !answer.contacts.empty();
  if (answer.collides) answer.outcome = ik::Outcome::kCollision;
}

// Another drag asked for them. This one's client may not know the outcome.
void hide_collisions(ik::Answer& answer) {
  if (answer.outcome == ik::Outcome::kCollision) answer.outcome = ik::Outcome::kStalled;
  for (ik::GoalResult& result : answer.goals) {
    if (result.outcome == ik::Outcome::kCollision) result.outcome = ik::Outcome::kStalled;
  }
}

void accept_step(const Skeleton& skeleton, const std::string& user, v1::DragRequest& step) {
  if (step.joints().size() > kMaxDraggedJoints) {
    refuse("a drag may hold {} joints, not {}", kMaxDraggedJoints, step.joints().size());
  }
  for (v1::Pin& pin : *step.mutable_pins()) pin = accept_pin(skeleton, pin, user);
  step.DiscardUnknownFields();
}

}  // namespace

std::uint64_t DragSet::begin(const std::string& user) {
  if (drags_.size() >= kMaxDrags) {
    fail(ErrorCode::kResourceExhausted, "{} drags are in progress, which is the limit", kMaxDrags);
  }
  if (!workspace_) workspace_.emplace();
  Entry& drag = drags_.emplace_back();
  drag.id = ++last_id_;
  drag.user = user;
  return drag.id;
}

Pose DragSet::step(std::uint64_t id, v1::DragRequest request, const Snapshot& now,
                   const Pose& streamed, const ik::Cancelled& cancelled, v1::DragResponse& reply) {
  Entry& drag = at(id);
  ++generation_;
  const Skeleton& skeleton = now.skeleton();
  accept_step(skeleton, drag.user, request);
  meshes_.answer(now.stored, steps_except(&drag), request, cancelled, reply);
  DragStep resolved(now.stored, request);
  Pose pose = *now.pose;
  if (!drag.step && streamed != pose) {
    for (const int index : resolved.moving_joints(skeleton, *workspace_)) {
      copy_numbers(skeleton.joints[index], streamed, pose);
    }
  }
  Entry before = std::exchange(
      drag, {id, drag.user, std::move(resolved), std::move(request), generation_, pose});
  try {
    const auto start = std::chrono::steady_clock::now();
    const Pins pinned = pins(now.stored);
    const bool solved = solve(moving(), now.stored, pinned, continuity_, pose, cancelled);
    report(drag, skeleton, pinned, solved, pose, reply);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (solved) reply.mutable_answer()->set_seconds(taken.count());
    return pose;
  } catch (...) {
    drag = std::move(before);
    throw;
  }
}

void DragSet::report(const Entry& drag, const Skeleton& skeleton, const Pins& pins, bool solved,
                     const Pose& pose, v1::DragResponse& reply) {
  const ik::Options& options = drag.step->options();
  const bool with_joints = drag.request.with_joints();
  if (!solved && !with_joints && !options.time_step_s && !scene_ && held_.open_loops.empty())
    return;
  if (solved) {
    // Of the drags' goals, which come before the pins', only this drag's are kept.
    auto goal = answer_.goals.begin();
    for (const Entry& other : drags_) {
      const auto end = goal + (other.step ? other.request.problem().goals_size() : 0);
      goal = &other == &drag ? end : answer_.goals.erase(goal, end);
    }
    for (const auto& pin : pins) reply.add_pins(pin->name());
  } else {
    answer_ = {.pose = pose};
    if (scene_) note_collisions(*scene_, answer_);
  }
  for (const int joint : held_.lagging_joints) {
    answer_.blocking_joints.push_back(joint);
    if (answer_.outcome == ik::Outcome::kReached) answer_.outcome = ik::Outcome::kBlockedByLimits;
  }
  if (held_.contact) {
    answer_.outcome = ik::Outcome::kCollision;
    answer_.contacts.insert(answer_.contacts.begin(), *held_.contact);
  }
  if (!options.collisions && !options.floor_height) hide_collisions(answer_);
  if (!held_.open_loops.empty()) {
    answer_.outcome = ik::Outcome::kLoopOpen;
    answer_.open_loops = held_.open_loops;
  }
  std::vector<int>& joints = answer_.joints;
  if (!drag.step->held_joints().empty()) {
    const std::vector<int> own = drag.step->moving_joints(skeleton, *workspace_);
    joints.insert(joints.end(), own.begin(), own.end());
    std::ranges::sort(joints);
    joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
  }
  v1::SolveIkResponse& out = *reply.mutable_answer();
  wire::write_warnings(skeleton, options, joints, *out.mutable_warnings());
  if (!with_joints) joints.clear();
  write_answer(skeleton, drag.request.problem(),
               {.styles = solved ? styles_ : std::vector<ik::StyleUse>(), .collisions = scene_},
               answer_, out);
}

std::optional<Draft> DragSet::draft(std::uint64_t id, const Snapshot& now) {
  const Entry& drag = at(id);
  if (!drag.step) return std::nullopt;
  Items items = *now.stored.items;
  for (const auto& pin : drag.step->pins()) put_pin(items, pin->message);
  meshes_.store(now.stored, drag.request, items);

  Pose pose = *now.pose;
  if (moving().size() > 1) {
    pose = without_others(drag, now.stored, std::move(pose), *now.stored.pose);
    // Taking the others' work away may have pulled a pin loose.
    Pins pins = stored_pins_.of(now.stored);
    overlay_pins(drag.step->pins(), pins);
    ik::Continuity afresh;
    solve({&drag}, now.stored, pins, afresh, pose);
  }
  Contents contents = with_items(with_pose(now.stored, std::move(pose)), std::move(items));
  if (difference(now.stored, contents).ByteSizeLong() == 0) return std::nullopt;
  return Draft{std::move(contents), drag_summary(drag.request)};
}

void DragSet::end_stored(std::uint64_t id, const Skeleton& skeleton) {
  // Were a drag that shares a joint with this one to go on homeward, it would undo what is stored.
  const auto ended = std::ranges::find(drags_, id, &Entry::id);
  const std::vector<int> own = ended->step->moving_joints(skeleton, *workspace_);
  for (const Entry* other : moving()) {
    if (other->id == id) continue;
    const std::vector<int> theirs = other->step->moving_joints(skeleton, *workspace_);
    if (std::ranges::find_first_of(own, theirs) != own.end()) continuity_.home.clear();
  }
  end(id);
}

void DragSet::end(std::uint64_t id) {
  ++generation_;
  std::erase_if(drags_, [&](const Entry& drag) { return drag.id == id; });
  if (moving().empty()) {
    styles_.clear();
    scene_.reset();
    continuity_ = {};
  }
  if (drags_.empty()) workspace_.reset();
}

std::optional<Pose> DragSet::discard(std::uint64_t id, const Snapshot& now) {
  const auto drag = std::ranges::find(drags_, id, &Entry::id);
  std::optional<Pose> pose;
  if (drag != drags_.end() && drag->step) {
    pose = without_others(*drag, now.stored, *now.stored.pose, *now.pose);
  }
  end(id);
  if (pose) pose = solve_over(now.stored, std::move(*pose));
  return pose;
}

Pose DragSet::follow(const Snapshot& now, const Contents& stored) {
  if (!stored.structure) {
    for (Entry& drag : drags_) stop(drag, "the rig was deleted");
    return {};
  }
  if (moving().empty()) return *stored.pose;

  const Skeleton& skeleton = stored.skeleton();
  Pose shown = *now.pose;
  Pose under = *now.stored.pose;
  if (stored.structure != now.stored.structure || stored.items != now.stored.items) {
    resolve_again(now.stored, stored, under, shown);
  }
  if (stored.structure != now.stored.structure) {
    shown = carry_pose(now.skeleton(), shown, skeleton);
    under = carry_pose(now.skeleton(), under, skeleton);
    continuity_ = {.home = under};
    for (Entry& drag : drags_) drag.step_seed.clear();
  }
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (!std::ranges::equal(numbers_of(joint, under), numbers_of(joint, *stored.pose))) {
      copy_numbers(joint, *stored.pose, shown);
      if (!continuity_.home.empty()) copy_numbers(joint, *stored.pose, continuity_.home);
    }
  }
  return solve_over(stored, std::move(shown));
}

v1::DragList DragSet::list() const {
  v1::DragList list;
  for (const Entry& drag : drags_) {
    if (!drag.step) continue;
    v1::DragList::Drag& shown = *list.add_drags();
    shown.set_id(drag.id);
    shown.set_user(drag.user);
    *shown.mutable_goals() = drag.request.problem().goals();
    for (std::string& joint : held_joint_names(drag.request)) shown.add_joints(std::move(joint));
    for (const auto& pin : drag.step->pins()) shown.add_pins(pin->name());
    for (const v1::MeshProblem& mesh : drag.request.meshes()) shown.add_meshes(mesh.node());
  }
  return list;
}

Pins DragSet::pins(const Contents& stored) const {
  Pins pins = stored_pins_.of(stored);
  for (const Entry* drag : moving()) overlay_pins(drag->step->pins(), pins);
  return pins;
}

v1::DeformationList DragSet::deformations(const Contents& stored) {
  return meshes_.shown(stored, steps_except(nullptr));
}

MeshDrags::Steps DragSet::steps_except(const Entry* drag) const {
  MeshDrags::Steps steps;
  for (const Entry* other : moving()) {
    if (other != drag) steps.push_back(&other->request);
  }
  return steps;
}

DragSet::Entry& DragSet::at(std::uint64_t id) {
  const auto drag = std::ranges::find(drags_, id, &Entry::id);
  if (drag == drags_.end()) fail(ErrorCode::kFailedPrecondition, "the drag has ended");
  if (!drag->failure.empty()) fail(ErrorCode::kAborted, "the drag stopped: {}", drag->failure);
  return *drag;
}

void DragSet::stop(Entry& drag, std::string failure) {
  ++generation_;
  drag = {.id = drag.id, .user = drag.user, .failure = std::move(failure)};
  if (moving().empty()) continuity_ = {};
}

// Stops the drags that `after` cannot serve, and takes their work out of `shown`, a pose of
// `before`.
void DragSet::resolve_again(const Contents& before, const Contents& after, const Pose& under,
                            Pose& shown) {
  // Taking one drag's work out needs the steps of the others as they were, so these wait.
  std::vector<std::optional<DragStep>> steps(drags_.size());
  for (std::size_t i = 0; i < drags_.size(); ++i) {
    Entry& drag = drags_[i];
    if (!drag.step) continue;
    try {
      DragStep step(after, drag.request);
      step.moving_joints(after.skeleton(), *workspace_);
      steps[i] = std::move(step);
    } catch (const Error& error) {
      shown = without_others(drag, before, under, shown);
      stop(drag, fmt::format("the rig was edited: {}", error.what()));
    }
  }
  for (std::size_t i = 0; i < drags_.size(); ++i) drags_[i].step = std::move(steps[i]);
}

// Those that hold something, the one that moved last at the end.
std::vector<const DragSet::Entry*> DragSet::moving() const {
  std::vector<const Entry*> found;
  for (const Entry& drag : drags_) {
    if (drag.step) found.push_back(&drag);
  }
  std::ranges::sort(found, {}, &Entry::moved_at);
  return found;
}

// `own`, but with the values of `others` for joints that other drags move and this one does not.
Pose DragSet::without_others(const Entry& drag, const Contents& stored, Pose own,
                             const Pose& others) {
  const Skeleton& skeleton = stored.skeleton();
  Pose mixed = own;
  for (const Entry* other : moving()) {
    if (other == &drag) continue;
    for (const int joint : other->step->moving_joints(skeleton, *workspace_)) {
      copy_numbers(skeleton.joints[joint], others, mixed);
    }
  }
  if (mixed == own) return own;
  for (const int joint : drag.step->moving_joints(skeleton, *workspace_)) {
    copy_numbers(skeleton.joints[joint], own, mixed);
  }
  return mixed;
}

// `pose` with the drags and pins solved over it, or the stored pose if no drag holds anything.
Pose DragSet::solve_over(const Contents& stored, Pose pose) {
  if (moving().empty()) return *stored.pose;
  try {
    solve(moving(), stored, pins(stored), continuity_, pose);
    return pose;
  } catch (const Error&) {
    // New pins can make the problem too large. That must not fail the change that brought them;
    // each drag hears of it at its next step.
    return pose;
  }
}

// False if there was nothing to solve. Otherwise `answer_` has the drags' goals, oldest drag first,
// and then the pins'. That order stays from step to step, as the continuity needs.
bool DragSet::solve(std::vector<const Entry*> drags, const Contents& stored, const Pins& pins,
                    ik::Continuity& continuity, Pose& pose, const ik::Cancelled& cancelled) {
  const Skeleton& skeleton = stored.skeleton();
  const Pose shown = pose;
  if (continuity.home.empty()) continuity.home = shown;
  const Entry* latest = drags.back();
  std::vector<std::shared_ptr<const collision::Scene>> scenes;
  for (const Entry& drag : drags_) {
    if (drag.step && std::ranges::count(drags, &drag) > 0)
      scenes.push_back(drag.step->options().collisions);
  }
  scene_ = merge_scenes(scenes);
  for (const Entry* drag : drags) {
    const Pose before = scene_ ? pose : Pose();
    held_ =
        drag->step->hold_joints(skeleton, drag->step_seed.empty() ? shown : drag->step_seed, pose);
    if (scene_ && pose != before)
      held_.contact = ik::stop_at_collision(*scene_, before, pose, cancelled);
    for (const int joint : drag->step->held_joints())
      copy_numbers(skeleton.joints[joint], pose, continuity.home);
  }
  std::ranges::sort(drags, {}, &Entry::id);
  std::vector<DragProblem> problems;
  for (const Entry* drag : drags) {
    problems.push_back({.problem = drag->step->problem_from(pose), .moved_last = drag == latest});
    if (drag->step_seed != shown) problems.back().step_seed = drag->step_seed;
  }
  ik::Problem all = merge_drag_problems(skeleton, pose, problems, pins, *workspace_);
  add_pins(pins, all);
  all.options.collisions = scene_;
  if (!asks_anything(all)) return false;
  resume_styles(styles_, all.options.styles);
  ik::solve_step(skeleton, all, pose, continuity, *workspace_, answer_, cancelled);
  if (answer_.open_loops.empty()) {
    pose = answer_.pose;
  } else {
    answer_.pose = pose;
  }
  styles_ = std::move(all.options.styles);
  for (std::size_t i = 0; i < styles_.size(); ++i) styles_[i].latent = answer_.latents[i];
  return true;
}

}  // namespace rigcast::state
