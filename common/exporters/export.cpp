#include "exporters/export.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "exporters/job.h"
#include "model/error.h"

namespace rigcast::exporters {
namespace {

struct Writer {
  std::string_view extension;
  std::string (*write)(Job&);
};

// In the order of Format.
constexpr std::array<Writer, 4> kWriters{
    {{".rig", write_rig}, {".glb", write_glb}, {".bvh", write_bvh}, {".csv", write_csv}}};

const Writer& writer_of(Format format) { return kWriters.at(static_cast<std::size_t>(format)); }

void check_options(const Options& options) {
  using enum Format;
  const auto only_for = [&](bool given, std::string_view what, std::initializer_list<Format> fit) {
    if (given && std::ranges::find(fit, options.format) == fit.end()) {
      refuse("{} does not apply to a {} file", what, writer_of(options.format).extension);
    }
  };
  only_for(!options.clips.empty(), "a choice of clips", {kGlb, kBvh, kCsv});
  only_for(options.frame_rate_hz.has_value(), "a frame rate", {kGlb, kBvh, kCsv});
  only_for(options.keep_axes, "keeping the axes", {kGlb});
  only_for(!options.rotation_order.empty(), "a rotation order", {kBvh});
  only_for(options.degrees, "a choice of degrees", {kCsv});
  if (options.no_clips && !options.clips.empty()) refuse("choose clips or no clips, not both");
  if (const double rate_hz = options.frame_rate_hz.value_or(1);
      !(rate_hz >= 1e-3 && rate_hz <= kMaxFrameRateHz)) {
    refuse("the frame rate is {}; it must be from 0.001 to {}", rate_hz, kMaxFrameRateHz);
  }
}

}  // namespace

Exported export_rig(const Skeleton& skeleton, std::span<const double> pose,
                    const Options& options) {
  check_options(options);
  Job job(skeleton, pose, options);
  const Writer& writer = writer_of(options.format);
  job.add_file(safe_name(options.file_stem).append(writer.extension), writer.write(job));
  return std::move(job).finish();
}

}  // namespace rigcast::exporters
