#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "deform/drape.h"
#include "kinematics/skeleton.h"

// Writing a rig as files, in memory. Nothing here opens a path. Bad options throw Error.
namespace rigcast::exporters {

inline constexpr std::size_t kMaxExportBytes = std::size_t{1} << 30;  // Of all the files together.
inline constexpr double kMaxFrameRateHz = 10'000;

enum class Format { kRig, kGlb, kBvh, kCsv };

// export_service.proto says which formats take which.
struct Options {
  Format format = Format::kRig;
  std::string file_stem;           // Any text; it is made safe.
  std::vector<std::string> clips;  // Empty is all.
  bool no_clips = false;
  std::optional<double> frame_rate_hz;
  bool keep_axes = false;
  std::string rotation_order;  // Empty is "ZXY".
  bool degrees = false;
  // Meshes that are not at rest: as a .glb takes them, and as a .rig does (wire/start_pose.h).
  deform::DrapedMeshes draped;
  std::string deformations;
  std::function<bool()> cancelled;  // Polled; true throws kCancelled.
};

struct File {
  std::string name;  // Relative: a file, or a folder and a file.
  std::string bytes;
};

struct Exported {
  std::vector<File> files;  // The main one is last.
  std::vector<std::string> warnings;
};

// The skeleton's clips must have their data. Meshes and textures without any are warned of.
Exported export_rig(const Skeleton& skeleton, std::span<const double> pose, const Options& options);

}  // namespace rigcast::exporters
