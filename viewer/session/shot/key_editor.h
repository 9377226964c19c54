#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/animation/keys.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "viewer/session/session.h"

namespace rigcast::viewer {

// Changes the clip that the playhead is in. Each action is one step of undo.
class KeyEditor {
 public:
  explicit KeyEditor(Session& session) : session_(session) {}

  // Call whenever the session may have changed.
  void follow();

  // Whether the keys that are shown and changed are just those at and below the selection.
  bool selection_only = false;
  bool auto_key = false;  // It keys all the joints, as a drag may move any.

  [[nodiscard]] const std::vector<double>& times_s() const { return times_s_; }
  [[nodiscard]] const Motion& motion() const { return motion_; }
  // Unset if the tracks differ, or there are none.
  [[nodiscard]] std::optional<Interpolation> interpolation() const;

  // Into a new clip, unless the user has chosen the one that shows.
  void set_key();
  void start_clip();
  void step_to_key(bool forward);
  void set_interpolation(v1::Interpolation interpolation);
  void remove_pin(const std::string& name);
  void rename_clip(const std::string& name);
  void delete_clip();

  // The keys that are picked, by their rising times.
  [[nodiscard]] const std::vector<double>& picked_s() const { return picked_s_; }
  void pick(std::vector<double> times_s);
  void move_picked(double shift_s);
  // The picked keys or, with none, that at the playhead.
  [[nodiscard]] std::vector<double> doomed_s() const;
  void delete_keys();
  void copy_picked();
  [[nodiscard]] bool has_copy() const { return copied_.has_value(); }
  void forget_copy() { copied_.reset(); }
  void paste();  // With the first at the playhead.

  // A pose that this user made and did not key, if the playhead has left it.
  [[nodiscard]] bool has_left_pose() const;
  void return_to_pose();
  // The rig shows a pose that was made after the last key or seek.
  [[nodiscard]] bool shows_unkeyed_pose() const;

 private:
  struct Unkeyed {
    std::shared_ptr<const client::MirrorState> state;
    std::string clip;
    double time_s = 0;
  };

  void follow_posing();
  void key(const std::string& clip, double time_s, const JointNames& joints,
           bool completes_last_change);
  void edit(const v1::ClipEdit& edit);
  template <class Message>
  void name_joints(Message& message) const {
    for (const std::string& joint : joints_) message.add_joints(joint);
  }

  Session& session_;
  std::shared_ptr<const Skeleton> skeleton_;
  std::string clip_;
  JointNames joints_;
  Motion motion_;
  std::vector<double> times_s_;
  std::vector<double> picked_s_;
  std::optional<Motion> copied_;  // Its first key is at 0.
  std::optional<Unkeyed> unkeyed_;
  std::shared_ptr<const client::MirrorState> seen_;  // At the last change that was stored.
  bool had_playback_ = false;
  int selected_node_ = -1;
};

}  // namespace rigcast::viewer
