#include "common/files/staged_files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::files {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::error_code error) {
  fail(ErrorCode::kFailedPrecondition, "cannot write '{}': {}", path.string(), error.message());
}

std::error_code last_system_error() { return {errno, std::generic_category()}; }

std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

}  // namespace

void require_writable(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(folder_of(path), error)) {
    refuse("cannot write '{}': there is no folder '{}'", path.string(), folder_of(path).string());
  }
  if (!std::filesystem::exists(path, error)) return;
  if (!std::filesystem::is_regular_file(path, error)) {
    refuse("cannot write '{}': it is not a regular file", path.string());
  }
  if (access(path.c_str(), W_OK) != 0) fail_to_write(path, last_system_error());
}

StagedFiles::~StagedFiles() {
  std::error_code ignored;
  for (const Staged& file : staged_) std::filesystem::remove(file.hidden, ignored);
  for (const auto& folder : new_folders_) std::filesystem::remove(folder, ignored);
}

void StagedFiles::add(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  if (std::filesystem::create_directory(folder_of(path), error)) {
    new_folders_.push_back(folder_of(path));
  }
  if (error) fail_to_write(path, error);
  require_writable(path);
  const std::filesystem::path place = std::filesystem::weakly_canonical(path, error);
  if (error) fail_to_write(path, error);

  const std::filesystem::path hidden =
      folder_of(place) / fmt::format(".rigcast-{}-{:08x}", getpid(), std::random_device()());
  const std::unique_ptr<std::FILE, CloseStream> stream(std::fopen(hidden.c_str(), "wbxe"));
  if (!stream) fail_to_write(path, last_system_error());
  staged_.push_back({hidden, place});
  if (const auto old = std::filesystem::status(place, error); !error) {
    std::filesystem::permissions(hidden, old.permissions(), error);
  }
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
      std::fflush(stream.get()) != 0 || fsync(fileno(stream.get())) != 0) {
    fail_to_write(path, last_system_error());
  }
}

void StagedFiles::commit() {
  for (const Staged& file : staged_) {
    std::error_code error;
    std::filesystem::rename(file.hidden, file.place, error);
    if (error) fail_to_write(file.place, error);
  }
  staged_.clear();
  new_folders_.clear();
}

}  // namespace rigcast::files
