#include "panels/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "animation/keys.h"
#include "panels/widgets.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"

namespace rigcast::viewer::panels {
namespace {

std::optional<double> key_near(const std::vector<double>& times_s, double time_s, double reach_s) {
  auto at = std::ranges::lower_bound(times_s, time_s);
  if (at != times_s.begin() && (at == times_s.end() || time_s - at[-1] < *at - time_s)) --at;
  if (at == times_s.end() || std::abs(*at - time_s) > reach_s) return std::nullopt;
  return *at;
}

std::string unused_clip_name(const Skeleton& skeleton, const char* stem) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}{}", stem, number);
    if (skeleton.clip_index.find(name) < 0) return name;
  }
}

// The track's place on the screen, and the times that it spans.
struct Ruler {
  ImVec2 low;
  ImVec2 high;
  Range span_s;

  [[nodiscard]] double pixel_s() const {
    return (span_s.upper - span_s.lower) / (high.x - low.x - em());
  }
  [[nodiscard]] float x(double time_s) const {
    return low.x + em(0.5F) + static_cast<float>((time_s - span_s.lower) / pixel_s());
  }
  [[nodiscard]] double time_s(float at_x) const {
    return std::clamp(span_s.lower + (at_x - low.x - em(0.5F)) * pixel_s(), span_s.lower,
                      span_s.upper);
  }
};

// Keys too close to tell apart become ticks, and at most one is drawn every few pixels.
void draw_keys(const Ruler& ruler, const std::vector<double>& times_s) {
  if (times_s.empty()) return;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({ruler.x(times_s.front()), ruler.low.y},
                       {ruler.x(times_s.back()), ruler.high.y}, theme::kHover);
  const float r = em(0.3F);
  const float y = (ruler.low.y + ruler.high.y) / 2;
  const bool crowded = 2.5F * r * std::ssize(times_s) > ruler.high.x - ruler.low.x;
  for (auto at = times_s.begin(); at != times_s.end();
       at = std::upper_bound(at, times_s.end(), *at + 3 * ruler.pixel_s())) {
    const float x = std::round(ruler.x(*at));
    if (crowded) {
      canvas.AddRectFilled({x, y - r}, {x + 1, y + r}, theme::kQuietText);
    } else {
      canvas.AddQuadFilled({x, y - r}, {x + r, y}, {x, y + r}, {x - r, y}, theme::kQuietText);
    }
  }
}

}  // namespace

void Timeline::follow(const Session& session) {
  const client::MirrorState& state = *session.state();
  const Skeleton& skeleton = *state.skeleton;
  if (state.playback) clip_ = state.playback->clip();
  if (state.playback && state.playback->playing()) loop_ = state.playback->loop();
  if (!state.playback && skeleton.clip_index.find(awaited_) >= 0)
    clip_ = std::exchange(awaited_, {});
  if (skeleton.clip_index.find(clip_) < 0) {
    clip_ = skeleton.clips.empty() ? "" : skeleton.clips.front().name;
  }
  cued_ = state.playback && state.playback->clip() == clip_;
  if (keyed_skeleton_ == state.skeleton && keyed_clip_ == clip_) return;
  keyed_skeleton_ = state.skeleton;
  keyed_clip_ = clip_;
  key_times_s_.clear();
  if (clip_.empty()) return;
  const auto& motion = skeleton.clips[skeleton.clip_index.find(clip_)].source->motion.data;
  if (motion) key_times_s_ = key_times_s(*motion, {});
}

double Timeline::now_s(const Session& session) const {
  if (held_time_s_) return *held_time_s_;
  if (cued_) return session.state()->playback->time();
  return key_times_s_.empty() ? 0 : key_times_s_.front();
}

// An editor gets room past the last key, in which to set the next.
Range Timeline::shown_span_s(const Session& session) const {
  const double start = key_times_s_.empty() ? 0 : std::min(key_times_s_.front(), 0.0);
  const double length = key_times_s_.empty() ? 0 : key_times_s_.back() - start;
  if (length == 0) return {start, start + 2};
  return {start, start + length * (session.view_only()        ? 1
                                   : key_times_s_.size() < 20 ? 1.5
                                                              : 1.05)};
}

void Timeline::draw(Session& session, bool narrow) {
  follow(session);
  const bool editor = !session.view_only();
  if (!narrow) draw_clip_menu(session);
  if (editor) draw_transport(session, narrow);
  float reserve = em(narrow ? 4.2F : 8.2F);
  if (editor && !narrow) {
    reserve += button_width("Set key") + button_width("Delete key") + button_width("● Record");
  }
  draw_track(session, std::max(ImGui::GetContentRegionAvail().x - reserve, em(2)));
  ImGui::SameLine();
  const float time_x = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  const double end_s = key_times_s_.empty() ? 0 : key_times_s_.back();
  text(narrow ? fmt::format("{:.2f} s", now_s(session))
              : fmt::format("{:.2f} / {:.2f} s", now_s(session), end_s));
  if (!editor || narrow) return;
  ImGui::SameLine(time_x + em(8.2F) - ImGui::GetStyle().ItemSpacing.x);
  draw_keying(session);
}

void Timeline::draw_clip_menu(Session& session) {
  const Skeleton& skeleton = *session.skeleton();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::SetNextItemWidth(em(10));
  ImGui::SetNextWindowSize({em(16), 0});
  ImGui::BeginDisabled(!session.can_edit());
  const bool open = ImGui::BeginCombo("##clip", "", ImGuiComboFlags_HeightLargest);
  if (open) {
    const int count = std::ssize(skeleton.clips);
    const float height = (ImGui::GetFrameHeight() + 2) * std::min(count, 10);
    int chosen = -1;
    if (count > 0) {
      list("clips", count, height, -1, [&](int i) {
        const std::string& name = skeleton.clips[i].name;
        if (row(name, {.selected = name == clip_})) chosen = i;
      });
    }
    const bool fresh = row("New clip, from this pose", {.color = theme::kAccent});
    if (chosen >= 0 || fresh) {
      clip_ = fresh ? "" : skeleton.clips[chosen].name;
      cued_ = false;
      if (fresh) {
        set_key(session);
      } else {
        seek(session, 0);
      }
      ImGui::CloseCurrentPopup();
    }
    if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  ImGui::EndDisabled();
  draw_fitted({corner.x + padding.x, corner.y + padding.y}, em(7.6F),
              clip_.empty() ? "No clips" : "Clip: " + clip_,
              clip_.empty() ? theme::kQuietText : theme::kText, Cut::kSentence);
  ImGui::SameLine();
}

void Timeline::draw_transport(Session& session, bool narrow) {
  const auto& playback = session.state()->playback;
  const bool ready = session.can_edit() && !clip_.empty();
  const bool playing = cued_ && playback->playing();
  const float start_x = ImGui::GetCursorPosX();
  if (button(playing ? "Pause###play" : "▶ Play###play", "Space", ready, playing)) {
    play_or_pause(session);
  }
  ImGui::SameLine(start_x + button_width("▶ Play"));
  if (narrow) return;
  if (button("Stop", "Go back to the stored pose", ready && playback)) {
    session.send<v1::StopPlaybackResponse>(v1::StopPlaybackRequest());
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(!ready);
  if (ImGui::Checkbox("Loop", &loop_) && playing) {
    v1::UpdatePlaybackRequest request;
    request.set_loop(loop_);
    session.send<v1::UpdatePlaybackResponse>(request);
  }
  ImGui::EndDisabled();
  ImGui::SameLine(0, em(0.8F));
}

void Timeline::draw_track(Session& session, float width) {
  ImGui::InvisibleButton("track", {width, ImGui::GetFrameHeight()});
  const Ruler ruler{ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), shown_span_s(session)};
  if (ImGui::IsItemActive() && session.can_edit() && !clip_.empty()) {
    const double pointed_s = ruler.time_s(ImGui::GetMousePos().x);
    const double time_s =
        key_near(key_times_s_, pointed_s, em(0.35F) * ruler.pixel_s()).value_or(pointed_s);
    if (held_time_s_ != time_s) seek(session, time_s);
    held_time_s_ = time_s;
  } else {
    held_time_s_.reset();
  }
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(ruler.low, ruler.high, theme::kField, ImGui::GetStyle().FrameRounding);
  if (clip_.empty()) {
    draw_fitted({ruler.low.x + em(0.6F), ruler.low.y + ImGui::GetStyle().FramePadding.y},
                width - em(), "Set a key or record to make a clip", theme::kQuietText,
                Cut::kSentence);
    return;
  }
  draw_keys(ruler, key_times_s_);
  const float x = ruler.x(std::clamp(now_s(session), ruler.span_s.lower, ruler.span_s.upper));
  canvas.AddRectFilled({x - em(0.12F), ruler.low.y - 2}, {x + em(0.12F), ruler.high.y + 2},
                       cued_ ? theme::kAccent : theme::kQuietText, 2);
}

void Timeline::draw_keying(Session& session) {
  if (button("Set key", "Key the pose that is showing, at this time", session.can_edit())) {
    set_key(session);
  }
  ImGui::SameLine();
  const auto key_s = key_near(key_times_s_, now_s(session), kSameKeyS);
  if (button("Delete key", "Delete the keys at this time", session.can_edit() && cued_ && key_s)) {
    v1::EditClipRequest request;
    request.set_clip(clip_);
    request.add_edits()->mutable_delete_keys()->set_time(*key_s);
    session.send<v1::EditClipResponse>(request);
  }
  ImGui::SameLine();
  const auto& recording = session.state()->recording;
  if (recording) {
    if (button("■ Finish", "Keep the recording as a clip", session.can_edit(), true)) {
      awaited_ = recording->clip();
      session.send<v1::StopRecordingResponse>(v1::StopRecordingRequest());
      session.send<v1::StopPlaybackResponse>(v1::StopPlaybackRequest());
    }
  } else if (button("● Record", "Record all that moves, whoever moves it", session.can_edit())) {
    v1::StartRecordingRequest request;
    request.set_name(unused_clip_name(*session.skeleton(), "take"));
    session.send<v1::StartRecordingResponse>(request);
  }
}

void Timeline::play_or_pause(Session& session) {
  if (!session.can_edit()) return;
  follow(session);
  if (cued_) {
    v1::UpdatePlaybackRequest request;
    request.set_playing(!session.state()->playback->playing());
    request.set_loop(loop_);
    session.send<v1::UpdatePlaybackResponse>(request);
  } else if (clip_.empty()) {
    session.say("This rig has no clip to play");
  } else {
    v1::PlayRequest request;
    request.set_clip(clip_);
    request.set_loop(loop_);
    session.send<v1::PlayResponse>(request);
  }
}

// Looping goes off, or a time past the last key would wrap round.
void Timeline::seek(Session& session, double time_s) {
  session.run(
      [rig = session.rig(), clip = clip_, cued = cued_, time_s, seeks = seeks_, ticket = ++*seeks_](
          const client::Client& client, const client::CallOptions& options) {
        if (ticket != *seeks) return std::string();
        if (cued) {
          v1::UpdatePlaybackRequest request;
          request.set_rig(rig);
          request.set_playing(false);
          request.set_loop(false);
          request.set_time(time_s);
          client.call<v1::UpdatePlaybackResponse>(request, options);
        } else {
          v1::PlayRequest request;
          request.set_rig(rig);
          request.set_clip(clip);
          request.set_paused(true);
          request.set_time(time_s);
          client.call<v1::PlayResponse>(request, options);
        }
        return std::string();
      });
}

void Timeline::set_key(Session& session) {
  const bool fresh = clip_.empty();
  if (fresh) {
    clip_ = unused_clip_name(*session.skeleton(), "clip");
    v1::CreateClipRequest create;
    create.set_name(clip_);
    session.send<v1::CreateClipResponse>(create);
  }
  v1::EditClipRequest request;
  request.set_clip(clip_);
  request.add_edits()->mutable_set_keys()->set_time(fresh ? 0 : now_s(session));
  session.send<v1::EditClipResponse>(request);
  if (fresh) seek(session, 0);
}

}  // namespace rigcast::viewer::panels
