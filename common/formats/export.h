#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/mesh/drape.h"
#include "rigcast/v1/deformation.pb.h"

// Writing a rig as files, in memory. Nothing here opens a path. Bad options throw Error.
namespace rigcast::formats {

inline constexpr std::size_t kMaxExportBytes = std::size_t{1} << 30;  // Of all the files together.
inline constexpr double kMaxFrameRateHz = 10'000;

// export_service.proto says which formats take which.
struct ExportOptions {
  std::string extension = ".rig";  // Chooses the format. In any case.
  std::string file_stem;           // Any text; it is made safe.
  std::vector<std::string> clips;  // Empty is all.
  bool no_clips = false;
  std::optional<double> frame_rate_hz;
  bool keep_axes = false;
  std::string rotation_order;  // Empty is "ZXY".
  bool degrees = false;
  // Meshes that are not at rest: as a .glb takes them, and as a .rig does.
  deform::DrapedMeshes draped;
  std::vector<v1::MeshDeformation> deformations;
  deform::MorphTracks morph_tracks;  // For the targets of those draped meshes.
  // Gives a clip by its index, with its pins solved. Empty takes it as it is keyed.
  std::function<const SkeletonClip&(int)> played;
  std::function<bool()> cancelled;  // Polled; true throws kCancelled.
};

struct ExportedFile {
  std::string name;  // Relative: a file, or a folder and a file.
  std::string bytes;
};

struct Exported {
  std::vector<ExportedFile> files;  // The main one is last.
  std::vector<std::string> warnings;
};

// Whether the format reads ExportOptions::draped, which are slow to work out.
bool needs_draped_meshes(std::string_view extension);

// The indices of the clips that the options choose.
std::vector<int> chosen_clips(const Skeleton& skeleton, const ExportOptions& options);

// The skeleton's clips must have their data. Meshes and textures without any are warned of.
Exported export_rig(const Skeleton& skeleton, std::span<const double> pose,
                    const ExportOptions& options);

}  // namespace rigcast::formats
