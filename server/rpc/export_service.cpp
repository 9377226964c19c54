#include <algorithm>
#include <atomic>
#include <memory>
#include <string>

#include "exporters/export.h"
#include "rigcast/v1/export_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/services.h"
#include "rpc/share.h"
#include "rpc/text.h"
#include "rpc/turn.h"
#include "wire/draping.h"

namespace rigcast::rpc {
namespace {

constexpr std::size_t kExportChunkBytes = std::size_t{1} << 20;
// An export stays in memory for as long as its caller takes to read it.
constexpr std::size_t kMaxSendingBytes = std::size_t{2} << 30;

exporters::Format read_export_format(v1::ExportFormat format) {
  switch (format) {
    case v1::EXPORT_FORMAT_RIG:
      return exporters::Format::kRig;
    case v1::EXPORT_FORMAT_GLB:
      return exporters::Format::kGlb;
    case v1::EXPORT_FORMAT_BVH:
      return exporters::Format::kBvh;
    case v1::EXPORT_FORMAT_CSV:
      return exporters::Format::kCsv;
    default:
      refuse("give a format: EXPORT_FORMAT_RIG, _GLB, _BVH or _CSV");
  }
}

void add_deformations(const state::Snapshot& now, deform::SolverCache& solvers,
                      exporters::Options& options) {
  if (options.format == exporters::Format::kGlb) {
    options.draped =
        wire::Draping(solvers).follow(now.skeleton(), *now.deformations, options.cancelled);
  }
  v1::Rig start;
  *start.mutable_deformations() = now.deformations->meshes();
  options.deformations = start.SerializeAsString();
}

exporters::Exported export_snapshot(const state::Snapshot& now, const Call& call,
                                    deform::SolverCache& solvers,
                                    const v1::ExportRigRequest& request) {
  exporters::Options options{
      .format = read_export_format(request.format()),
      .file_stem = request.file_stem().empty() ? request.rig() : request.file_stem(),
      .clips = {request.clips().begin(), request.clips().end()},
      .no_clips = request.no_clips(),
      .keep_axes = request.keep_axes(),
      .rotation_order = request.rotation_order(),
      .degrees = request.degrees(),
      .cancelled = call.cancelled()};
  if (request.has_frame_rate()) options.frame_rate_hz = request.frame_rate();

  const Turn turn(options.cancelled);
  if (!request.rest_pose()) add_deformations(now, solvers, options);
  const Skeleton& skeleton = now.skeleton();
  exporters::Exported exported = exporters::export_rig(
      skeleton, request.rest_pose() ? skeleton.rest_pose : *now.pose, options);
  if (options.format == exporters::Format::kRig &&
      std::ranges::any_of(*now.stored.items,
                          [](const auto& entry) { return !entry.second.has_deformation(); })) {
    exported.warnings.emplace_back(
        "a .rig file holds no pins, named poses or styles; a backup keeps them");
  }
  return exported;
}

void admit_export(const exporters::Exported& exported, Share& memory) {
  std::size_t bytes = 0;
  for (const exporters::File& file : exported.files) bytes += file.bytes.size();
  if (memory.take(bytes) > kMaxSendingBytes) {
    fail(ErrorCode::kResourceExhausted, "too much is being exported at once; try again shortly");
  }
}

void send_export(const state::Snapshot& now, const exporters::Exported& exported,
                 grpc::ServerWriter<v1::ExportRigResponse>& writer) {
  constexpr std::size_t kMaxBytesOfWarning = 4'000;
  v1::ExportRigResponse chunk;
  state::stamp(now, chunk);
  for (const std::string& warning : exported.warnings) {
    chunk.add_warnings(shortened(warning, kMaxBytesOfWarning));
  }
  for (const exporters::File& file : exported.files) {
    chunk.mutable_file()->set_name(file.name);
    chunk.mutable_file()->set_size(file.bytes.size());
    for (std::size_t at = 0; at == 0 || at < file.bytes.size(); at += kExportChunkBytes) {
      chunk.set_data(file.bytes.substr(at, kExportChunkBytes));
      if (!writer.Write(chunk)) fail(ErrorCode::kCancelled, "the export was cut off");
      chunk.Clear();
    }
  }
}

class ExportHandlers final : public Handlers<v1::ExportService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status ExportRig(grpc::ServerContext* context, const v1::ExportRigRequest* request,
                         grpc::ServerWriter<v1::ExportRigResponse>* writer) override {
    return read(context, __func__, request->rig(),
                [&](const state::Snapshot& now, const Call& call) {
                  const exporters::Exported exported =
                      export_snapshot(now, call, registry().solvers(), *request);
                  Share memory(sending_bytes_);
                  admit_export(exported, memory);
                  send_export(now, exported, *writer);
                });
  }

 private:
  std::atomic<std::size_t> sending_bytes_ = 0;
};

}  // namespace

Service export_service(const Backend& backend) {
  return {v1::ExportService::service_full_name(), std::make_unique<ExportHandlers>(backend)};
}

}  // namespace rigcast::rpc
