#include "viewer/panels/timeline/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/shot/key_editor.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

constexpr double kLatestTypedS = 1e6;

bool is_roomy() { return ImGui::GetWindowWidth() > em(76); }

// "12" or "12f" is a frame, and "1.5s" is seconds.
std::optional<double> read_time_s(const std::string& typed, double fps) {
  std::istringstream in(typed);
  double number = 0;
  if (!(in >> number) || std::abs(number) > kLatestTypedS) return std::nullopt;
  std::string unit;
  std::getline(in >> std::ws, unit);
  if (unit == "s") return number;
  return unit.empty() || unit == "f" ? std::optional(number / fps) : std::nullopt;
}

void draw_transport(Session& session, bool narrow) {
  Playhead& playhead = session.playhead();
  const bool ready = (session.can_edit() || playhead.is_alone()) && !playhead.clip().empty();
  const float start_x = ImGui::GetCursorPosX();
  if (button(playhead.is_playing() ? "Pause###play" : "▶ Play###play", "Space", ready,
             playhead.is_playing())) {
    playhead.play_or_pause();
  }
  ImGui::SameLine(start_x + button_width("▶ Play"));
  if (narrow) return;
  if (button("Stop", "Go back to the stored pose", session.can_edit() && session.state()->playback))
    playhead.stop();
  ImGui::SameLine(0, em(0.8F));
}

void draw_steps(Session& session) {
  const bool ready = !session.playhead().clip().empty();
  const auto step = [&](const char* label, const char* hint) {
    const bool clicked = button(label, hint, ready);
    ImGui::SameLine(0, 2);
    return clicked;
  };
  if (step("◀◆", "The key before (↓)")) session.keys().step_to_key(false);
  if (step("◀", "The frame before (←)")) session.playhead().step(-1);
  if (step("▶", "The next frame (→)")) session.playhead().step(1);
  if (step("◆▶", "The next key (↑)")) session.keys().step_to_key(true);
  ImGui::SameLine();
}

void draw_recording(Session& session) {
  const auto& recording = session.state()->recording;
  if (!recording) {
    if (!button("● Record", "Record all that moves, whoever moves it", session.can_edit())) return;
    v1::StartRecordingRequest request;
    request.set_name(unused_clip_name(*session.skeleton(), "take"));
    return session.send<v1::StartRecordingResponse>(request);
  }
  if (!button("■ Finish", "Keep the recording as a clip", session.can_edit(), true)) return;
  session.playhead().await(recording->clip());
  session.run(
      [rig = session.rig()](const client::Client& client, const client::CallOptions& options) {
        v1::StopRecordingRequest request;
        request.set_rig(rig);
        const auto reply = client.call<v1::StopRecordingResponse>(request, options);
        return with_warnings("Recorded " + reply.clip().name(), reply.warnings());
      });
  session.playhead().stop();
}

void draw_keying(Session& session) {
  KeyEditor& keys = session.keys();
  if (button("Set key", "Key the pose that is showing, and its pins (Enter)", session.can_edit()))
    keys.set_key();
  ImGui::SameLine();
  if (button("Auto", "Set a key after every change of the pose", session.can_edit(),
             keys.auto_key)) {
    keys.auto_key = !keys.auto_key;
    Playhead& playhead = session.playhead();
    if (keys.auto_key && !playhead.is_chosen()) {
      keys.set_key();
    } else if (keys.auto_key && !playhead.is_active()) {
      playhead.seek(playhead.time_s());
    }
  }
  ImGui::SameLine();
  if (button("Delete key", "Delete the picked keys, or that at the playhead",
             session.can_edit() && !keys.doomed_s().empty())) {
    keys.delete_keys();
  }
  ImGui::SameLine();
  draw_recording(session);
  ImGui::SameLine();
}

// Says where the picture is not the shared clip, with the way back.
void draw_standing(Session& session) {
  Playhead& playhead = session.playhead();
  if (playhead.is_alone()) {
    if (button("Rejoin", "Only you see this frame. Go back to what the others see", true, true))
      playhead.set_alone(false);
  } else if (session.keys().has_left_pose()) {
    if (button("Unkeyed pose", "Go back to the pose that you made and did not key"))
      session.keys().return_to_pose();
  } else if (session.keys().shows_unkeyed_pose()) {
    ImGui::AlignTextToFramePadding();
    text("● not keyed", theme::kWarning);
  }
}

void draw_interpolation(Session& session) {
  struct Choice {
    const char* label;
    Interpolation kind;
    v1::Interpolation on_wire;
  };
  KeyEditor& keys = session.keys();
  const std::optional<Interpolation> current = keys.interpolation();
  text("From key to key", theme::kQuietText);
  for (const Choice& choice :
       {Choice{"Step", Interpolation::kStep, v1::INTERPOLATION_STEP},
        Choice{"Linear", Interpolation::kLinear, v1::INTERPOLATION_LINEAR},
        Choice{"Smooth", Interpolation::kSmooth, v1::INTERPOLATION_SMOOTH}}) {
    if (button(choice.label, "", session.can_edit() && !keys.times_s().empty(),
               current == choice.kind))
      keys.set_interpolation(choice.on_wire);
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

void draw_frame_rates(Playhead& playhead) {
  text("Frames a second", theme::kQuietText);
  for (const int fps : {12, 24, 25, 30, 50, 60, 120}) {
    if (button(std::to_string(fps).c_str(), "", true, playhead.fps() == fps)) playhead.set_fps(fps);
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

}  // namespace

float Timeline::height(bool narrow) {
  const ImGuiStyle& style = ImGui::GetStyle();
  return std::round(ImGui::GetFrameHeight() + 2 * style.WindowPadding.y +
                    (narrow ? 0 : style.ItemSpacing.y + Lanes::height()));
}

void Timeline::draw(Session& session, bool narrow) {
  session.keys().follow();
  if (!narrow) draw_clip_menu(session);
  if (!session.view_only()) draw_transport(session, narrow);
  if (narrow) {
    const bool is_alone = session.playhead().is_alone();
    lanes_.draw(session, std::max(ImGui::GetContentRegionAvail().x - em(4.6F), em(2)), true);
    ImGui::SameLine();
    if (is_alone) return draw_standing(session);
    ImGui::AlignTextToFramePadding();
    return text(fmt::format("{:.2f} s", session.playhead().time_s()));
  }
  if (is_roomy()) draw_steps(session);
  draw_time(session);
  if (!session.view_only()) draw_keying(session);
  draw_options(session);
  const float below_y = ImGui::GetCursorPosY();
  ImGui::SameLine(0, em(0.8F));
  draw_standing(session);
  ImGui::SetCursorPos({ImGui::GetStyle().WindowPadding.x, below_y});
  lanes_.draw(session, ImGui::GetContentRegionAvail().x, false);
}

void Timeline::draw_time(Session& session) {
  Playhead& playhead = session.playhead();
  const std::string frame =
      fmt::format("{:g}f", std::round(100 * playhead.time_s() * playhead.fps()) / 100 + 0.0);
  ImGui::SetNextItemWidth(em(4.6F));
  if (text_field("time", frame.c_str(), typed_time_, ImGuiInputTextFlags_EnterReturnsTrue) &&
      typed_time_[0] != 0) {
    if (const std::optional<double> time_s = read_time_s(typed_time_.data(), playhead.fps())) {
      playhead.seek(*time_s);
    } else {
      session.say("Type a frame, such as 12, or seconds, such as 1.5s", true);
    }
  }
  if (!ImGui::IsItemActive()) typed_time_ = {};
  tip("Type a frame, or seconds as in 1.5s");
  ImGui::SameLine();
  if (!is_roomy()) return;
  // With four decimals, the command line finds the same key.
  const float start_x = ImGui::GetCursorPosX();
  text(fmt::format("{:.4f} s", playhead.time_s()), theme::kQuietText);
  ImGui::SameLine(start_x + em(5.4F));
}

void Timeline::draw_clip_menu(Session& session) {
  const Skeleton& skeleton = *session.skeleton();
  Playhead& playhead = session.playhead();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::SetNextItemWidth(em(10));
  ImGui::SetNextWindowSize({em(18), 0});
  if (ImGui::BeginCombo("##clip", "", ImGuiComboFlags_HeightLargest)) {
    const int count = std::ssize(skeleton.clips);
    int chosen = -1;
    if (count > 0) {
      list("clips", count, (ImGui::GetFrameHeight() + 2) * std::min(count, 10), -1, [&](int i) {
        const std::string& name = skeleton.clips[i].name;
        if (row(name, {.selected = name == playhead.clip()})) chosen = i;
      });
    }
    if (chosen >= 0) playhead.choose(skeleton.clips[chosen].name);
    if (session.can_edit()) draw_clip_actions(session);
    if (chosen >= 0 || escape_pressed()) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  report_widget("clip menu");
  const std::string& clip = playhead.clip();
  draw_fitted({corner.x + padding.x, corner.y + padding.y}, em(7.6F),
              clip.empty() ? "No clips" : clip,
              playhead.is_chosen() ? theme::kText : theme::kQuietText, Cut::kSentence);
  ImGui::SameLine();
}

void Timeline::draw_clip_actions(Session& session) {
  KeyEditor& keys = session.keys();
  if (row("New clip, from this pose", {.color = theme::kAccent})) {
    keys.start_clip();
    ImGui::CloseCurrentPopup();
  }
  if (session.playhead().clip().empty()) return;
  ImGui::Separator();
  ImGui::SetNextItemWidth(-button_width("Delete clip"));
  if (text_field("clip name", "Rename it", new_name_, ImGuiInputTextFlags_EnterReturnsTrue) &&
      new_name_[0] != 0) {
    keys.rename_clip(new_name_.data());
    new_name_ = {};
    ImGui::CloseCurrentPopup();
  }
  ImGui::SameLine();
  if (!button("Delete clip", "")) return;
  keys.delete_clip();
  ImGui::CloseCurrentPopup();
}

void Timeline::draw_options(Session& session) {
  if (button("Options", "Interpolation, frame rate, snapping and more"))
    ImGui::OpenPopup("options");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - em(0.3F)},
                          ImGuiCond_Always, {1, 1});
  if (!ImGui::BeginPopup("options")) return;
  Playhead& playhead = session.playhead();
  if (!session.view_only()) draw_interpolation(session);
  draw_frame_rates(playhead);
  ImGui::Separator();
  checkbox("Snap to frames", lanes_.snaps);
  checkbox("Keys of the selection only", session.keys().selection_only);
  if (bool alone = playhead.is_alone(); checkbox("Scrub without moving the others", alone))
    playhead.set_alone(alone);
  ImGui::BeginDisabled(!session.can_edit());
  if (bool loops = playhead.loops(); checkbox("Loop", loops)) playhead.set_loops(loops);
  if (bool mutes = playhead.mutes_pins(); checkbox("Mute the rig's pins", mutes))
    playhead.set_mutes_pins(mutes);
  tip("Clips then play as they export. Their own pins still hold");
  ImGui::EndDisabled();
  if (button("Fit the clip", "The wheel zooms, and pans with Shift")) lanes_.fit(session);
  if (escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace rigcast::viewer::panels
