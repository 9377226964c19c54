#include "viewer/session/shot/undo_steps.h"

#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "viewer/session/session.h"

namespace rigcast::viewer {
namespace {

template <class Response, class Request>
Response ask_about(const client::Client& client, const std::string& rig,
                   const client::CallOptions& options) {
  return client.call<Response>(request_for<Request>(rig), options);
}

// Undoing a pose shows the stored one before it, which is not the frame that the user had left.
void show_clip_again(const client::Client& client, const std::string& rig,
                     const client::CallOptions& options) {
  const auto now = ask_about<v1::GetPlaybackResponse, v1::GetPlaybackRequest>(client, rig, options);
  if (!now.playback().posed()) return;
  auto request = request_for<v1::UpdatePlaybackRequest>(rig);
  request.set_time(now.playback().time());
  client.call<v1::UpdatePlaybackResponse>(request, options);
}

}  // namespace

std::string UndoSteps::undo(const client::Client& client, const std::string& rig,
                            const client::CallOptions& options) {
  Steps& steps = rigs_[rig];
  const v1::Change change =
      ask_about<v1::UndoResponse, v1::UndoRequest>(client, rig, options).change();
  steps.undone.push_back(steps.joined.contains(change.target_revision()));
  if (steps.undone.back()) {
    ask_about<v1::UndoResponse, v1::UndoRequest>(client, rig, options);
    show_clip_again(client, rig, options);
  }
  return change.summary();
}

std::string UndoSteps::redo(const client::Client& client, const std::string& rig,
                            const client::CallOptions& options) {
  Steps& steps = rigs_[rig];
  v1::Change change = ask_about<v1::RedoResponse, v1::RedoRequest>(client, rig, options).change();
  if (steps.undone.empty()) return change.summary();
  const bool is_pair = steps.undone.back();
  steps.undone.pop_back();
  if (is_pair) {
    change = ask_about<v1::RedoResponse, v1::RedoRequest>(client, rig, options).change();
    steps.joined.insert(change.revision());
    show_clip_again(client, rig, options);
  }
  return change.summary();
}

}  // namespace rigcast::viewer
