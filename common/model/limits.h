#pragma once

#include <cstddef>

// What a rig may hold. docs/limits.md lists these for users.
namespace rigcast {

inline constexpr std::size_t kMaxNodes = 250'000;       // After instancing. A chain may be as deep.
inline constexpr std::size_t kMaxShapes = 1'000'000;    // After instancing.
inline constexpr std::size_t kMaxBindings = 4'000'000;  // Skin joints and tracks, after instancing.
inline constexpr std::size_t kMaxPartDepth = 64;        // Parts within parts.
inline constexpr std::size_t kMaxNameBytes = 1024;      // Of a full name, instance path included.
inline constexpr std::size_t kMaxMorphTargets = 1024;   // Of one mesh.
inline constexpr std::size_t kMaxUvSets = 5;  // Of one primitive: one for each kind of texture.
inline constexpr std::size_t kMaxPoseSize = 4'000'000;   // Numbers in a pose.
inline constexpr std::size_t kMaxClipKeys = 10'000'000;  // Over all the tracks of one clip.
inline constexpr std::size_t kMaxClipPins = 1'000;
inline constexpr std::size_t kMaxPinnedNodes = 32;  // Of one clip.
inline constexpr double kLongestPinnedClipS = 600;  // Each of its frames is solved before it plays.
inline constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;  // A file or a stored asset.

inline constexpr int kMaxLoops = 64;                      // After instancing.
inline constexpr std::size_t kMaxExclusions = 1'000'000;  // After instancing.

// No number in a rig, pose or goal is larger, so that squares and products stay finite.
inline constexpr double kMaxMagnitude = 1e12;

}  // namespace rigcast
