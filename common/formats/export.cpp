#include "common/formats/export.h"

#include <utility>

#include <set>
#include "common/base/error.h"
#include "common/formats/table/format.h"
#include "common/formats/writing/job.h"

namespace rigcast::formats {
namespace {

bool is_writable(const Format& format) { return format.write != nullptr; }

void check_options(const ExportOptions& options, const Format& format) {
  if (!is_writable(format)) {
    refuse("cannot export in that format: the file's name must end in {}",
           list_formats(is_writable));
  }
  const auto require_taken = [&](bool given, bool taken, std::string_view what) {
    if (given && !taken) refuse("{} does not apply to a {} file", what, format.extension);
  };
  const WriterOptions& takes = format.options;
  require_taken(!options.clips.empty(), takes.clips, "a choice of clips");
  require_taken(options.frame_rate_hz.has_value(), takes.frame_rate, "a frame rate");
  require_taken(options.keep_axes, takes.keep_axes, "keeping the axes");
  require_taken(!options.rotation_order.empty(), takes.rotation_order, "a rotation order");
  require_taken(options.degrees, takes.degrees, "a choice of degrees");
  if (options.no_clips && !options.clips.empty()) refuse("choose clips or no clips, not both");
  if (const double rate_hz = options.frame_rate_hz.value_or(1);
      !(rate_hz >= 1e-3 && rate_hz <= kMaxFrameRateHz)) {
    refuse("the frame rate is {}; it must be from 0.001 to {}", rate_hz, kMaxFrameRateHz);
  }
}

}  // namespace

bool needs_draped_meshes(std::string_view extension) {
  return format_with_extension(extension).options.draped;
}

std::vector<int> chosen_clips(const Skeleton& skeleton, const ExportOptions& options) {
  std::set<int> named;
  for (const std::string& name : options.clips) named.insert(skeleton.clip_index.at(name));
  std::vector<int> chosen;
  for (int index = 0; !options.no_clips && index < std::ssize(skeleton.clips); ++index) {
    if (named.empty() || named.contains(index)) chosen.push_back(index);
  }
  return chosen;
}

Exported export_rig(const Skeleton& skeleton, std::span<const double> pose,
                    const ExportOptions& options) {
  const Format& format = format_with_extension(options.extension);
  check_options(options, format);
  ExportJob job(skeleton, pose, options);
  job.add_file(safe_name(options.file_stem).append(format.extension), format.write(job));
  return std::move(job).finish();
}

}  // namespace rigcast::formats
