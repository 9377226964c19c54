#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "rigcast/v1/style_service.pb.h"
#include "viewer/session/call_queue.h"
#include "viewer/session/last_styled_drag.h"
#include "viewer/session/polled_lists.h"
#include "viewer/session/session.h"
#include "viewer/session/style_trainer.h"
#include "viewer/session/widget_drag.h"

namespace rigcast::viewer {

// The style in which this user poses the rig, and its map. Part of the session, and on its thread.
class StyleController {
 public:
  struct Map {
    std::string hash;  // Of the style.
    v1::GetStyleMapResponse picture;
    std::string error;  // Why there is no picture.
  };

  StyleController(Session& session, const std::function<void()>& wake);

  // Takes in what has arrived. Returns whether anything here has changed since the last call.
  bool update();

  // The rig's, by name.
  [[nodiscard]] const std::vector<PolledLists::Style>& styles() const { return styles_; }

  // Without a name for plain IK. An empty name chooses none; a style that goes is unchosen.
  [[nodiscard]] const v1::StyleChoice& choice() const { return choice_; }
  void choose(const std::string& name);
  void choose_blend(const std::string& name);
  [[nodiscard]] double share() const { return share_; }  // The second style's, from 0 to 1.

  // The chosen style's. Null until it has come.
  [[nodiscard]] const std::shared_ptr<const Map>& map() const { return map_; }

  // Each call is a step of one drag, until end_drag(). set_share() solves the user's last styled
  // drag again, if the rig has not changed since; otherwise it only affects later drags.
  void pose_at(const v1::MapPoint& place);
  void set_share(double share);
  void end_drag(bool keep);

  [[nodiscard]] LastStyledDrag& last_drag() { return last_drag_; }

  // The request's rig is filled in. The new style is chosen once it is listed.
  void train(v1::TrainStyleRequest request);
  [[nodiscard]] StyleTrainer& trainer() { return trainer_; }

 private:
  [[nodiscard]] const PolledLists::Style* find(const std::string& name) const;
  void move(v1::DragRequest step);
  void follow_styles();
  void follow_training();
  void follow_map();

  Session& session_;
  std::string rig_id_;
  std::vector<PolledLists::Style> styles_;
  v1::StyleChoice choice_;
  double share_ = 0.5;
  double share_before_drag_ = 0.5;
  LastStyledDrag last_drag_;
  double clip_time_s_ = 0;
  WidgetDrag drag_;
  bool changed_ = false;

  StyleTrainer trainer_;
  std::string awaited_;  // The style that is being trained, until it is listed.
  double shown_progress_ = 0;

  std::string asked_hash_;
  std::shared_ptr<const Map> map_;
  std::mutex arrival_mutex_;
  std::shared_ptr<const Map> arrived_;
  CallQueue map_calls_;  // Last, so that it is joined before the rest ends.
};

}  // namespace rigcast::viewer
