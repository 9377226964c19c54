#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "mirror/mirror.h"

namespace rigcast::viewer {

class CallQueue;
class RigFeed;
class Styling;
class Surveyor;
struct Survey;

enum class Tool { kIk, kFk };

struct Message {
  std::string text;  // Empty for none.
  bool trouble = false;
};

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
  // Never null. It changes only in update().
  [[nodiscard]] const std::shared_ptr<const client::MirrorState>& state() const { return state_; }
  [[nodiscard]] const Skeleton* skeleton() const { return state_->skeleton.get(); }
  [[nodiscard]] const Survey& survey() const { return *survey_; }  // See session/survey.h.
  [[nodiscard]] const std::string& user() const;                   // As the server names us.
  [[nodiscard]] bool view_only() const;
  // The rig is live, and the user may change it.
  [[nodiscard]] bool can_edit() const;

  // The selection is kept by name, so it may be made before the rig arrives. -1 is none.
  [[nodiscard]] int selected_node() const { return selected_node_; }
  void select(int node);
  void select(const std::string& name);

  [[nodiscard]] Tool tool() const { return tool_; }
  void set_tool(Tool tool);

  // The names of the joints that this user's IK drags leave alone. All are in skeleton().
  [[nodiscard]] const std::set<std::string>& locked_joints() const { return locked_joints_; }
  void toggle_lock(int joint);

  [[nodiscard]] Styling& styling() { return *styling_; }  // See session/styling.h.

  [[nodiscard]] const Message& message() const { return message_; }
  void say(std::string text, bool trouble = false);

  // How others can join, when the server is the viewer's own. Empty otherwise.
  [[nodiscard]] const std::string& invitation() const { return invitation_; }
  void set_invitation(std::string text);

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
  // Loads a model, in place of any rig of its name, and switches to it.
  void load_file(const std::filesystem::path& file);

  // Each of these says why, if it cannot be done.
  void undo();
  void redo();
  void reset_pose();
  void reset_selection();  // The selected node's joint and all below it.
  void toggle_lock();      // The selected node's joint.
  void toggle_pin();       // Holds the selected node where it is, under its own name.
  void toggle_pole();      // A yielding pin with a pole goal, named as pole_name() says.

  [[nodiscard]] bool has_pin(const std::string& name) const;
  static std::string pole_name(const std::string& node) { return node + " pole"; }

 private:
  bool require_editing();
  bool require_selection();
  void follow_structure();
  bool remove_pin(const std::string& name);

  client::Client client_;
  std::function<void()> wake_;
  std::string rig_;
  std::shared_ptr<const client::MirrorState> state_;
  std::shared_ptr<const Survey> survey_;
  std::string selected_name_;
  int selected_node_ = -1;
  Tool tool_ = Tool::kIk;
  std::set<std::string> locked_joints_;
  Message message_;
  Clock::time_point message_end_;
  std::string invitation_;
  bool changed_ = true;

  std::unique_ptr<RigFeed> feed_;
  std::unique_ptr<Surveyor> surveyor_;
  std::unique_ptr<CallQueue> calls_;
  std::unique_ptr<Styling> styling_;
};

}  // namespace rigcast::viewer
