#include "state/drag_set.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "kinematics/pose.h"
#include "model/error.h"
#include "state/delta.h"
#include "state/limits.h"
#include "state/pins.h"
#include "state/problems.h"
#include "wire/pose.h"

namespace rigcast::state {
namespace {

void lock_joint(int joint, ik::Options& options) {
  const auto setting = std::ranges::find(options.joints, joint, &ik::JointSetting::joint);
  ik::JointSetting& locked =
      setting != options.joints.end() ? *setting : options.joints.emplace_back();
  locked.joint = joint;
  locked.locked = true;
}

// Sets the joints that a step holds, and gives its problem, in which they are locked.
ik::Problem read_drag_step(const Contents& stored, const v1::DragRequest& step, Pose& pose) {
  const Skeleton& skeleton = stored.skeleton();
  const std::vector<int> held = wire::read_joints(skeleton, step.joints(), pose);
  for (const int joint : held) clamp_to_limits(skeleton.joints[joint], pose);
  ik::Problem problem;
  read_problem(stored, step.problem(), pose, problem);
  for (const int joint : held) lock_joint(joint, problem.options);
  problem.options.search = ik::Search::kLocal;
  problem.options.max_solutions = 0;
  problem.options.trace = false;
  return problem;
}

bool asks_anything(const ik::Problem& problem) {
  return !problem.goals.empty() || !problem.options.styles.empty();
}

// A style that the last solve used too goes on from where that ended, so that the pose never jumps.
void resume_styles(const std::vector<ik::StyleUse>& last, std::vector<ik::StyleUse>& styles) {
  for (ik::StyleUse& use : styles) {
    const auto earlier = std::ranges::find(last, use.prior, &ik::StyleUse::prior);
    if (earlier != last.end() && !use.holds_latent) use.latent = earlier->latent;
  }
}

// The joints that a step may move: those that it holds, its styles', and the chains of its goals
// and pins.
std::vector<int> joints_of_step(const Contents& stored, const v1::DragRequest& step,
                                ik::Workspace& workspace) {
  const Skeleton& skeleton = stored.skeleton();
  Pose scratch = skeleton.rest_pose;
  ik::Problem problem = read_drag_step(stored, step, scratch);
  for (const v1::Pin& pin : step.pins()) {
    problem.goals.push_back(wire::read_goal(skeleton, pin.goal()));
  }
  std::vector<int> joints;
  if (asks_anything(problem)) joints = ik::moving_joints(skeleton, problem, workspace);
  for (const auto& held : step.joints()) joints.push_back(skeleton.joint_index.at(held.first));
  return joints;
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
  Held& drag = drags_.emplace_back();
  drag.id = ++last_id_;
  drag.user = user;
  return drag.id;
}

Pose DragSet::step(std::uint64_t id, v1::DragRequest request, const Snapshot& now,
                   const ik::Cancelled& cancelled, v1::DragResponse& reply) {
  Held& drag = at(id);
  const Skeleton& skeleton = now.skeleton();
  accept_step(skeleton, drag.user, request);
  meshes_.answer(now.stored, steps_except(&drag), request, cancelled, reply);
  const int own_goals = request.problem().goals_size();
  Held before = std::exchange(drag, {id, drag.user, std::move(request), ++last_turn_, {}});

  Pose pose = *now.pose;
  try {
    const auto start = std::chrono::steady_clock::now();
    const v1::PinList pinned = pins(now.stored);
    if (!solve(moving(), now.stored, pinned, pose, cancelled)) return pose;

    // This drag's goals are the last before the pins.
    answer_.goals.erase(answer_.goals.begin(),
                        answer_.goals.end() - pinned.pins_size() - own_goals);
    answer_.joints.clear();
    write_answer(skeleton, styles_, answer_, *reply.mutable_answer());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    reply.mutable_answer()->set_seconds(taken.count());
    for (const v1::Pin& pin : pinned.pins()) reply.add_pins(pin.name());
    return pose;
  } catch (...) {
    drag = std::move(before);
    throw;
  }
}

std::optional<Draft> DragSet::draft(std::uint64_t id, const Snapshot& now) {
  const Held& drag = at(id);
  if (!drag.step) return std::nullopt;
  Items items = *now.stored.items;
  for (const v1::Pin& pin : drag.step->pins()) put_pin(items, pin);
  meshes_.store(now.stored, *drag.step, items);

  Pose pose = *now.pose;
  if (moving().size() > 1) {
    pose = without_others(drag, now.stored, std::move(pose), *now.stored.pose);
    // Taking the others' work away may have pulled a pin loose.
    solve({&drag}, now.stored, pins_of(items), pose);
  }
  Contents contents = with_items(with_pose(now.stored, std::move(pose)), std::move(items));
  if (difference(now.stored, contents).ByteSizeLong() == 0) return std::nullopt;
  return Draft{std::move(contents), drag_summary(*drag.step)};
}

void DragSet::end(std::uint64_t id) {
  std::erase_if(drags_, [&](const Held& drag) { return drag.id == id; });
  if (moving().empty()) styles_.clear();
  if (drags_.empty()) workspace_.reset();
}

std::optional<Pose> DragSet::discard(std::uint64_t id, const Snapshot& now) {
  const auto drag = std::ranges::find(drags_, id, &Held::id);
  std::optional<Pose> pose;
  if (drag != drags_.end() && drag->step) {
    pose = without_others(*drag, now.stored, *now.stored.pose, *now.pose);
  }
  end(id);
  if (pose) pose = settle(now.stored, std::move(*pose));
  return pose;
}

Pose DragSet::follow(const Snapshot& now, const Contents& stored) {
  if (!stored.structure) {
    for (Held& drag : drags_) drag = {drag.id, drag.user, {}, 0, "the rig was deleted"};
    return {};
  }
  if (moving().empty()) return *stored.pose;

  const Skeleton& skeleton = stored.skeleton();
  Pose shown = *now.pose;
  Pose under = *now.stored.pose;
  if (stored.structure != now.stored.structure || stored.items != now.stored.items) {
    for (Held& drag : drags_) {
      try {
        if (drag.step) joints_of_step(stored, *drag.step, *workspace_);
      } catch (const Error& error) {
        shown = without_others(drag, now.stored, under, shown);
        drag = {drag.id, drag.user, {}, 0, fmt::format("the rig was edited: {}", error.what())};
      }
    }
  }
  if (stored.structure != now.stored.structure) {
    shown = carry_pose(now.skeleton(), shown, skeleton);
    under = carry_pose(now.skeleton(), under, skeleton);
  }
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (!std::ranges::equal(numbers_of(joint, under), numbers_of(joint, *stored.pose))) {
      copy_numbers(joint, *stored.pose, shown);
    }
  }
  return settle(stored, std::move(shown));
}

v1::DragList DragSet::list() const {
  v1::DragList list;
  for (const Held& drag : drags_) {
    if (!drag.step) continue;
    v1::DragList::Drag& shown = *list.add_drags();
    shown.set_id(drag.id);
    shown.set_user(drag.user);
    *shown.mutable_goals() = drag.step->problem().goals();
    for (std::string& joint : held_joint_names(*drag.step)) shown.add_joints(std::move(joint));
    for (const v1::Pin& pin : drag.step->pins()) shown.add_pins(pin.name());
    for (const v1::MeshProblem& mesh : drag.step->meshes()) shown.add_meshes(mesh.node());
  }
  return list;
}

v1::PinList DragSet::pins(const Contents& stored) const {
  Items items;
  const auto show = [&](const v1::Pin& pin) {
    *items[{internal::Item::kPin, pin.name()}].mutable_pin() = pin;
  };
  for (const internal::Item* item : items_of(*stored.items, internal::Item::kPin))
    show(item->pin());
  for (const Held* drag : moving()) std::ranges::for_each(drag->step->pins(), show);
  return pins_of(items);
}

v1::DeformationList DragSet::deformations(const Contents& stored) {
  return meshes_.shown(stored, steps_except(nullptr));
}

MeshDrags::Steps DragSet::steps_except(const Held* drag) const {
  MeshDrags::Steps steps;
  for (const Held* other : moving()) {
    if (other != drag) steps.push_back(&*other->step);
  }
  return steps;
}

DragSet::Held& DragSet::at(std::uint64_t id) {
  const auto drag = std::ranges::find(drags_, id, &Held::id);
  if (drag == drags_.end()) fail(ErrorCode::kFailedPrecondition, "the drag has ended");
  if (!drag->failure.empty()) fail(ErrorCode::kAborted, "the drag stopped: {}", drag->failure);
  return *drag;
}

// Those that hold something, the one that moved last at the end.
std::vector<const DragSet::Held*> DragSet::moving() const {
  std::vector<const Held*> found;
  for (const Held& drag : drags_) {
    if (drag.step) found.push_back(&drag);
  }
  std::ranges::sort(found, {}, &Held::turn);
  return found;
}

// `own`, but with the values of `others` for joints that other drags move and this one does not.
Pose DragSet::without_others(const Held& drag, const Contents& stored, Pose own,
                             const Pose& others) {
  const Skeleton& skeleton = stored.skeleton();
  Pose mixed = own;
  for (const Held* other : moving()) {
    if (other == &drag) continue;
    for (const int joint : joints_of_step(stored, *other->step, *workspace_)) {
      copy_numbers(skeleton.joints[joint], others, mixed);
    }
  }
  if (mixed == own) return own;
  for (const int joint : joints_of_step(stored, *drag.step, *workspace_)) {
    copy_numbers(skeleton.joints[joint], own, mixed);
  }
  return mixed;
}

Pose DragSet::settle(const Contents& stored, Pose pose) {
  if (moving().empty()) return *stored.pose;
  try {
    solve(moving(), stored, pins(stored), pose);
    return pose;
  } catch (const Error&) {
    // New pins can make the problem too large. That must not fail the change that brought them;
    // each drag hears of it at its next step.
    return pose;
  }
}

// False if there was nothing to solve. Otherwise `answer_` has the drags' goals, then the pins'.
bool DragSet::solve(const std::vector<const Held*>& drags, const Contents& stored,
                    const v1::PinList& pins, Pose& pose, const ik::Cancelled& cancelled) {
  const Skeleton& skeleton = stored.skeleton();
  ik::Problem all;
  for (const Held* drag : drags) {
    ik::Problem one = read_drag_step(stored, *drag->step, pose);
    for (const ik::JointSetting& setting : all.options.joints) {
      if (setting.locked) lock_joint(setting.joint, one.options);
    }
    // Were the root to stop whenever another hand moved, the drag that needs it would lose its
    // goal.
    if (all.options.root_motion.value_or(false)) one.options.root_motion = true;
    all.goals.insert(all.goals.end(), one.goals.begin(), one.goals.end());
    all.options = std::move(one.options);
  }
  add_pins(skeleton, pins, all);
  if (!asks_anything(all)) return false;
  resume_styles(styles_, all.options.styles);
  ik::solve(skeleton, all, pose, *workspace_, answer_, cancelled);
  pose = answer_.pose;
  styles_ = std::move(all.options.styles);
  for (std::size_t i = 0; i < styles_.size(); ++i) styles_[i].latent = answer_.latents[i];
  return true;
}

}  // namespace rigcast::state
