#include "server/api/importing.h"

#include <filesystem>

#include "common/base/text.h"
#include "common/formats/srdf.h"
#include "server/api/paging.h"
#include "server/api/scope.h"

namespace rigcast::api {
namespace {

constexpr std::size_t kMaxImportBytes = std::size_t{1} << 30;

std::string source_bytes(const journal::AssetStore& assets, const v1::SourceFile& file) {
  if (file.has_content()) return file.content();
  if (!file.has_hash()) refuse("it needs one of hash, content and missing");
  return assets.asset(file.hash());
}

files::Upload gather_upload(const journal::AssetStore& assets, const SourceFiles& files) {
  files::Upload upload;
  std::size_t total = 0;
  for (const v1::SourceFile& file : files) {
    if (upload.contents.contains(file.name()) || upload.missing.contains(file.name())) {
      refuse("file '{}' is given twice", file.name());
    }
    if (file.has_missing()) {
      upload.missing[file.name()] = {file.missing().tried().begin(), file.missing().tried().end()};
      continue;
    }
    std::string& bytes = upload.contents[file.name()];
    bytes = in_context("file", file.name(), [&] { return source_bytes(assets, file); });
    total += bytes.size();
    if (total > kMaxImportBytes) {
      fail(ErrorCode::kResourceExhausted, "the files of one model may have at most {} MiB in all",
           kMaxImportBytes >> 20);
    }
  }
  return upload;
}

}  // namespace

Semaphore& imports_and_exports() {
  constexpr int kMaxAtOnce = 4;
  static Semaphore semaphore(kMaxAtOnce, "imports and exports");
  return semaphore;
}

importer::Result run_import(const journal::AssetStore& assets, const Call& call,
                            const SourceFiles& files, const v1::ImportOptions& choices,
                            const Import& import) {
  importer::Options options;
  if (call.backend().import_memory_bytes > 0)
    options.memory_bytes = call.backend().import_memory_bytes;
  options.reading = {.safety_limits = choices.safety_limits(),
                     .keep_gltf_axes = choices.keep_gltf_axes()};
  options.cancelled = call.cancelled();
  const Semaphore::Permit permit(imports_and_exports(), options.cancelled);
  importer::Result result = import(gather_upload(assets, files), options);
  // A .rig file can name assets by hash, as a request can.
  Scope scope(call);
  for (const std::string& hash : wire::asset_hashes(result.rig)) {
    if (!result.blobs.contains(hash)) scope.check_asset(hash);
  }
  return result;
}

state::NamedPoses apply_srdf_files(const journal::AssetStore& assets, const SourceFiles& files,
                                   importer::Result& imported) {
  constexpr int kMaxSrdfFiles = 16;
  state::NamedPoses poses;
  state::add_named_states(imported.named_states, poses);
  if (files.empty()) return poses;
  if (files.size() > kMaxSrdfFiles)
    refuse("a load may have {} SRDF files, not {}", kMaxSrdfFiles, files.size());
  const Skeleton skeleton = compile(imported.rig);
  for (const v1::SourceFile& file : files) {
    const std::string name = printable(file.name());
    const std::string bytes = in_context("SRDF", name, [&] { return source_bytes(assets, file); });
    state::add_named_states(
        formats::apply_srdf(name, bytes, skeleton, imported.rig, imported.warnings), poses);
  }
  return poses;
}

void write_needed(const importer::Result& result,
                  google::protobuf::RepeatedPtrField<std::string>& out) {
  Page page(0);
  for (const std::string& name : result.needed) {
    if (!page.admit(name.size())) return;
    *out.Add() = name;
  }
}

std::string default_name(const std::string& file) { return std::filesystem::path(file).stem(); }

}  // namespace rigcast::api
