#include "client/export.h"

#include <fmt/format.h>
#include <grpcpp/grpcpp.h>

#include <string>
#include <utility>

#include "client/retry.h"
#include "common/base/text.h"
#include "common/files/locate.h"
#include "common/files/staged_files.h"
#include "rigcast/v1/export_service.grpc.pb.h"

namespace rigcast::client {
namespace {

struct ReceivedFile {
  v1::ExportedFile header;
  std::string bytes;
};

// An older server reads only `format`, so that is set too wherever it has a value for the
// extension.
void name_format(const std::string& extension, v1::ExportRigRequest& request) {
  request.set_extension(extension);
  for (int format = 1; format <= v1::ExportFormat_MAX; ++format) {
    const std::string& name = v1::ExportFormat_Name(format);
    if (equal_ignoring_case("." + name.substr(name.rfind('_') + 1), extension)) {
      request.set_format(static_cast<v1::ExportFormat>(format));
    }
  }
}

std::vector<ReceivedFile> receive_export(const Client& client, const v1::ExportRigRequest& request,
                                         const CallOptions& options,
                                         v1::ExportRigResponse& summary) {
  std::vector<ReceivedFile> received;
  with_retries(client, options, [&](Attempt& attempt) {
    v1::ExportService::Stub stub(attempt.channel());
    received.clear();
    const auto reader = stub.ExportRig(attempt.context(), request);
    for (v1::ExportRigResponse chunk; reader->Read(&chunk);) {
      attempt.note_progress();
      if (received.empty()) summary = chunk;
      if (chunk.has_file() || received.empty()) received.push_back({chunk.file(), {}});
      received.back().bytes += chunk.data();
    }
    return reader->Finish();
  });
  if (received.empty()) throw RpcError(grpc::DATA_LOSS, "the server sent no file");
  for (const ReceivedFile& file : received) {
    if (file.bytes.size() != file.header.size()) {
      throw RpcError(grpc::DATA_LOSS, "the server sent only part of a file");
    }
  }
  summary.clear_data();
  *summary.mutable_file() = received.back().header;
  return received;
}

// The server chooses these names, and must not be able to reach other files with them.
std::filesystem::path asset_path(const std::string& name) {
  const std::filesystem::path path(name);
  const std::filesystem::path folder = path.parent_path();
  if (!folder.string().ends_with("_assets") || folder.has_parent_path() ||
      !files::is_known_type(name)) {
    throw RpcError(grpc::DATA_LOSS,
                   fmt::format("the server sent a file, {:?}, that is not an asset", name));
  }
  return name;
}

}  // namespace

ExportResult export_rig(const Client& client, const std::filesystem::path& file,
                        v1::ExportRigRequest request, const CallOptions& options) {
  if (request.format() == v1::EXPORT_FORMAT_UNSPECIFIED && request.extension().empty()) {
    name_format(printable(files::extension_of(file.string())), request);
  }
  if (request.file_stem().empty()) {
    // A file's name may be in any encoding, and the server keeps only its ASCII.
    std::string stem = file.stem().string();
    for (char& c : stem) c = static_cast<unsigned char>(c) < 0x80 ? c : '_';
    request.set_file_stem(std::move(stem));
  }
  files::require_writable(file);

  ExportResult result;
  const std::vector<ReceivedFile> received =
      receive_export(client, request, options, result.summary);
  files::StagedFiles staged;
  for (const ReceivedFile& each : received) {
    const bool is_main = &each == &received.back();
    result.written.push_back(is_main ? file : file.parent_path() / asset_path(each.header.name()));
    staged.add(result.written.back(), each.bytes);
  }
  staged.commit();
  return result;
}

}  // namespace rigcast::client
