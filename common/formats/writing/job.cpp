#include "common/formats/writing/job.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

constexpr std::size_t kThingsNamed = 3;

std::string name_some(const std::vector<std::string>& first, std::size_t count) {
  return fmt::format("'{}'{}", fmt::join(first, "', '"),
                     count > first.size() ? fmt::format(" and {} more", count - first.size()) : "");
}

}  // namespace

ExportJob::ExportJob(const Skeleton& skeleton, std::span<const double> pose,
                     const ExportOptions& options)
    : skeleton(skeleton), pose(pose), options(options) {
  for (const int index : chosen_clips(skeleton, options)) {
    const SkeletonClip& clip = skeleton.clips[index];
    if (!clip.source->motion.data) {
      fail(ErrorCode::kFailedPrecondition, "the keys of clip '{}' are not at hand", clip.name);
    }
    clips_.push_back(options.played ? &options.played(index) : &clip);
    if (!clip.source->motion.data->shapes.empty() && options.played &&
        !options.morph_tracks.contains(clip.name)) {
      warn_of("the format holds no keyed mesh shapes, so these clips lose theirs", clip.name);
    }
  }
}

const SkeletonClip* ExportJob::only_clip() const {
  if (clips_.size() <= 1) return clips_.empty() ? nullptr : clips_.front();
  constexpr std::size_t kClipsNamed = 10;
  std::vector<std::string> names(std::min(clips_.size(), kClipsNamed));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = clips_[i]->name;
  refuse("the format holds one clip; choose among {} (--clip), or leave them out (--no-clips)",
         name_some(names, clips_.size()));
}

void ExportJob::check(std::size_t pending_bytes) const {
  if (options.cancelled && options.cancelled()) {
    fail(ErrorCode::kCancelled, "the export was cancelled");
  }
  if (total_bytes_ + pending_bytes > kMaxExportBytes) {
    fail(ErrorCode::kResourceExhausted,
         "the export would exceed the limit of {} MiB; choose fewer clips or a lower frame rate",
         kMaxExportBytes >> 20);
  }
}

void ExportJob::warn(std::string message) { result_.warnings.push_back(std::move(message)); }

void ExportJob::warn_of(const std::string& message, const std::string& thing) {
  Things& things = gathered_[message];
  if (std::ranges::find(things.first, thing) != things.first.end()) return;
  if (things.first.size() < kThingsNamed) things.first.push_back(thing);
  ++things.count;
}

void ExportJob::add_file(std::string name, std::string bytes) {
  check(bytes.size());
  total_bytes_ += bytes.size();
  if (bytes.size() > kMaxFileBytes) {
    warn(fmt::format("'{}' is larger than the {} MiB that rigcast can load back", name,
                     kMaxFileBytes >> 20));
  }
  result_.files.push_back({std::move(name), std::move(bytes)});
}

Exported ExportJob::finish() && {
  for (const auto& [message, things] : gathered_) {
    warn(message + ": " + name_some(things.first, things.count));
  }
  return std::move(result_);
}

std::string safe_name(std::string_view text) {
  constexpr std::size_t kMaxBytes = 64;
  std::string name(text.substr(0, kMaxBytes));
  for (char& c : name) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!letter && (c < '0' || c > '9') && (c != '-' || &c == name.data())) c = '_';
  }
  return name.empty() ? "rig" : name;
}

bool is_constrained(const SkeletonJoint& joint) {
  if (channel_slice(joint, Channel::kValues).width > 0) return true;
  const RotationLimits& limits = joint.rotation_limits;
  return limits.swing_rad < std::numbers::pi || limits.twist_rad.lower > -std::numbers::pi ||
         limits.twist_rad.upper < std::numbers::pi;
}

std::string_view image_type(const Image& image) {
  if (image.bytes.starts_with("\x89PNG\r\n\x1A\n")) return "image/png";
  return image.bytes.starts_with("\xFF\xD8\xFF") ? "image/jpeg" : "";
}

}  // namespace rigcast::formats
