#include "session/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/transfer.h"
#include "session/call_queue.h"
#include "session/rig_feed.h"
#include "session/styling.h"
#include "session/survey.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::seconds kMessageTime{3};
constexpr std::chrono::seconds kTroubleTime{7};
constexpr std::chrono::seconds kCallTimeout{120};

std::string describe_load(const v1::LoadRigResponse& reply, const Survey& before) {
  const std::string& rig = reply.rig().name();
  const bool replaced =
      std::ranges::find(before.rigs, rig, &Survey::ListedRig::name) != before.rigs.end();
  std::string text =
      replaced ? "Replaced " + rig + "; Ctrl+Z brings back the old one" : "Loaded " + rig;
  if (!reply.warnings().empty()) text += ". Warning: " + reply.warnings(0);
  if (reply.warnings_size() > 1) text += fmt::format(" (and {} more)", reply.warnings_size() - 1);
  return text;
}

}  // namespace

Session::Session(client::Client client, const std::string& rig, std::function<void()> wake)
    : client_(std::move(client)),
      wake_(std::move(wake)),
      rig_(rig),
      state_(std::make_shared<client::MirrorState>()),
      survey_(std::make_shared<Survey>()),
      feed_(std::make_unique<RigFeed>(client_, rig, wake_)),
      surveyor_(std::make_unique<Surveyor>(client_, wake_)),
      calls_(std::make_unique<CallQueue>(wake_)),
      styling_(std::make_unique<Styling>(*this, wake_)) {}

Session::~Session() = default;

bool Session::update() {
  for (CallResult& result : calls_->take_results()) {
    if (!result.loaded_rig.empty()) switch_rig(result.loaded_rig);
    if (!result.text.empty()) say(std::move(result.text), result.failed);
  }
  if (FeedState feed = feed_->state(); feed.mirror != state_) {
    const bool restructured = feed.mirror->skeleton != state_->skeleton;
    if (feed.rig != rig_ && !rig_.empty()) locked_joints_.clear();
    rig_ = std::move(feed.rig);
    state_ = std::move(feed.mirror);
    if (restructured) follow_structure();
    surveyor_->follow(state_->skeleton ? RigRevision{rig_, state_->rig_id, state_->revision}
                                       : RigRevision{});
    changed_ = true;
  }
  if (auto survey = surveyor_->survey(); survey != survey_) {
    survey_ = std::move(survey);
    changed_ = true;
  }
  if (styling_->update()) changed_ = true;
  if (!message_.text.empty() && Clock::now() >= message_end_) say("");
  return std::exchange(changed_, false);
}

void Session::follow_structure() {
  selected_node_ = -1;
  const Skeleton* now = skeleton();
  if (now == nullptr) return;
  selected_node_ = now->node_index.find(selected_name_);
  std::erase_if(locked_joints_,
                [&](const std::string& joint) { return now->joint_index.find(joint) < 0; });
}

const std::string& Session::user() const {
  return survey_->user.empty() ? client_.options().user : survey_->user;
}

bool Session::view_only() const { return survey_->view_only; }

bool Session::can_edit() const {
  return state_->status == client::MirrorStatus::kLive && !view_only();
}

void Session::select(int node) { select(node < 0 ? std::string() : skeleton()->nodes[node].name); }

void Session::select(const std::string& name) {
  selected_name_ = name;
  selected_node_ = skeleton() != nullptr ? skeleton()->node_index.find(name) : -1;
  changed_ = true;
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

void Session::say(std::string text, bool trouble) {
  message_ = {std::move(text), trouble};
  message_end_ = Clock::now() + (trouble ? kTroubleTime : kMessageTime);
  changed_ = true;
}

void Session::set_invitation(std::string text) {
  invitation_ = std::move(text);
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

void Session::load_file(const std::filesystem::path& file) {
  if (view_only()) {
    say("Your token lets you watch, but not load files", true);
    return;
  }
  say(fmt::format("Loading {}...", file.filename().string()));
  message_end_ = Clock::time_point::max();  // The result replaces it.
  calls_->push([file, client = client_, before = survey_](const std::stop_token& stop) {
    v1::LoadRigRequest request;
    request.set_replace(true);
    const auto reply = client::load_rig(client, file, request, {.call = {.stop = stop}});
    return CallResult{.text = describe_load(reply, *before), .loaded_rig = reply.rig().name()};
  });
}

bool Session::has_pin(const std::string& name) const {
  return std::ranges::any_of(state_->pins.pins(),
                             [&](const v1::Pin& pin) { return pin.name() == name; });
}

}  // namespace rigcast::viewer
