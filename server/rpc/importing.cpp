#include "rpc/importing.h"

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <mutex>

#include "rpc/paging.h"
#include "rpc/text.h"

namespace rigcast::rpc {
namespace {

constexpr int kMaxImportsAtOnce = 4;
constexpr std::size_t kMaxImportBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxWarnings = 200;
constexpr std::size_t kMaxWarningBytes = 4'000;

// Each import is a child process that may take gigabytes, so the count is the whole process's.
class ImportTurn {
 public:
  explicit ImportTurn(const std::function<bool()>& cancelled) {
    std::unique_lock lock(mutex_);
    while (!freed_.wait_for(lock, std::chrono::milliseconds(100),
                            [] { return running_ < kMaxImportsAtOnce; })) {
      if (cancelled()) fail(ErrorCode::kCancelled, "cancelled while waiting for other imports");
    }
    ++running_;
  }
  ~ImportTurn() {
    const std::lock_guard lock(mutex_);
    --running_;
    freed_.notify_one();
  }
  ImportTurn(const ImportTurn&) = delete;
  ImportTurn& operator=(const ImportTurn&) = delete;

 private:
  inline static std::mutex mutex_;
  inline static std::condition_variable freed_;
  inline static int running_ = 0;
};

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

importer::Result run_import(const journal::AssetStore& assets, const Call& call,
                            const SourceFiles& files, const Import& import) {
  importer::Options options;
  options.cancelled = call.cancelled();
  const ImportTurn turn(options.cancelled);
  return import(gather_upload(assets, files), options);
}

void write_needed(const importer::Result& result,
                  google::protobuf::RepeatedPtrField<std::string>& out) {
  Page page(0);
  for (const std::string& name : result.needed) {
    if (!page.admit(name.size())) return;
    *out.Add() = name;
  }
}

void write_warnings(const importer::Result& result,
                    google::protobuf::RepeatedPtrField<std::string>& out) {
  for (std::size_t i = 0; i < result.warnings.size() && i < kMaxWarnings; ++i) {
    out.Add(shortened(result.warnings[i], kMaxWarningBytes));
  }
  if (result.warnings.size() > kMaxWarnings) {
    out.Add(fmt::format("and {} more warnings", result.warnings.size() - kMaxWarnings));
  }
}

std::string default_name(const std::string& file) { return std::filesystem::path(file).stem(); }

}  // namespace rigcast::rpc
