#include "common/formats/fbx/surface/morphs.h"

#include <algorithm>
#include <functional>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::formats::fbx {
namespace {

// A shape lists offsets only for the control points that it moves. This has them for all.
std::vector<float> offsets_by_point(const std::vector<double>& points,
                                    const std::vector<double>& offsets, std::size_t point_count) {
  std::vector<float> all(3 * point_count);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!(points[i] >= 0 && points[i] < static_cast<double>(point_count))) {
      refuse("it moves vertex {}, but there are {}", points[i], point_count);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      all[3 * static_cast<std::size_t>(points[i]) + axis] =
          static_cast<float>(offsets[3 * i + axis]);
    }
  }
  return all;
}

std::vector<float> offsets_by_vertex(const std::vector<float>& by_point,
                                     std::span<const std::uint32_t> points, Job& job) {
  job.spend(3 * points.size());
  std::vector<float> offsets(3 * points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::copy_n(&by_point[3 * points[i]], 3, &offsets[3 * i]);
  }
  return offsets;
}

void add_target(const Object& shape, Surface& surface, Job& job) {
  job.spend(surface.point_count + shape.record.children.size());
  const std::vector<double> points = job.numbers(shape.record["Indexes"]);
  const std::vector<double> moves = job.numbers(shape.record["Vertices"]);
  const std::vector<double> turns = job.numbers(shape.record["Normals"]);
  if (moves.size() != 3 * points.size()) {
    refuse("it has {} numbers for {} vertices", moves.size(), points.size());
  }
  // Most exporters write zeros for the normals.
  const bool has_normals =
      turns.size() == moves.size() && std::ranges::any_of(turns, [](double x) { return x != 0; }) &&
      std::ranges::all_of(turns, [](double x) { return std::abs(x) <= kMaxMagnitude; });
  const std::vector<float> positions = offsets_by_point(points, moves, surface.point_count);
  const std::vector<float> normals =
      has_normals ? offsets_by_point(points, turns, surface.point_count) : std::vector<float>();
  for (std::size_t i = 0; i < surface.points.size(); ++i) {
    Primitive& primitive = surface.mesh.primitives[i];
    MorphTarget& target = primitive.morph_targets.emplace_back();
    target.positions = offsets_by_vertex(positions, surface.points[i], job);
    if (has_normals && !primitive.normals.empty()) {
      target.normals = offsets_by_vertex(normals, surface.points[i], job);
    }
  }
}

MorphChannel read_morph_channel(const Object& object, std::size_t shapes, Job& job) {
  const Record& percent = object.record[kMorphPercent];
  MorphChannel channel{.object = &object,
                       .saved_percent = percent.exists() ? percent.number() : 0,
                       .full_percents = job.numbers(object.record["FullWeights"])};
  if (object.properties.has_own(kMorphPercent)) {
    channel.saved_percent = object.properties.number(kMorphPercent, 0);
  }
  std::vector<double>& full = channel.full_percents;
  // Blender writes one for each vertex of a lone shape.
  if (shapes == 1 && (full.size() != 1 || !(full.front() > 0))) full = {100};
  const auto is_not_below = [](double a, double b) { return !(a < b); };
  if (full.size() != shapes || !(full.front() > 0) ||
      std::ranges::adjacent_find(full, is_not_below) != full.end()) {
    refuse("its in-between shapes are not at rising weights above 0, so they are not read");
  }
  return channel;
}

}  // namespace

Eigen::VectorXd Morphs::weights(const Take& take, double time_s) const {
  Eigen::VectorXd all = Eigen::VectorXd::Zero(std::ssize(names));
  std::ptrdiff_t first = 0;
  for (const auto& [object, saved_percent, full] : channels) {
    const Driver* driver = take.find(object, kMorphPercent);
    const double percent =
        driver != nullptr ? driver->at(time_s, {saved_percent, 0, 0}).x() : saved_percent;
    // It blends the shapes on either side. Before the first lies the mesh itself, at 0.
    const auto next = std::upper_bound(full.begin(), full.end() - 1, percent) - full.begin();
    const double from = next > 0 ? full[next - 1] : 0;
    const double share = (percent - from) / (full[next] - from);
    all[first + next] = share;
    if (next > 0) all[first + next - 1] = 1 - share;
    first += std::ssize(full);
  }
  return all;
}

std::vector<const Driver*> Morphs::drivers(const Take& take) const {
  std::vector<const Driver*> found;
  for (const MorphChannel& channel : channels) {
    if (const Driver* driver = take.find(channel.object, kMorphPercent)) found.push_back(driver);
  }
  return found;
}

Morphs read_morphs(const Object& geometry, Surface& surface, Job& job) {
  if (geometry.record["Shape"].exists()) {
    refuse("its blend shapes are in the layout of FBX 7.1; export it as FBX 2012 or later");
  }
  Morphs morphs;
  for (const Object* deformer : geometry.members_of("Deformer", "BlendShape")) {
    job.spend(deformer->members.size());
    for (const Object* channel : deformer->members_of("Deformer", "BlendShapeChannel")) {
      job.spend(channel->members.size() + channel->record.children.size());
      const std::vector<const Object*> shapes = channel->members_of("Geometry", "Shape");
      if (shapes.empty()) continue;
      if (morphs.names.size() + shapes.size() > kMaxMorphTargets) {
        refuse("it has more than {} morph targets", kMaxMorphTargets);
      }
      in_context("blend shape", channel->name, [&] {
        morphs.channels.push_back(read_morph_channel(*channel, shapes.size(), job));
        for (const Object* shape : shapes) {
          add_target(*shape, surface, job);
          morphs.names.push_back(shapes.size() == 1 ? channel->name : shape->name);
        }
      });
    }
  }
  return morphs;
}

}  // namespace rigcast::formats::fbx
