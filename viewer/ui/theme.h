#pragma once

#include <imgui.h>

// Pale panels that sit quietly around the scene, and dark cards for what must be read.
namespace rigcast::viewer::theme {

inline constexpr ImU32 kText = IM_COL32(22, 27, 36, 255);
inline constexpr ImU32 kQuietText = IM_COL32(98, 108, 124, 255);
inline constexpr ImU32 kPanel = IM_COL32(246, 247, 250, 255);
inline constexpr ImU32 kField = IM_COL32(226, 230, 237, 255);
inline constexpr ImU32 kLine = IM_COL32(200, 206, 217, 255);
inline constexpr ImU32 kAccent = IM_COL32(44, 108, 204, 255);
inline constexpr ImU32 kPaleAccent = IM_COL32(188, 211, 244, 255);
inline constexpr ImU32 kHover = IM_COL32(211, 223, 242, 255);
inline constexpr ImU32 kWarning = IM_COL32(196, 110, 0, 255);
inline constexpr ImU32 kRecording = IM_COL32(206, 44, 44, 255);

inline constexpr ImU32 kCard = IM_COL32(36, 42, 54, 255);
inline constexpr ImU32 kCardHeadline = IM_COL32(255, 255, 255, 255);
inline constexpr ImU32 kCardText = IM_COL32(204, 211, 222, 255);
inline constexpr ImU32 kCardTrouble = IM_COL32(255, 190, 92, 255);

ImGuiStyle style();

}  // namespace rigcast::viewer::theme
