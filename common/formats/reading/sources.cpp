#include "common/formats/reading/sources.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "common/base/error.h"
#include "common/files/locate.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

constexpr std::string_view kPackageUri = "package://";
constexpr std::string_view kFileUri = "file://";
constexpr std::string_view kSchemeEnd = "://";
constexpr std::string_view kPackageAdvice =
    "; give its package's folder with --package-path, with package_paths= in Python, or in "
    "ROS_PACKAGE_PATH";

std::string normal_path(const std::filesystem::path& path) {
  return path.lexically_normal().string();
}

bool starts_with_drive(std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  return path.size() > 2 && path.substr(1, 2) == ":/";
}

std::string in_package(std::string_view path) {
  // The package's name stays in front even where ".." climbs out of it.
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  const std::size_t slash = std::min(path.find('/'), path.size());
  const auto inside = std::filesystem::path(path.substr(slash)).relative_path();
  return fmt::format("{}{}{}{}", kPackageUri, path.substr(0, slash), inside.empty() ? "" : "/",
                     normal_path(inside));
}

// With forward slashes, and with the other ways to name a package's file turned into package://.
std::string plain_reference(std::string_view reference) {
  std::string path(trim(reference));
  std::ranges::replace(path, '\\', '/');
  constexpr std::string_view kModelUri = "model://";
  if (path.starts_with(kModelUri)) return path.replace(0, kModelUri.size(), kPackageUri);
  const std::size_t open = path.find("$(");
  const std::size_t close = path.find(')', open);
  if (close != std::string::npos) {
    std::string_view inside = std::string_view(path).substr(open + 2, close - open - 2);
    const std::string_view command = take_word(inside);
    if (command == "find" || command == "find-pkg-share") {
      return fmt::format("{}{}/{}", kPackageUri, trim(inside), path.substr(close + 1));
    }
  }
  return path.starts_with(kFileUri) ? percent_decoded(path.substr(kFileUri.size())) : path;
}

// Why no client could send a file of this name. Empty if one could.
std::string_view why_unsendable(const std::string& name) {
  if (name.size() > 4 * kMaxNameBytes) return "its name is too long";
  if (printable(name) != name) return "its name is not UTF-8 text";
  if (!files::is_known_type(name)) return "it is not of a known model, buffer or image type";
  if (name.find(kSchemeEnd) != std::string::npos && !name.starts_with(kPackageUri) &&
      !name.starts_with(kFileUri)) {
    return "only paths, file://, package:// and model:// are followed";
  }
  return "";
}

}  // namespace

std::string resolve_name(std::string_view referrer, std::string_view reference) {
  std::string path = plain_reference(reference);
  if (path.starts_with(kPackageUri)) return in_package(path.substr(kPackageUri.size()));
  if (starts_with_drive(path)) {
    // A place on its author's Windows disk. Such files are passed on side by side.
    path.erase(0, path.rfind('/') + 1);
  }
  if (path.find(kSchemeEnd) != std::string::npos) return path;
  if (path.starts_with('/')) return std::string(kFileUri) + normal_path(path);

  path.insert(0, referrer.substr(0, referrer.rfind('/') + 1));
  if (path.starts_with(kPackageUri)) return in_package(path.substr(kPackageUri.size()));
  if (path.starts_with(kFileUri)) {
    return std::string(kFileUri) + normal_path(path.substr(kFileUri.size()));
  }
  return normal_path(path);
}

const std::string* Sources::require(const std::string& name, std::string_view kind) {
  if (const auto found = upload_.contents.find(name); found != upload_.contents.end()) {
    if (found->second.size() > kMaxFileBytes) {
      refuse("{} '{}' is larger than the limit of {} MiB", kind, name, kMaxFileBytes >> 20);
    }
    return &found->second;
  }
  if (const auto missing = upload_.missing.find(name); missing != upload_.missing.end()) {
    // After the path of a file that is there but held back, a client gives its reason in brackets.
    const auto held = std::ranges::find_if(
        missing->second, [](const std::string& tried) { return tried.ends_with(')'); });
    if (held != missing->second.end()) refuse("{} '{}' was not sent: {}", kind, name, *held);
    refuse("{} '{}' was not found{}{}{}", kind, name, missing->second.empty() ? "" : "; tried ",
           fmt::join(missing->second, ", "), name.starts_with(kPackageUri) ? kPackageAdvice : "");
  }
  if (const std::string_view why = why_unsendable(name); !why.empty()) {
    refuse("{} '{}' cannot be read: {}", kind, name.substr(0, kMaxNameBytes), why);
  }
  needed_.insert(name);
  if (needed_.size() + upload_.contents.size() + upload_.missing.size() > kMaxImportFiles) {
    fail(ErrorCode::kResourceExhausted, "it names more than {} files", kMaxImportFiles);
  }
  return nullptr;
}

const std::string* Sources::want(const std::string& name, std::string_view kind) {
  try {
    return require(name, kind);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kInvalidArgument) throw;
    warn(error.what());
    return nullptr;
  }
}

std::string Sources::reference_to_try(std::string_view referrer, std::string_view reference) const {
  const std::string path = plain_reference(reference);
  if (!starts_with_drive(path) || !upload_.missing.contains(resolve_name(referrer, reference))) {
    return std::string(reference);
  }
  return path.substr(path.find(':') + 1);
}

void Sources::warn(std::string_view message) {
  constexpr std::size_t kMaxBytes = 4096;
  std::string warning = printable(message.substr(0, kMaxBytes));
  if (std::ranges::find(warnings_, warning) != warnings_.end()) return;
  if (warnings_.size() < kMaxWarnings) {
    warnings_.push_back(std::move(warning));
  } else {
    ++warnings_left_out_;
  }
}

std::vector<std::string> Sources::warnings() const {
  std::vector<std::string> all = warnings_;
  if (warnings_left_out_ > 0) all.push_back(fmt::format("and {} more", warnings_left_out_));
  return all;
}

}  // namespace rigcast::formats
