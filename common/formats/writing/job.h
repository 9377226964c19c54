#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/export.h"

namespace rigcast::formats {

// One export under way: what every format reads, and where it reports.
class ExportJob {
 public:
  ExportJob(const Skeleton& skeleton, std::span<const double> pose, const ExportOptions& options);

  const Skeleton& skeleton;
  const std::span<const double> pose;
  const ExportOptions& options;

  // Those that the options choose.
  [[nodiscard]] const std::vector<const SkeletonClip*>& clips() const { return clips_; }
  // For a format that holds one clip. Null if there is none; throws if there are several.
  [[nodiscard]] const SkeletonClip* only_clip() const;

  // Throws if the export is cancelled, or if this many more bytes would make it too large.
  void check(std::size_t pending_bytes = 0) const;

  void warn(std::string message);
  // Gathers the things that one warning applies to: "<message>: 'a', 'b', 'c' and 4 more".
  void warn_of(const std::string& message, const std::string& thing);

  void add_file(std::string name, std::string bytes);
  Exported finish() &&;

 private:
  struct Things {
    std::vector<std::string> first;
    std::size_t count = 0;
  };

  std::vector<const SkeletonClip*> clips_;
  std::map<std::string, Things> gathered_;
  Exported result_;
  std::size_t total_bytes_ = 0;
};

// Part of a file's name, made from any text: letters, digits, '-' and '_', and not too many.
std::string safe_name(std::string_view text);

// Whether the joint is more than a bone that turns and moves freely.
bool is_constrained(const SkeletonJoint& joint);

// "image/png", "image/jpeg", or empty for any other.
std::string_view image_type(const Image& image);

}  // namespace rigcast::formats
