#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "client/mirror/mirror.h"
#include "client/transfer.h"
#include "common/humanoid/body/recognise.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::viewer {

class CallQueue;
class CollisionWatch;
struct Collided;
class FileWork;
class KeyEditor;
class Playhead;
class PoseClipboard;
class UndoSteps;
class RigFeed;
class StyleController;
class ListPoller;
struct PolledLists;

enum class Tool { kIk, kFk };

// How this user's drags treat a humanoid.
struct BodySettings {
  bool natural = true;
  bool has_floor = false;
};

struct Message {
  std::string text;  // Empty for none.
  bool is_warning = false;
};

template <class Request>
Request request_for(const std::string& rig) {
  Request request;
  request.set_rig(rig);
  return request;
}

// What a job says, with the first of its warnings. Such a message shows for longer.
std::string with_warnings(std::string text,
                          const google::protobuf::RepeatedPtrField<std::string>& warnings);

// What the 3D view and the panels share. For the window's thread; nothing here waits for the
// network. Calls go out in order, on another thread, and one that fails becomes the message.
class Session {
 public:
  using Clock = std::chrono::steady_clock;
  // Runs on another thread, so it must not touch the session. Returns what to tell the user.
  using Job = std::function<std::string(const client::Client&, const client::CallOptions&)>;

  // An empty `rig` takes the server's first. `wake` is called on other threads whenever update()
  // has something to do, a message's running out included.
  Session(client::Client client, const std::string& rig, std::function<void()> wake);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Takes in what has arrived. Returns whether anything here has changed since the last call.
  bool update();

  [[nodiscard]] const client::Client& client() const { return client_; }
  [[nodiscard]] const std::string& rig() const { return rig_; }  // Empty until one is chosen.
  // What is shown: the server's state, unless the playhead is looking at a frame alone. Never null.
  // It changes only in update().
  [[nodiscard]] const std::shared_ptr<const client::MirrorState>& state() const { return state_; }
  [[nodiscard]] const Skeleton* skeleton() const { return state_->skeleton.get(); }
  [[nodiscard]] const PolledLists& lists() const { return *lists_; }
  [[nodiscard]] const std::string& user() const;  // As the server names us.
  [[nodiscard]] bool view_only() const;
  // The rig is live and showing, and the user may change it.
  [[nodiscard]] bool can_edit() const;
  bool require_editing();  // The same, but it says why not.

  // A node's or joint's name, without a prefix that most of them have.
  [[nodiscard]] std::string_view short_name(std::string_view name) const;

  // The selection is kept by name, so it may be made before the rig arrives. -1 is none.
  [[nodiscard]] int selected_node() const { return selected_node_; }
  void select(int node);
  void select(const std::string& name);
  // Adds a node to the selection, as the one that selected_node() gives, or takes it out.
  void toggle_selected(int node);
  [[nodiscard]] std::vector<int> selected_nodes() const;
  [[nodiscard]] bool is_under_selection(int node) const;

  [[nodiscard]] Tool tool() const { return tool_; }
  void set_tool(Tool tool);

  // The names of the joints that this user's IK drags leave alone. All are in skeleton().
  [[nodiscard]] const std::set<std::string>& locked_joints() const { return locked_joints_; }
  void toggle_lock(int joint);

  // Of skeleton(), by the same rules as the server's.
  [[nodiscard]] const humanoid::Recognition& humanoid() const { return humanoid_; }
  [[nodiscard]] BodySettings& body_settings() { return body_settings_; }

  // Whether this user's drags avoid collisions.
  [[nodiscard]] bool avoids_collisions() const { return avoids_collisions_; }
  void toggle_avoiding();
  // Each step of such a drag passes through here.
  [[nodiscard]] v1::DragRequest with_avoidance(v1::DragRequest step) const;

  // The server is asked what collides only while that is shown.
  void watch_collisions(bool wanted);
  [[nodiscard]] const Collided& collided() const { return *collided_; }
  // True once for each rig that is found to be made of solid bodies, and whenever avoiding begins.
  bool take_cue_to_show_collisions() { return std::exchange(cue_to_show_collisions_, false); }

  [[nodiscard]] StyleController& style_controller() { return *style_controller_; }
  [[nodiscard]] Playhead& playhead() const { return *playhead_; }
  [[nodiscard]] KeyEditor& keys() const { return *keys_; }
  [[nodiscard]] PoseClipboard& pose_clipboard() const { return *pose_clipboard_; }
  [[nodiscard]] FileWork& files() const { return *files_; }
  [[nodiscard]] const std::shared_ptr<UndoSteps>& undo_steps() const { return undo_steps_; }

  [[nodiscard]] const Message& message() const { return message_; }
  void say(std::string text, bool is_warning = false);

  // The command with which others can join, when the server is the viewer's own. Empty otherwise.
  [[nodiscard]] const std::string& join_command() const { return join_command_; }
  void set_join_command(std::string text);

  void run(Job job);
  // Makes a unary call about the rig, whose name is filled in.
  template <class Response, class Request>
  void send(Request request) {
    request.set_rig(rig_);
    run([request = std::move(request)](const client::Client& client,
                                       const client::CallOptions& options) {
      client.call<Response>(request, options);
      return std::string();
    });
  }

  void switch_rig(const std::string& rig);
  // Loads a model, in place of any rig of its name but with its clips, and switches to it.
  void load_file(const std::filesystem::path& file, std::vector<std::string> xacro_arguments = {});
  // Where its packages are looked for, and how it is read.
  void set_file_options(client::FileOptions options) { file_options_ = std::move(options); }
  // Chooses those names, on another thread. Default: the file's stem.
  using RigNamer = std::function<std::string(const std::filesystem::path&)>;
  void set_rig_namer(RigNamer namer) { rig_namer_ = std::move(namer); }

  // Each of these says why, if it cannot be done.
  void undo();
  void redo();
  void reset_pose();
  void reset_selection();  // The selected nodes' joints and all below them.
  void toggle_lock();      // The selected node's joint.
  void toggle_pin();       // Holds each selected node where it is, under its own name.
  void toggle_pole();      // A yielding pin with a pole goal, named as pole_name() says.
  void move_to(const std::string& pose);  // By a planned motion.
  void stop_moving() { halt_move_.request_stop(); }

  [[nodiscard]] bool has_pin(const std::string& name) const;
  static std::string pole_name(const std::string& node) { return node + " pole"; }

 private:
  bool require_selection();
  void follow_feed();
  void follow_structure();
  bool remove_pin(const std::string& name);

  client::Client client_;
  std::function<void()> wake_;
  std::string rig_;
  std::shared_ptr<const client::MirrorState> mirrored_;
  std::shared_ptr<const client::MirrorState> state_;
  std::string shared_prefix_;
  std::shared_ptr<const PolledLists> lists_;
  std::string selected_name_;
  int selected_node_ = -1;
  std::vector<std::string> also_selected_;
  Tool tool_ = Tool::kIk;
  std::set<std::string> locked_joints_;
  humanoid::Recognition humanoid_;
  BodySettings body_settings_;
  bool avoids_collisions_ = false;
  bool cue_to_show_collisions_ = false;
  std::string solid_rig_id_;
  std::shared_ptr<const Collided> collided_;
  std::stop_source halt_move_;
  Message message_;
  Clock::time_point message_end_;
  std::string join_command_;
  RigNamer rig_namer_;
  client::FileOptions file_options_;
  bool changed_ = true;

  std::unique_ptr<RigFeed> feed_;
  std::unique_ptr<ListPoller> poller_;
  std::unique_ptr<CollisionWatch> collision_watch_;
  std::unique_ptr<CallQueue> calls_;
  std::unique_ptr<StyleController> style_controller_;
  std::unique_ptr<Playhead> playhead_;
  std::unique_ptr<KeyEditor> keys_;
  std::unique_ptr<PoseClipboard> pose_clipboard_;
  std::unique_ptr<FileWork> files_;
  std::shared_ptr<UndoSteps> undo_steps_;
};

}  // namespace rigcast::viewer
