#include "common/formats/csv/read.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/table/csv_table.h"
#include "common/table/headings.h"
#include "common/table/units.h"

namespace rigcast::formats {
namespace {

struct CsvSource {
  std::size_t column = 0;
  double factor = 1;  // From the column's unit to the rig's.
};

// The column of each number of a pose that has one, by its place in the pose.
using CsvSources = std::map<int, CsvSource>;

bool is_time_heading(std::string_view heading) {
  return equal_ignoring_case(table::split_heading(heading).name, kTimeHeading);
}

table::Quantity csv_quantity(const Joint& joint, int index) {
  if (is_angle(joint, index)) return table::Quantity::kAngle;
  const bool is_length = joint.kind == JointKind::kPrismatic || joint.kind == JointKind::kPlanar ||
                         index < channel_slice(joint, Channel::kTranslation).width;
  return is_length ? table::Quantity::kLength : table::Quantity::kPlain;
}

// The headings that a skeleton's numbers may have.
class CsvHeadings {
 public:
  explicit CsvHeadings(const Skeleton& skeleton) : skeleton_(skeleton) {
    for (const SkeletonJoint& joint : skeleton.joints) {
      int index = 0;
      for (const std::string& spelled : table::column_names(joint.name, joint.width)) {
        const std::string heading(trim(spelled));
        if (const int taken = index_.find(heading); taken >= 0) {
          numbers_[taken].joint = nullptr;
        } else {
          index_.add(heading, static_cast<int>(numbers_.size()));
          numbers_.push_back({&joint, index});
          spellings_[lower_case(heading)].push_back(heading);
        }
        ++index;
      }
    }
  }

  // The place in a pose of the number that has this heading, and the factor for its unit.
  [[nodiscard]] std::pair<int, double> find(std::string_view heading) const {
    const auto known = [&] { return index_.find(std::string(heading)) >= 0; };
    // A spreadsheet may keep the apostrophe that marks a cell as text, or drop it.
    if (heading.starts_with('\'')) {
      const std::string_view bare = trim(heading.substr(1));
      if (!known() || index_.find(std::string(bare)) >= 0) heading = bare;
    }
    std::string_view unit;
    if (!known() && !spellings_.contains(lower_case(heading))) {
      const table::Heading split = table::split_heading(heading);
      heading = split.name;
      unit = split.unit;
    }
    std::string name(heading);
    if (!known()) {
      refuse_whole_joint(name);
      const auto others = spellings_.find(lower_case(name));
      if (others != spellings_.end() && others->second.size() == 1) name = others->second.front();
    }
    const Number& number = numbers_[index_.at(name)];
    if (number.joint == nullptr) refuse("it could belong to either of two joints");
    const int place = number.joint->offset + number.index;
    if (unit.empty()) return {place, 1};
    return {place, table::unit_factor(unit, csv_quantity(*number.joint, number.index),
                                      skeleton_.rig->metres_per_unit)};
  }

 private:
  struct Number {
    const SkeletonJoint* joint;  // Null if two joints have the heading.
    int index;
  };

  void refuse_whole_joint(const std::string& name) const {
    const int index = skeleton_.joint_index.find(name);
    if (index < 0) return;
    const SkeletonJoint& joint = skeleton_.joints[index];
    if (joint.leader >= 0) {
      refuse("it is a mimic; give '{}' instead", skeleton_.joints[joint.leader].name);
    }
    if (joint.width == 0) refuse("it is a fixed joint, which has no value");
    refuse("a {} joint takes a column for each number, such as '{}'", to_string(joint.kind),
           table::column_names(name, joint.width).front());
  }

  const Skeleton& skeleton_;
  NameIndex index_{"joint value"};
  std::vector<Number> numbers_;
  std::map<std::string, std::vector<std::string>> spellings_;  // By their lower case.
};

CsvSources match_csv_columns(const table::CsvTable& csv, std::size_t time_column,
                             const Skeleton& skeleton) {
  const CsvHeadings headings(skeleton);
  CsvSources sources;
  for (std::size_t column = 0; column < csv.header().size(); ++column) {
    const std::string& heading = csv.header()[column];
    if (column == time_column || heading.empty()) continue;
    try {
      const auto [place, factor] = headings.find(heading);
      if (!sources.try_emplace(place, CsvSource{column, factor}).second) refuse("it comes twice");
    } catch (const Error& error) {
      refuse("{}, column {}: {}", csv.name(), excerpt(heading), error.what());
    }
  }
  if (sources.empty()) refuse("{} has no column that is named after a joint", csv.name());
  return sources;
}

std::vector<double> read_csv_times(const table::CsvTable& csv, std::span<const double> numbers,
                                   std::size_t time_column) {
  const std::size_t stride = numbers.size() / csv.row_count();
  const std::string_view unit = csv.unit_of(time_column, kTimeHeading);
  const double unit_s = in_context(csv.name() + ", column", csv.header()[time_column], [&] {
    return unit.empty() ? 1 : table::unit_factor(unit, table::Quantity::kTime, 0);
  });
  std::vector<double> times_s;
  for (std::size_t row = 0; row < csv.row_count(); ++row) {
    const double time_s = numbers[row * stride] * unit_s;
    if (row > 0 && time_s <= times_s.back()) {
      refuse("{}, line {}, column '{}': times must increase, but {} comes after {}", csv.name(),
             csv.line_of(row), csv.header()[time_column], time_s, times_s.back());
    }
    times_s.push_back(time_s);
  }
  return times_s;
}

class CsvClipReader {
 public:
  CsvClipReader(const table::CsvTable& csv, std::size_t time_column, const Skeleton& skeleton)
      : csv_(csv), skeleton_(skeleton), sources_(match_csv_columns(csv, time_column, skeleton)) {
    // All are read at once, for the decimal mark is the whole file's.
    std::vector<std::size_t> columns{time_column};
    for (auto& entry : sources_) {
      columns.push_back(std::exchange(entry.second.column, columns.size()));
    }
    numbers_ = csv.numbers(columns);
    times_s_ = read_csv_times(csv, numbers_, time_column);
  }

  // Nothing if the channel has no column. Those of its numbers that have none stay at rest.
  [[nodiscard]] std::optional<Track> track(const SkeletonJoint& joint, Channel channel) const {
    const Slice slice = channel_slice(joint, channel);
    const int first = joint.offset + slice.offset;
    const auto begin = sources_.lower_bound(first);
    const auto end = sources_.lower_bound(first + slice.width);
    if (joint.width == 0 || begin == end) return std::nullopt;
    if (channel == Channel::kRotation && std::distance(begin, end) != 4) {
      refuse("{}: the rotation of '{}' needs all of the columns .qx, .qy, .qz and .qw", csv_.name(),
             joint.name);
    }
    Track track{.joint = joint.name, .channel = channel, .times_s = times_s_};
    std::vector<double> key(&skeleton_.rest_pose[first], &skeleton_.rest_pose[first] + slice.width);
    for (std::size_t row = 0; row < times_s_.size(); ++row) {
      for (auto source = begin; source != end; ++source) {
        key[source->first - first] =
            numbers_[row * (1 + sources_.size()) + source->second.column] * source->second.factor;
      }
      track.values.insert(track.values.end(), key.begin(), key.end());
    }
    return track;
  }

 private:
  const table::CsvTable& csv_;
  const Skeleton& skeleton_;
  CsvSources sources_;  // Their columns are those of `numbers_`.
  std::vector<double> numbers_;
  std::vector<double> times_s_;
};

// Degrees taken for radians would play without complaint, and wrongly.
void warn_beyond_limits(const SkeletonJoint& joint, const Track& track, Sources& sources) {
  constexpr double kRounding = 1e-6;
  const int count = limit_count(joint.kind);
  for (std::size_t i = 0; count > 0 && i < track.values.size(); ++i) {
    const int index = static_cast<int>(i % count);
    const Range& range = joint.limits.at(index);
    const double value = track.values[i];
    if (value >= range.lower - kRounding && value <= range.upper + kRounding) continue;
    sources.warn(fmt::format(
        "joint '{}' reaches {:g}, beyond its limits of {:g} to {:g}{}", joint.name, value,
        range.lower, range.upper,
        is_angle(joint, index) ? "; angles are radians unless their heading ends in (deg)" : ""));
    return;
  }
}

}  // namespace

bool is_angle(const Joint& joint, int index) {
  return joint.kind == JointKind::kRevolute || joint.kind == JointKind::kContinuous ||
         joint.kind == JointKind::kUniversal || (joint.kind == JointKind::kPlanar && index == 2);
}

Motion read_csv_clip(const std::string& name, std::string_view bytes, const Skeleton& skeleton,
                     Sources& sources) {
  const table::CsvTable csv(name, in_context("file", name, [&] { return text_of(bytes); }));
  const std::vector<std::string>& header = csv.header();
  const auto time = std::ranges::find_if(header, is_time_heading);
  if (time == header.end()) {
    refuse("{} needs a header that names a column 'time', in seconds, and the joints", name);
  }
  if (std::ranges::count(header, "") > 0) {
    sources.warn(fmt::format("{}: columns without a heading are ignored", name));
  }
  const CsvClipReader reader(csv, time - header.begin(), skeleton);
  Motion motion;
  for (const SkeletonJoint& joint : skeleton.joints) {
    for (const Channel channel : {Channel::kValues, Channel::kTranslation, Channel::kRotation,
                                  Channel::kScale, Channel::kWeights}) {
      if (std::optional<Track> track = reader.track(joint, channel)) {
        warn_beyond_limits(joint, *track, sources);
        motion.tracks.push_back(std::move(*track));
      }
    }
  }
  in_context("file", name, [&] { validate(motion); });
  return motion;
}

}  // namespace rigcast::formats
