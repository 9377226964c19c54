#include "common/formats/csv/write.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numbers>
#include <set>
#include <string>
#include <vector>

#include "common/animation/sampling.h"
#include "common/formats/csv/read.h"
#include "common/formats/reading/text.h"
#include "common/formats/writing/job.h"
#include "common/formats/writing/timing.h"
#include "common/table/csv_table.h"
#include "common/table/headings.h"

namespace rigcast::formats {
namespace {

struct CsvColumn {
  std::string heading;
  int place = 0;  // In the pose.
  double factor = 1;
};

// A leading apostrophe keeps a spreadsheet from taking a name for a formula or a number.
std::string as_text(const std::string& heading) {
  const bool risky = heading.find_first_of("=+-@'., 0123456789") == 0 ||
                     equal_ignoring_case(heading, kTimeHeading);
  return risky ? "'" + heading : heading;
}

std::vector<CsvColumn> csv_columns(ExportJob& job, const SkeletonClip* clip) {
  std::vector<bool> wanted(job.pose.size(), clip == nullptr);
  for (std::size_t i = 0; clip != nullptr && i < clip->targets.size(); ++i) {
    std::fill_n(wanted.begin() + clip->targets[i].offset, clip->targets[i].width, true);
  }
  std::vector<CsvColumn> columns;
  std::set<std::string> taken;
  for (const SkeletonJoint& joint : job.skeleton.joints) {
    const std::vector<std::string> names = table::column_names(joint.name, joint.width);
    for (int i = 0; i < joint.width; ++i) {
      if (!wanted[joint.offset + i]) continue;
      if (!taken.insert(names[i]).second) {
        job.warn_of("two joints give the same heading, so the table cannot be read back", names[i]);
      }
      CsvColumn& column = columns.emplace_back(CsvColumn{as_text(names[i]), joint.offset + i});
      if (job.options.degrees && is_angle(joint, i)) {
        column.heading += kDegreesSuffix;
        column.factor = 180 / std::numbers::pi;
      }
    }
  }
  return columns;
}

// Frames, less those that all but fall on a key, and the keys.
std::vector<double> keys_and_frames_s(const Motion& motion) {
  constexpr double kNearS = 1e-4;
  const Range span_s = time_span_s(motion);
  const std::vector<double> keys_s = key_times_s(motion);
  std::vector<double> frames_s = frame_times_s(span_s, 1 / kDefaultFrameRateHz);
  std::erase_if(frames_s, [&](double time_s) {
    const auto key = std::ranges::lower_bound(keys_s, time_s - kNearS);
    return key == keys_s.end() || *key <= time_s + kNearS;
  });
  std::vector<double> times_s;
  std::ranges::merge(keys_s, frames_s, std::back_inserter(times_s));
  return times_s;
}

std::vector<double> csv_times_s(ExportJob& job, const SkeletonClip* clip) {
  if (clip == nullptr) return {0};
  const Motion& motion = *clip->source->motion.data;
  const bool straight = std::ranges::all_of(motion.tracks, is_piecewise_linear);
  if (!straight) {
    job.warn("CSV holds no step, smooth or cubic curves: they are sampled, and load back linear");
  }
  if (const auto rate_hz = job.options.frame_rate_hz) {
    return frame_times_s(time_span_s(motion), 1 / *rate_hz);
  }
  return straight ? key_times_s(motion) : keys_and_frames_s(motion);
}

}  // namespace

std::string write_csv(ExportJob& job) {
  const SkeletonClip* clip = job.only_clip();
  const std::vector<CsvColumn> columns = csv_columns(job, clip);
  const std::vector<double> times_s = csv_times_s(job, clip);
  constexpr std::size_t kTypicalCellBytes = 16;
  job.check(times_s.size() * (1 + columns.size()) * kTypicalCellBytes);

  std::vector<std::string> header{std::string(kTimeHeading)};
  for (const CsvColumn& column : columns) header.push_back(column.heading);
  std::string text = table::csv_line(header) + '\n';
  Pose pose(job.pose.begin(), job.pose.end());
  for (const double time_s : times_s) {
    job.check(text.size());
    if (clip != nullptr) sample_clip(*clip, time_s, pose);
    fmt::format_to(std::back_inserter(text), "{}", time_s);
    for (const CsvColumn& column : columns) {
      fmt::format_to(std::back_inserter(text), ",{}", pose[column.place] * column.factor);
    }
    text += '\n';
  }
  return text;
}

}  // namespace rigcast::formats
