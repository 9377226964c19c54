#include "viewer/panels/timeline/lanes.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/shot/key_editor.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

constexpr double kNewClipS = 4;
constexpr Range kSpanLengthS{0.1, 1e5};
constexpr float kPinsHeightEm = 0.8F;
constexpr int kMostPinRows = 4;

// 1, 2, 5, 10 and so on.
double round_step(double least) {
  for (double decade = 1;; decade *= 10) {
    for (const double step : {decade, 2 * decade, 5 * decade}) {
      if (!(step < least)) return step;
    }
  }
}

void draw_frame_marks(const Ruler& ruler, double fps, float top, float bottom) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const double frames_per_pixel = ruler.pixel_s() * fps;
  const auto for_each_mark = [&](float gap, auto draw) {
    const double step = round_step(gap * frames_per_pixel);
    const double first = std::ceil(ruler.span_s.lower * fps / step);
    const int count = static_cast<int>((ruler.span_s.upper * fps / step) - first + 1 + 1e-9);
    for (int i = 0; i < count; ++i)
      draw((first + i) * step, std::round(ruler.x((first + i) * step / fps)));
  };
  for_each_mark(em(0.4F), [&](double, float x) {
    canvas.AddRectFilled({x, bottom - em(0.25F)}, {x + 1, bottom}, theme::kLine);
  });
  for_each_mark(em(4), [&](double frame, float x) {
    canvas.AddRectFilled({x, top + em(0.3F)}, {x + 1, bottom}, theme::kLine);
    canvas.AddText({x + em(0.3F), top + em(0.15F)}, theme::kQuietText,
                   fmt::format("{:.0f}", frame + 0.0).c_str());
  });
}

// Keys too close to tell apart become ticks, and at most one is drawn every few pixels.
void draw_keys(const Ruler& ruler, const std::vector<double>& times_s, double shift_s, float y,
               ImU32 color, bool crowded) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float r = em(0.36F);
  for (auto at =
           std::ranges::lower_bound(times_s, ruler.span_s.lower - shift_s - r * ruler.pixel_s());
       at != times_s.end() && ruler.x(*at + shift_s) < ruler.right + r;
       at = std::upper_bound(at, times_s.end(), *at + 3 * ruler.pixel_s())) {
    const float x = std::round(ruler.x(*at + shift_s));
    if (crowded) {
      canvas.AddRectFilled({x, y - r}, {x + 1, y + r}, color);
    } else {
      canvas.AddQuadFilled({x, y - r}, {x + r, y}, {x, y + r}, {x - r, y}, color);
    }
  }
}

std::vector<double> keys_within(const std::vector<double>& times_s, double one_s, double other_s) {
  return {std::ranges::lower_bound(times_s, std::min(one_s, other_s)),
          std::ranges::upper_bound(times_s, std::max(one_s, other_s))};
}

bool are_crowded(const Ruler& ruler, const std::vector<double>& times_s) {
  const auto count = std::ranges::upper_bound(times_s, ruler.span_s.upper) -
                     std::ranges::lower_bound(times_s, ruler.span_s.lower);
  return em(0.8F) * static_cast<float>(count) > ruler.right - ruler.left;
}

}  // namespace

float Lanes::height() { return 2 * ImGui::GetFrameHeight() + em(kPinsHeightEm); }

// An editor gets room past the last key, in which to set the next.
void Lanes::fit(const Session& session) {
  const Range keyed_s = time_span_s(session.keys().motion());
  const double start_s = std::min(keyed_s.lower, 0.0);
  const double length_s = keyed_s.upper - start_s;
  double room = session.keys().times_s().size() < 20 ? 1.5 : 1.05;
  if (session.view_only()) room = 1;
  ruler_.span_s = {start_s, start_s + (length_s > 0 ? std::max(length_s * room, kSpanLengthS.lower)
                                                    : kNewClipS)};
  is_zoomed_ = false;
}

// The scale never changes by itself while the pointer is on the lanes.
void Lanes::follow(const Session& session, bool is_pointed_at) {
  const Playhead& playhead = session.playhead();
  const std::string subject = session.state()->rig_id + '/' + playhead.clip();
  Range& span_s = ruler_.span_s;
  if (std::exchange(subject_, subject) != subject) {
    hold_.reset();
    fit(session);
  } else if (!is_pointed_at && !is_zoomed_ &&
             time_span_s(session.keys().motion()).upper > span_s.upper) {
    fit(session);
  }
  const double time_s = playhead.time_s();
  const bool has_moved = std::exchange(last_time_s_, time_s) != time_s;
  if (!has_moved || playhead.is_playing() || (time_s >= span_s.lower && time_s <= span_s.upper))
    return;
  const double length_s = span_s.upper - span_s.lower;
  span_s.lower = std::max(time_s - length_s / 2, std::min(time_s, 0.0));
  span_s.upper = span_s.lower + length_s;
}

void Lanes::zoom() {
  const ImGuiIO& io = ImGui::GetIO();
  const double pan = io.MouseWheelH + (io.KeyShift ? io.MouseWheel : 0);
  if (pan == 0 && io.MouseWheel == 0) return;
  Range& span_s = ruler_.span_s;
  const double old_s = span_s.upper - span_s.lower;
  const double new_s = pan != 0 ? old_s
                                : std::clamp(old_s * std::pow(0.8, io.MouseWheel),
                                             kSpanLengthS.lower, kSpanLengthS.upper);
  const double pointed_s = ruler_.time_s(io.MousePos.x);
  const double start_s = pointed_s - (pointed_s - span_s.lower) * new_s / old_s - 0.1 * pan * old_s;
  span_s.lower = std::max(start_s, std::min(span_s.lower, 0.0));
  span_s.upper = span_s.lower + new_s;
  is_zoomed_ = true;
}

double Lanes::snapped_s(const Session& session, double time_s) const {
  const double fps = session.playhead().fps();
  return snaps ? std::round(time_s * fps) / fps : time_s;
}

void Lanes::draw(Session& session, float width, bool narrow) {
  const float row = ImGui::GetFrameHeight();
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 high(low.x + width, low.y + (narrow ? row : height()));
  ruler_.left = low.x + em(0.6F);
  ruler_.right = high.x - em(0.6F);
  const bool is_pointed_at = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(low, high);
  follow(session, is_pointed_at || hold_ || scrubbed_s_);
  if (is_pointed_at) zoom();

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(low, high, theme::kField, ImGui::GetStyle().FrameRounding);
  canvas.PushClipRect(low, high, true);
  const Playhead& playhead = session.playhead();
  const std::vector<double>& times_s = session.keys().times_s();
  const float keys_top = narrow ? low.y : low.y + row;
  if (!times_s.empty())
    canvas.AddRectFilled({ruler_.x(times_s.front()), keys_top},
                         {ruler_.x(times_s.back()), keys_top + row}, theme::kHover);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 0});
  work_ruler(session, {width, row});
  draw_keys(ruler_, times_s, 0, keys_top + row / 2, theme::kQuietText,
            are_crowded(ruler_, times_s));
  if (!narrow) {
    draw_frame_marks(ruler_, playhead.fps(), low.y, keys_top);
    work_keys(session, {width, row});
  }
  ImGui::PopStyleVar();
  if (!narrow) draw_pins(session, {width, em(kPinsHeightEm)});
  if (playhead.clip().empty()) {
    draw_fitted({ruler_.left, keys_top + ImGui::GetStyle().FramePadding.y}, width - em(),
                "Pose the rig and press Enter to start a clip", theme::kQuietText, Cut::kSentence);
  } else {
    const float x = ruler_.x(playhead.time_s());
    ImU32 color = playhead.is_active() ? theme::kAccent : theme::kQuietText;
    if (playhead.is_posed() || playhead.is_alone()) color = theme::kWarning;
    canvas.AddRectFilled({x - em(0.08F), low.y}, {x + em(0.08F), high.y}, color);
    canvas.AddTriangleFilled({x - em(0.4F), low.y}, {x + em(0.4F), low.y}, {x, low.y + em(0.5F)},
                             color);
  }
  canvas.PopClipRect();
}

void Lanes::work_ruler(Session& session, ImVec2 size) {
  ImGui::InvisibleButton("track", size);
  Playhead& playhead = session.playhead();
  const bool can_seek = !playhead.clip().empty();
  report_area("track", {ruler_.left, ImGui::GetItemRectMin().y},
              {ruler_.right, ImGui::GetItemRectMax().y}, {.enabled = can_seek});
  if (!ImGui::IsItemActive() || !can_seek) return scrubbed_s_.reset();
  const double pointed_s = ruler_.time_s(ImGui::GetMousePos().x);
  const std::vector<double>& times_s = session.keys().times_s();
  const auto key_s = are_crowded(ruler_, times_s)
                         ? std::nullopt
                         : key_near(times_s, pointed_s, em(0.3F) * ruler_.pixel_s());
  const double time_s = key_s.value_or(snapped_s(session, pointed_s));
  if (std::exchange(scrubbed_s_, time_s) != time_s) playhead.seek(time_s);
}

void Lanes::take_hold(Session& session) {
  KeyEditor& keys = session.keys();
  const double pointed_s = ruler_.time_s(ImGui::GetMousePos().x);
  const bool adds = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift;
  Hold hold{pointed_s, key_near(keys.times_s(), pointed_s, em(0.5F) * ruler_.pixel_s())};
  std::vector<double> picked_s = keys.picked_s();
  const bool was_picked = hold.key_s && std::ranges::binary_search(picked_s, *hold.key_s);
  if (!adds && !was_picked) picked_s.clear();
  if (hold.key_s && adds && was_picked) {
    std::erase(picked_s, *hold.key_s);
    return keys.pick(picked_s);
  }
  if (hold.key_s) picked_s.push_back(*hold.key_s);
  keys.pick(picked_s);
  hold.kept_s = std::move(picked_s);
  hold_ = std::move(hold);
}

void Lanes::work_keys(Session& session, ImVec2 size) {
  KeyEditor& keys = session.keys();
  ImGui::InvisibleButton("keys", size);
  const float top = ImGui::GetItemRectMin().y;
  report_area("keys", {ruler_.left, top}, {ruler_.right, top + size.y}, {});
  if (ImGui::IsItemActivated()) take_hold(session);
  if (escape_pressed()) hold_.reset();
  const double pointed_s = ruler_.time_s(ImGui::GetMousePos().x);
  if (hold_ && !hold_->key_s) {
    std::vector<double> picked_s = keys_within(keys.times_s(), hold_->pressed_s, pointed_s);
    picked_s.insert(picked_s.end(), hold_->kept_s.begin(), hold_->kept_s.end());
    keys.pick(std::move(picked_s));
    ImGui::GetWindowDrawList()->AddRect(
        {ruler_.x(std::min(hold_->pressed_s, pointed_s)), top},
        {ruler_.x(std::max(hold_->pressed_s, pointed_s)) + 1, top + size.y}, theme::kAccent);
  } else if (hold_ && session.can_edit() && !keys.picked_s().empty()) {
    const double moved_s = pointed_s - hold_->pressed_s;
    const double first_s = keys.picked_s().front();
    const double shift_s = std::max(snapped_s(session, *hold_->key_s + moved_s) - *hold_->key_s,
                                    std::min(first_s, 0.0) - first_s);
    hold_->shift_s = std::abs(moved_s) > 3 * ruler_.pixel_s() ? shift_s : 0;
  }
  draw_keys(ruler_, keys.picked_s(), hold_ ? hold_->shift_s : 0, top + size.y / 2, theme::kAccent,
            are_crowded(ruler_, keys.times_s()));
  if (!hold_ || ImGui::IsItemActive()) return;
  if (std::abs(hold_->shift_s) > kSameKeyS) keys.move_picked(hold_->shift_s);
  hold_.reset();
}

void Lanes::draw_pins(Session& session, ImVec2 size) {
  const bool clicked = ImGui::InvisibleButton("pins", size);
  const float top = ImGui::GetItemRectMin().y;
  const std::vector<ClipPin>& pins = session.keys().motion().pins;
  std::map<std::string, int> rows;
  for (const ClipPin& pin : pins)
    rows.emplace(pin.node, static_cast<int>(rows.size()) % kMostPinRows);
  const float pitch = size.y / static_cast<float>(std::clamp<int>(rows.size(), 2, kMostPinRows));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  for (const ClipPin& pin : pins) {
    const ImVec2 low(ruler_.x(pin.span_s.lower) - 2,
                     top + pitch * static_cast<float>(rows[pin.node]));
    const ImVec2 high(ruler_.x(pin.span_s.upper) + 2, low.y + pitch - 1);
    canvas.AddRectFilled(low, high, theme::kPin);
    canvas.AddTriangleFilled({ruler_.x(pin.span_s.lower - pin.ease_in_s), high.y}, low,
                             {low.x, high.y}, theme::kPin);
    canvas.AddTriangleFilled({high.x, low.y}, {ruler_.x(pin.span_s.upper + pin.ease_out_s), high.y},
                             high, theme::kPin);
    report_area("pin " + pin.name, low, high, {});
    if (!ImGui::IsItemHovered() || !ImGui::IsMouseHoveringRect(low, {high.x, high.y + 1})) continue;
    const double fps = session.playhead().fps();
    tip(fmt::format("{} is pinned from frame {:.0f} to {:.0f}", session.short_name(pin.node),
                    pin.span_s.lower * fps, pin.span_s.upper * fps));
    if (!clicked) continue;
    clicked_pin_ = pin.name;
    ImGui::OpenPopup("pin");
  }
  if (!ImGui::BeginPopup("pin")) return;
  text(clicked_pin_);
  const bool removes = button("Remove from the clip", "", session.can_edit());
  if (removes) session.keys().remove_pin(clicked_pin_);
  if (removes || escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace rigcast::viewer::panels
