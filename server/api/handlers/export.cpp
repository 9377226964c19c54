#include <algorithm>
#include <string>

#include <optional>
#include "common/base/text.h"
#include "common/formats/export.h"
#include "common/wire/mesh/draping.h"
#include "common/wire/mesh/shape_morphs.h"
#include "common/wire/pins/rig_pins.h"
#include "server/api/handlers/handlers.h"
#include "server/api/importing.h"
#include "server/api/quota.h"
#include "server/api/text.h"

namespace rigcast::api {
namespace {

constexpr std::size_t kExportChunkBytes = std::size_t{1} << 20;
// An export stays in memory for as long as its caller takes to read it.
constexpr std::size_t kMaxSendingBytes = std::size_t{2} << 30;

// In lower case. A value of ExportFormat is named after its extension.
std::string export_extension(const v1::ExportRigRequest& request) {
  if (request.format() == v1::EXPORT_FORMAT_UNSPECIFIED) return lower_case(request.extension());
  const std::string& name = v1::ExportFormat_Name(request.format());
  return "." + lower_case(name.substr(name.rfind('_') + 1));
}

void add_deformations(const state::Snapshot& now, deform::SolverCache& solvers,
                      formats::ExportOptions& options) {
  if (formats::needs_draped_meshes(options.extension)) {
    options.draped =
        wire::Draping(solvers).follow(now.skeleton(), *now.deformations, options.cancelled);
  }
  options.deformations.assign(now.deformations->meshes().begin(), now.deformations->meshes().end());
}

// A .rig file holds clips as they are keyed. The others get what playing them shows.
void add_played_clips(const state::Snapshot& now, deform::SolverCache& solvers,
                      formats::ExportOptions& options) {
  if (options.extension == ".rig") return;
  options.played = now.stored.structure->played->lookup();
  if (!formats::needs_draped_meshes(options.extension)) return;
  std::vector<const SkeletonClip*> clips;
  for (const int index : formats::chosen_clips(now.skeleton(), options))
    clips.push_back(&now.skeleton().clips[index]);
  options.morph_tracks =
      wire::add_shape_morphs(now.skeleton(), clips, solvers, options.cancelled, options.draped);
}

std::optional<std::string> warning_of_rig_pins(const state::Snapshot& now,
                                               const formats::ExportOptions& options) {
  std::vector<std::string> unlike;
  for (const int index : formats::chosen_clips(now.skeleton(), options)) {
    if (wire::rig_pins_change(now.skeleton(), *now.pins, now.stored.structure->played->at(index)))
      unlike.push_back(now.skeleton().clips[index].name);
  }
  if (unlike.empty()) return std::nullopt;
  return fmt::format("{} ({})", wire::kRigPinsAreLeftOut, brief_list(unlike));
}

formats::Exported export_snapshot(const state::Snapshot& now, const Call& call,
                                  deform::SolverCache& solvers,
                                  const v1::ExportRigRequest& request) {
  formats::ExportOptions options{
      .extension = export_extension(request),
      .file_stem = request.file_stem().empty() ? request.rig() : request.file_stem(),
      .clips = {request.clips().begin(), request.clips().end()},
      .no_clips = request.no_clips(),
      .keep_axes = request.keep_axes(),
      .rotation_order = request.rotation_order(),
      .degrees = request.degrees(),
      .cancelled = call.cancelled()};
  if (request.has_frame_rate()) options.frame_rate_hz = request.frame_rate();

  const Semaphore::Permit permit(imports_and_exports(), options.cancelled);
  if (!request.rest_pose()) add_deformations(now, solvers, options);
  add_played_clips(now, solvers, options);
  const Skeleton& skeleton = now.skeleton();
  formats::Exported exported =
      formats::export_rig(skeleton, request.rest_pose() ? skeleton.rest_pose : *now.pose, options);
  if (options.extension == ".rig" && std::ranges::any_of(*now.stored.items, [](const auto& entry) {
        return !entry.second.has_deformation();
      })) {
    exported.warnings.emplace_back(
        "a .rig file holds no pins, named poses or styles; a backup keeps them");
  } else if (const auto warning = warning_of_rig_pins(now, options)) {
    exported.warnings.push_back(*warning);
  }
  return exported;
}

void admit_export(const formats::Exported& exported, Quota::Reservation& memory) {
  std::size_t bytes = 0;
  for (const formats::ExportedFile& file : exported.files) bytes += file.bytes.size();
  if (!memory.take(bytes)) {
    fail(ErrorCode::kResourceExhausted, "too much is being exported at once; try again shortly");
  }
}

void send_export(const state::Snapshot& now, const formats::Exported& exported,
                 const Writer<v1::ExportRigResponse>& write) {
  constexpr std::size_t kMaxBytesOfWarning = 4'000;
  v1::ExportRigResponse chunk;
  state::stamp(now, chunk);
  for (const std::string& warning : exported.warnings) {
    chunk.add_warnings(shortened(warning, kMaxBytesOfWarning));
  }
  for (const formats::ExportedFile& file : exported.files) {
    chunk.mutable_file()->set_name(file.name);
    chunk.mutable_file()->set_size(file.bytes.size());
    for (std::size_t at = 0; at == 0 || at < file.bytes.size(); at += kExportChunkBytes) {
      chunk.set_data(file.bytes.substr(at, kExportChunkBytes));
      if (!write(chunk)) fail(ErrorCode::kCancelled, "the export was cut off");
      chunk.Clear();
    }
  }
}

}  // namespace

void export_rig(const Call& call, const v1::ExportRigRequest& request,
                const Writer<v1::ExportRigResponse>& write) {
  static Quota sending_bytes(kMaxSendingBytes);
  call.read_rig(request.rig(), [&](const state::Snapshot& now) {
    const formats::Exported exported =
        export_snapshot(now, call, call.registry().solvers(), request);
    Quota::Reservation memory(sending_bytes);
    admit_export(exported, memory);
    send_export(now, exported, write);
  });
}

}  // namespace rigcast::api
