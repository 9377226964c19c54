#include "exporters/job.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "model/error.h"
#include "model/limits.h"

namespace rigcast::exporters {
namespace {

constexpr std::size_t kThingsNamed = 3;

std::string name_some(const std::vector<std::string>& first, std::size_t count) {
  return fmt::format("'{}'{}", fmt::join(first, "', '"),
                     count > first.size() ? fmt::format(" and {} more", count - first.size()) : "");
}

}  // namespace

Job::Job(const Skeleton& skeleton, std::span<const double> pose, const Options& options)
    : skeleton(skeleton), pose(pose), options(options) {
  std::set<int> chosen;
  for (const std::string& name : options.clips) chosen.insert(skeleton.clip_index.at(name));
  for (int i = 0; !options.no_clips && i < std::ssize(skeleton.clips); ++i) {
    if (!chosen.empty() && !chosen.contains(i)) continue;
    const SkeletonClip& clip = skeleton.clips[i];
    if (!clip.source->motion.data) {
      fail(ErrorCode::kFailedPrecondition, "the keys of clip '{}' are not at hand", clip.name);
    }
    clips_.push_back(&clip);
  }
}

const SkeletonClip* Job::only_clip() const {
  if (clips_.size() <= 1) return clips_.empty() ? nullptr : clips_.front();
  constexpr std::size_t kClipsNamed = 10;
  std::vector<std::string> names(std::min(clips_.size(), kClipsNamed));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = clips_[i]->name;
  refuse("the format holds one clip; choose among {} (--clip), or leave them out (--no-clips)",
         name_some(names, clips_.size()));
}

void Job::check(std::size_t pending_bytes) const {
  if (options.cancelled && options.cancelled()) {
    fail(ErrorCode::kCancelled, "the export was cancelled");
  }
  if (total_bytes_ + pending_bytes > kMaxExportBytes) {
    fail(ErrorCode::kResourceExhausted,
         "the export would exceed the limit of {} MiB; choose fewer clips or a lower frame rate",
         kMaxExportBytes >> 20);
  }
}

void Job::warn(std::string message) { result_.warnings.push_back(std::move(message)); }

void Job::warn_of(const std::string& message, const std::string& thing) {
  Things& things = gathered_[message];
  if (std::ranges::find(things.first, thing) != things.first.end()) return;
  if (things.first.size() < kThingsNamed) things.first.push_back(thing);
  ++things.count;
}

void Job::add_file(std::string name, std::string bytes) {
  check(bytes.size());
  total_bytes_ += bytes.size();
  if (bytes.size() > kMaxFileBytes) {
    warn(fmt::format("'{}' is larger than the {} MiB that rigcast can load back", name,
                     kMaxFileBytes >> 20));
  }
  result_.files.push_back({std::move(name), std::move(bytes)});
}

Exported Job::finish() && {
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

}  // namespace rigcast::exporters
