#include "server/live/marker_set.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>
#include <span>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/model/limits.h"
#include "common/model/validate.h"
#include "common/wire/geometry.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

constexpr std::size_t kNumbersPerFrame = 7;

std::size_t count_rows(const google::protobuf::RepeatedField<float>& numbers, std::size_t width,
                       std::string_view noun, std::size_t limit) {
  const std::size_t size = numbers.size();
  if (size % width != 0) refuse("its {} take {} numbers each, but it has {}", noun, width, size);
  if (size / width > limit) {
    fail(ErrorCode::kResourceExhausted, "it has {} {}, and the limit is {}; split it", size / width,
         noun, limit);
  }
  for (std::size_t i = 0; i < size; ++i) {
    const double number = numbers[static_cast<int>(i)];
    if (!(std::abs(number) <= kMaxMagnitude)) {
      refuse("row {} of its {} holds {}; numbers must be finite and within {:g}", i / width, noun,
             number, kMaxMagnitude);
    }
  }
  return size / width;
}

void require_marker_size(double size) {
  if (wire::read(size, "its size") < 0) refuse("its size is negative");
}

std::size_t count_points(const v1::Marker::Points& points) {
  const std::size_t count = count_rows(points.positions(), 3, "points", kMaxMarkerPoints);
  if (!points.colors().empty() && std::cmp_not_equal(points.colors_size(), count)) {
    refuse("it needs one colour for each point, but has {} for {}", points.colors_size(), count);
  }
  require_marker_size(points.size());
  return count;
}

std::size_t count_line_points(const v1::Marker::Lines& lines) {
  const std::size_t count = count_rows(lines.positions(), 3, "points", kMaxMarkerPoints);
  if (lines.in_pairs() && count % 2 != 0) refuse("its {} points cannot be joined in pairs", count);
  return count;
}

std::size_t count_frames(const v1::Marker::Frames& frames) {
  const std::size_t count =
      count_rows(frames.poses(), kNumbersPerFrame, "frames", kMaxMarkerFrames);
  for (std::size_t i = 0; i < count; ++i) {
    const Eigen::Quaternionf rotation(frames.poses().data() + i * kNumbersPerFrame + 3);
    if (!std::isnormal(rotation.squaredNorm())) refuse("row {} of its frames has no rotation", i);
  }
  require_marker_size(frames.size());
  return count;
}

void require_label(const v1::Marker::Label& label) {
  const std::string& text = label.text();
  if (text.empty()) refuse("its label has no text");
  if (text.size() > kMaxLabelBytes) {
    refuse("its text is {} bytes long; the limit is {}", text.size(), kMaxLabelBytes);
  }
  if (printable(text) != text) refuse("its text must be UTF-8 without control characters");
  wire::read(label.position(), "its position");
}

// Checks all that the marker holds.
std::size_t checked_count(const v1::Marker& marker) {
  const v1::Color& color = marker.color();
  if (!std::ranges::all_of(std::array{color.r(), color.g(), color.b(), color.a()},
                           [](double part) { return part >= 0 && part <= 1; })) {
    refuse("each part of its colour must be from 0 to 1");
  }
  if (!marker.node().empty()) require_name(marker.node(), "node");
  if (marker.has_points()) return count_points(marker.points());
  if (marker.has_lines()) return count_line_points(marker.lines());
  if (marker.has_frames()) return count_frames(marker.frames());
  if (!marker.has_label()) refuse("give it points, lines, frames or a label");
  require_label(marker.label());
  return 1;
}

void require_marker_count(std::size_t count) {
  if (count > kMaxMarkers) {
    fail(ErrorCode::kResourceExhausted, "a rig may have {} markers; remove some first",
         kMaxMarkers);
  }
}

// Nothing is stored, so only chance can keep a version from coming back after a restart.
std::uint64_t new_marker_version() {
  std::random_device random;
  return std::uniform_int_distribution<std::uint64_t>(1)(random);
}

}  // namespace

std::vector<ShownMarker> accept_markers(const v1::UpdateMarkersRequest& request,
                                        const std::string& user) {
  require_marker_count(request.set().size());
  std::set<std::string_view> names;
  std::vector<ShownMarker> accepted;
  for (const v1::Marker& given : request.set()) {
    require_name(given.name(), "marker");
    if (!names.insert(given.name()).second) refuse("marker '{}' is set twice", given.name());
    v1::MarkerInfo info;
    info.set_count(in_context("marker", given.name(), [&] { return checked_count(given); }));
    info.set_name(given.name());
    info.set_version(new_marker_version());
    info.set_user(user);
    info.set_kind(v1::Marker::descriptor()->FindFieldByNumber(given.kind_case())->name());
    auto marker = std::make_shared<v1::Marker>(given);
    marker->DiscardUnknownFields();
    const std::size_t bytes = marker->ByteSizeLong();
    accepted.push_back({std::move(info), std::move(marker), bytes});
  }
  return accepted;
}

void MarkerSet::update(const v1::UpdateMarkersRequest& request, std::vector<ShownMarker> accepted,
                       const Skeleton& skeleton) {
  Markers markers = request.clear() ? Markers() : *markers_;
  for (const std::string& name : request.remove()) markers.erase(name);
  for (ShownMarker& shown : accepted) {
    const v1::Marker& marker = *shown.marker;
    // It would be hidden, and a misspelt name would go unnoticed.
    if (!marker.node().empty()) {
      in_context("marker", marker.name(), [&] { return skeleton.node_index.at(marker.node()); });
    }
    markers[marker.name()] = std::move(shown);
  }
  require_marker_count(markers.size());
  replace(std::move(markers));
}

void MarkerSet::clear() { replace({}); }

void MarkerSet::fill(Snapshot& snapshot) const {
  snapshot.markers = markers_;
  snapshot.marker_list = list_;
}

void MarkerSet::replace(Markers markers) {
  std::size_t bytes = 0;
  v1::MarkerList list;
  for (const auto& [name, shown] : markers) {
    bytes += shown.bytes;
    *list.add_markers() = shown.info;
  }
  if (bytes > kMaxRigMarkerBytes) {
    fail(ErrorCode::kResourceExhausted, "a rig's markers may hold {} MiB; remove some first",
         kMaxRigMarkerBytes >> 20);
  }
  std::size_t used = quota_.used_bytes;
  do {
    if (used - bytes_ + bytes > quota_.limit_bytes) {
      fail(ErrorCode::kResourceExhausted,
           "the markers of all rigs may hold {} MiB; remove some first", quota_.limit_bytes >> 20);
    }
  } while (!quota_.used_bytes.compare_exchange_weak(used, used - bytes_ + bytes));
  bytes_ = bytes;
  markers_ = std::make_shared<const Markers>(std::move(markers));
  list_ = std::make_shared<const v1::MarkerList>(std::move(list));
}

}  // namespace rigcast::state
