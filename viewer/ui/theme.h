#pragma once

#include <imgui.h>

// The colours of the panels around the scene, and those of the text laid over it.
namespace rigcast::viewer::theme {

bool is_dark();
// Call it between frames.
void set_dark(bool dark);

// It stands for whichever of the two suits the theme.
struct Color {
  ImU32 light;
  ImU32 dark;

  operator ImU32() const {
    return is_dark() ? dark : light;
  }  // NOLINT(google-explicit-constructor)
};

inline constexpr Color kText{IM_COL32(22, 27, 36, 255), IM_COL32(226, 230, 237, 255)};
inline constexpr Color kQuietText{IM_COL32(98, 108, 124, 255), IM_COL32(152, 161, 176, 255)};
inline constexpr Color kPanel{IM_COL32(246, 247, 250, 255), IM_COL32(32, 35, 42, 255)};
inline constexpr Color kField{IM_COL32(226, 230, 237, 255), IM_COL32(51, 56, 67, 255)};
inline constexpr Color kLine{IM_COL32(200, 206, 217, 255), IM_COL32(72, 79, 93, 255)};
inline constexpr Color kAccent{IM_COL32(44, 108, 204, 255), IM_COL32(74, 138, 232, 255)};
inline constexpr Color kPaleAccent{IM_COL32(188, 211, 244, 255), IM_COL32(46, 76, 122, 255)};
inline constexpr Color kHover{IM_COL32(211, 223, 242, 255), IM_COL32(62, 72, 92, 255)};
inline constexpr Color kGrab{IM_COL32(134, 173, 232, 255), IM_COL32(66, 106, 170, 255)};
inline constexpr Color kWarning{IM_COL32(196, 110, 0, 255), IM_COL32(240, 170, 70, 255)};
inline constexpr Color kRecording{IM_COL32(206, 44, 44, 255), IM_COL32(244, 104, 104, 255)};
inline constexpr Color kPin{IM_COL32(150, 70, 210, 255), IM_COL32(178, 120, 232, 255)};

inline constexpr ImU32 kOverlay = IM_COL32(36, 42, 54, 255);
inline constexpr ImU32 kOverlayHeadline = IM_COL32(255, 255, 255, 255);
inline constexpr ImU32 kOverlayAccent = IM_COL32(188, 211, 244, 255);
inline constexpr ImU32 kOverlayText = IM_COL32(204, 211, 222, 255);
inline constexpr ImU32 kOverlayWarning = IM_COL32(255, 190, 92, 255);

ImGuiStyle style();

}  // namespace rigcast::viewer::theme
