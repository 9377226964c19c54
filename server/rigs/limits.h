#pragma once

#include <cstddef>

// What the server's state may hold. docs/limits.md lists these for users.
namespace rigcast::state {

inline constexpr std::size_t kMaxRigs = 10'000;
inline constexpr std::size_t kMaxRigMemoryBytes = std::size_t{4} << 30;  // Of all that are loaded.
inline constexpr std::size_t kMaxHistory = 10'000;  // This and the next three are for each rig.
inline constexpr std::size_t kMaxPins = 32;
inline constexpr std::size_t kMaxNamedPoses = 1'000;
inline constexpr std::size_t kMaxDrags = 8;
inline constexpr std::size_t kMaxDraggedJoints = 128;  // Set directly by one drag.
inline constexpr std::size_t kMaxEdits = 10'000;       // In one list.
inline constexpr std::size_t kMaxClipEdits = 100;      // In one list.
inline constexpr std::size_t kMaxHandles = 4'096;      // On one mesh.
inline constexpr std::size_t kMaxDraggedMeshes = 16;   // By one drag.
// These two are for each rig, and bound what its meshes add to a message of its stream.
inline constexpr std::size_t kMaxDeformedMeshes = 256;
inline constexpr std::size_t kMaxDeformationBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxLayers = 8;
inline constexpr int kMaxSpeed = 1'000;
inline constexpr int kMaxBakeFps = 1'000;
inline constexpr int kMaxBakeFrames = 250'000;
inline constexpr std::size_t kMaxStoredStyles = 100;  // On each rig.
inline constexpr int kMaxTrainingClips = 64;
// Clips are thinned to these.
inline constexpr std::size_t kMaxTrainingPoses = 10'000;
inline constexpr std::size_t kMaxTrainingNumbers = 16'000'000;
inline constexpr std::size_t kMaxRequestIdBytes = 256;

inline constexpr std::size_t kMaxJointStreams = 8;      // On each rig.
inline constexpr std::size_t kMaxUnansweredKeeps = 16;  // In one stream.

inline constexpr std::size_t kMaxMarkerPoints = 200'000;  // With colours, they fit in one reply.
inline constexpr std::size_t kMaxMarkerFrames = 10'000;
inline constexpr std::size_t kMaxLabelBytes = 256;
inline constexpr std::size_t kMaxMarkers = 256;  // On each rig.
inline constexpr std::size_t kMaxRigMarkerBytes = std::size_t{32} << 20;
inline constexpr std::size_t kMaxServerMarkerBytes = std::size_t{256} << 20;

// gRPC clients refuse a message over 4 MiB by default. The rest is room for a reply's fixed fields.
inline constexpr std::size_t kMaxReplyBytes = 3'900'000;

}  // namespace rigcast::state
