#pragma once

#include <optional>
#include <string_view>

#include "common/kinematics/skeleton.h"
#include "rigcast/v1/watch_service.pb.h"

// A rig's own pins, beside those of its clips.
namespace rigcast::wire {

// Nothing unless it is a firm pose goal with no slack, which is all that a clip's pin can be.
std::optional<ClipPin> as_clip_pin(const v1::Pin& pin);

// Whether playing the clip, whose own pins are solved, looks otherwise for the rig's pins.
bool rig_pins_change(const Skeleton& skeleton, const v1::PinList& pins, const SkeletonClip& played);

inline constexpr std::string_view kRigPinsAreLeftOut =
    "the rig's own pins change how a clip plays, and are left out here; mute or remove them to see "
    "this "
    "in playback, or bake the clip to keep them";

}  // namespace rigcast::wire
