#include "viewer/session/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/xacro/xacro.h"
#include "common/kinematics/subtree.h"
#include "viewer/session/call_queue.h"
#include "viewer/session/collision_watch.h"
#include "viewer/session/planned_move.h"
#include "viewer/session/polled_lists.h"
#include "viewer/session/rig_feed.h"
#include "viewer/session/shared_prefix.h"
#include "viewer/session/shot/file_work.h"
#include "viewer/session/shot/key_editor.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/session/shot/pose_clipboard.h"
#include "viewer/session/shot/undo_steps.h"
#include "viewer/session/style_controller.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::seconds kMessageTime{3};
constexpr std::chrono::seconds kWarningTime{7};
constexpr std::chrono::seconds kCallTimeout{120};
constexpr std::string_view kWarningMark = ". Warning: ";

std::string describe_load(const v1::LoadRigResponse& reply, const PolledLists& before) {
  const std::string& rig = reply.rig().name();
  const bool replaced =
      std::ranges::find(before.rigs, rig, &PolledLists::ListedRig::name) != before.rigs.end();
  return with_warnings(
      replaced ? "Replaced " + rig + " by its file, keeping your work" : "Loaded " + rig,
      reply.warnings());
}

}  // namespace

std::string with_warnings(std::string text,
                          const google::protobuf::RepeatedPtrField<std::string>& warnings) {
  if (!warnings.empty()) text.append(kWarningMark).append(warnings[0]);
  if (warnings.size() > 1) text += fmt::format(" (and {} more)", warnings.size() - 1);
  return text;
}

Session::Session(client::Client client, const std::string& rig, std::function<void()> wake)
    : client_(std::move(client)),
      wake_(std::move(wake)),
      rig_(rig),
      mirrored_(std::make_shared<client::MirrorState>()),
      state_(mirrored_),
      lists_(std::make_shared<PolledLists>()),
      collided_(std::make_shared<Collided>()),
      feed_(std::make_unique<RigFeed>(client_, rig, wake_)),
      poller_(std::make_unique<ListPoller>(client_, wake_)),
      collision_watch_(std::make_unique<CollisionWatch>(client_, wake_)),
      calls_(std::make_unique<CallQueue>(wake_)),
      style_controller_(std::make_unique<StyleController>(*this, wake_)),
      playhead_(std::make_unique<Playhead>(*this)),
      keys_(std::make_unique<KeyEditor>(*this)),
      pose_clipboard_(std::make_unique<PoseClipboard>(*this)),
      files_(std::make_unique<FileWork>(*this)),
      undo_steps_(std::make_shared<UndoSteps>()) {}

Session::~Session() = default;

bool Session::update() {
  for (CallResult& result : calls_->take_results()) {
    if (!result.loaded_rig.empty()) switch_rig(result.loaded_rig);
    const bool is_warning = result.failed || result.text.find(kWarningMark) != std::string::npos;
    if (!result.text.empty()) say(std::move(result.text), is_warning);
  }
  follow_feed();
  keys_->follow();
  if (auto lists = poller_->lists(); lists != lists_) {
    lists_ = std::move(lists);
    changed_ = true;
  }
  if (auto collided = collision_watch_->collided(); collided != collided_) {
    collided_ = std::move(collided);
    changed_ = true;
  }
  if (std::string id = collision_watch_->solid_rig_id(); id != solid_rig_id_) {
    solid_rig_id_ = std::move(id);
    cue_to_show_collisions_ = true;
  }
  if (style_controller_->update()) changed_ = true;
  if (!message_.text.empty() && Clock::now() >= message_end_) say("");
  return std::exchange(changed_, false);
}

void Session::follow_feed() {
  FeedState feed = feed_->state();
  if (!playhead_->take_change() && feed.mirror == mirrored_) return;
  const bool restructured = feed.mirror->skeleton != state_->skeleton;
  if (feed.rig != rig_ && !rig_.empty()) locked_joints_.clear();
  rig_ = std::move(feed.rig);
  mirrored_ = std::move(feed.mirror);
  state_ = playhead_->follow(mirrored_);
  if (restructured) follow_structure();
  poller_->follow(state_->skeleton ? RigRevision{rig_, state_->rig_id, state_->revision}
                                   : RigRevision{});
  changed_ = true;
}

void Session::follow_structure() {
  selected_node_ = -1;
  const Skeleton* now = skeleton();
  humanoid_ = now == nullptr ? humanoid::Recognition() : humanoid::recognise(*now);
  if (now == nullptr) return;
  shared_prefix_ = shared_prefix(*now);
  selected_node_ = now->node_index.find(selected_name_);
  std::erase_if(locked_joints_,
                [&](const std::string& joint) { return now->joint_index.find(joint) < 0; });
}

const std::string& Session::user() const {
  return lists_->user.empty() ? client_.options().user : lists_->user;
}

bool Session::view_only() const { return lists_->view_only; }

bool Session::can_edit() const {
  return state_->status == client::MirrorStatus::kLive && !view_only() && !playhead_->is_alone();
}

std::string_view Session::short_name(std::string_view name) const {
  return name.size() > shared_prefix_.size() && name.starts_with(shared_prefix_)
             ? name.substr(shared_prefix_.size())
             : name;
}

void Session::select(int node) { select(node < 0 ? std::string() : skeleton()->nodes[node].name); }

void Session::select(const std::string& name) {
  selected_name_ = name;
  also_selected_.clear();
  selected_node_ = skeleton() != nullptr ? skeleton()->node_index.find(name) : -1;
  changed_ = true;
}

void Session::toggle_selected(int node) {
  if (node < 0) return;
  std::vector<int> nodes = selected_nodes();
  if (std::erase(nodes, node) == 0) nodes.push_back(node);
  select(nodes.empty() ? -1 : nodes.back());
  for (const int other : nodes) {
    if (other != selected_node_) also_selected_.push_back(skeleton()->nodes[other].name);
  }
}

std::vector<int> Session::selected_nodes() const {
  std::vector<int> nodes;
  if (selected_node_ < 0) return nodes;
  for (const std::string& name : also_selected_) {
    if (const int node = skeleton()->node_index.find(name); node >= 0) nodes.push_back(node);
  }
  nodes.push_back(selected_node_);
  return nodes;
}

bool Session::is_under_selection(int node) const {
  return std::ranges::any_of(selected_nodes(),
                             [&](int selected) { return is_within(*skeleton(), node, selected); });
}

void Session::set_tool(Tool tool) {
  tool_ = tool;
  changed_ = true;
}

void Session::toggle_lock(int joint) {
  const std::string& name = skeleton()->joints[joint].name;
  if (locked_joints_.erase(name) == 0) locked_joints_.insert(name);
  changed_ = true;
}

void Session::toggle_avoiding() {
  avoids_collisions_ = !avoids_collisions_;
  cue_to_show_collisions_ = avoids_collisions_;
  say(avoids_collisions_ ? "Drags now avoid collisions" : "Drags now pass through things");
}

v1::DragRequest Session::with_avoidance(v1::DragRequest step) const {
  if (avoids_collisions_ && step.meshes().empty()) step.mutable_problem()->mutable_collisions();
  return step;
}

void Session::watch_collisions(bool wanted) { collision_watch_->follow(rig_, state_, wanted); }

void Session::move_to(const std::string& pose) {
  if (!require_editing()) return;
  stop_moving();
  halt_move_ = {};
  say(fmt::format("Moving to {}; Esc stops", pose));
  message_end_ = Clock::time_point::max();  // The result replaces it.
  run([rig = rig_, skeleton = state_->skeleton, pose, halt = halt_move_.get_token()](
          const client::Client& client, const client::CallOptions& options) {
    return move_to_named_pose(client, rig, *skeleton, pose, options, halt);
  });
}

void Session::say(std::string text, bool is_warning) {
  message_ = {std::move(text), is_warning};
  message_end_ = Clock::now() + (is_warning ? kWarningTime : kMessageTime);
  changed_ = true;
}

void Session::set_join_command(std::string text) {
  join_command_ = std::move(text);
  changed_ = true;
}

void Session::run(Job job) {
  calls_->push([job = std::move(job), client = client_](const std::stop_token& stop) {
    return CallResult{.text = job(client, {.timeout = kCallTimeout, .stop = stop})};
  });
}

void Session::switch_rig(const std::string& rig) {
  if (rig == rig_) return;
  // Ending a feed joins its threads, which may be busy with a large rig.
  std::shared_ptr<RigFeed> old =
      std::exchange(feed_, std::make_unique<RigFeed>(client_, rig, wake_));
  calls_->push([old = std::move(old)](const std::stop_token&) { return CallResult{}; });
  if (!rig_.empty()) select(-1);
}

void Session::load_file(const std::filesystem::path& file,
                        std::vector<std::string> xacro_arguments) {
  if (view_only()) {
    say("Your token lets you watch, but not load files", true);
    return;
  }
  say(fmt::format("Loading {}...", file.filename().string()));
  message_end_ = Clock::time_point::max();  // The result replaces it.
  calls_->push([file, arguments = std::move(xacro_arguments), given = file_options_,
                client = client_, before = lists_,
                namer = rig_namer_](const std::stop_token& stop) {
    client::FileOptions options = client::with_xacro(given, file, arguments);
    options.call.stop = stop;
    v1::LoadRigRequest request;
    if (namer) request.set_rig(namer(file));
    request.set_replace(true);
    request.set_keep_work(true);
    const auto reply = client::load_rig(client, file, request, options);
    return CallResult{.text = describe_load(reply, *before), .loaded_rig = reply.rig().name()};
  });
}

bool Session::has_pin(const std::string& name) const {
  return std::ranges::any_of(state_->pins.pins(),
                             [&](const v1::Pin& pin) { return pin.name() == name; });
}

}  // namespace rigcast::viewer
