#include "common/wire/mesh/shape_morphs.h"

#include <algorithm>
#include <functional>

#include <cmath>
#include "common/base/error.h"
#include "common/wire/mesh/shape_keys.h"

namespace rigcast::wire {
namespace {

// A morph goes in straight lines. An interval is halved while that strays by more than this share
// of the mesh's size, down to a frame of video.
constexpr double kMorphStrayShare = 2e-3;
constexpr double kShortestMorphS = 1.0 / 60;
constexpr std::size_t kMaxMorphTargets = 1024;
constexpr std::size_t kMaxMorphVertices = 20'000'000;

struct MorphKey {
  double time_s = 0;
  std::size_t target = 0;
};

class MorphMaker {
 public:
  MorphMaker(const deform::Deformable& mesh, const std::shared_ptr<const Mesh>& posed)
      : mesh_(mesh),
        drape_(mesh.mesh()),
        morphed_(posed ? *posed : drape_.over(deform::vertices_of(mesh.mesh().examples.front()))) {}

  void add_clip(const std::string& clip, const Track& keys,
                const std::function<mesh_ik::Vertices(double)>& vertices_at) {
    std::vector<MorphKey>& made = clips_[clip].second;
    clips_[clip].first =
        keys.interpolation == Interpolation::kStep ? Interpolation::kStep : Interpolation::kLinear;
    std::vector<double> pending_s(keys.times_s.rbegin(), keys.times_s.rend());
    mesh_ik::Vertices last;
    while (!pending_s.empty()) {
      mesh_ik::Vertices next = vertices_at(pending_s.back());
      if (!made.empty() && keys.interpolation != Interpolation::kStep &&
          pending_s.back() - made.back().time_s > 2 * kShortestMorphS) {
        const auto strays_at = [&](double share) {
          const double size = (last.rowwise().maxCoeff() - last.rowwise().minCoeff()).norm();
          const mesh_ik::Vertices between =
              vertices_at(std::lerp(made.back().time_s, pending_s.back(), share));
          return (between - (1 - share) * last - share * next).colwise().norm().maxCoeff() >
                 kMorphStrayShare * size;
        };
        // An ease in and out is on the straight line in its middle, and nowhere else.
        if (strays_at(0.5) || strays_at(0.25)) {
          pending_s.push_back((made.back().time_s + pending_s.back()) / 2);
          continue;
        }
      }
      made.push_back({pending_s.back(),
                      !made.empty() && next == last ? made.back().target : add_target(next)});
      pending_s.pop_back();
      last = std::move(next);
    }
  }

  void finish(deform::MorphTracks& tracks, deform::DrapedMeshes& draped) {
    for (const auto& [clip, keyed] : clips_) {
      Track& track = tracks[clip][mesh_.node] = {*mesh_.name, Channel::kWeights, keyed.first};
      track.values.resize(keyed.second.size() * targets_);
      for (const MorphKey& key : keyed.second) {
        track.values[track.times_s.size() * targets_ + key.target] = 1;
        track.times_s.push_back(key.time_s);
      }
    }
    draped[mesh_.node] = std::make_shared<const Mesh>(std::move(morphed_));
  }

 private:
  std::size_t add_target(const mesh_ik::Vertices& vertices) {
    if (targets_ == kMaxMorphTargets || (targets_ + 1) * vertices.cols() > kMaxMorphVertices) {
      fail(ErrorCode::kResourceExhausted,
           "the keyed shapes of '{}' come to more than {} morph targets; export fewer clips",
           *mesh_.name, targets_);
    }
    const Mesh shaped = drape_.over(vertices);
    for (std::size_t index = 0; index < shaped.primitives.size(); ++index) {
      Primitive& base = morphed_.primitives[index];
      MorphTarget target;
      target.positions = shaped.primitives[index].positions;
      target.normals = shaped.primitives[index].normals;
      std::ranges::transform(target.positions, base.positions, target.positions.begin(),
                             std::minus<>());
      std::ranges::transform(target.normals, base.normals, target.normals.begin(), std::minus<>());
      base.morph_targets.push_back(std::move(target));
    }
    return targets_++;
  }

  deform::Deformable mesh_;
  deform::Drape drape_;
  Mesh morphed_;
  std::size_t targets_ = 0;
  std::map<std::string, std::pair<Interpolation, std::vector<MorphKey>>> clips_;
};

}  // namespace

deform::MorphTracks add_shape_morphs(const Skeleton& skeleton,
                                     std::span<const SkeletonClip* const> clips,
                                     deform::SolverCache& solvers,
                                     const mesh_ik::Cancelled& cancelled,
                                     deform::DrapedMeshes& draped) {
  std::map<int, MorphMaker> makers;
  for (const SkeletonClip* clip : clips) {
    const std::vector<ShapeTrack>& shapes = clip->source->motion.data->shapes;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      const deform::Deformable mesh =
          deform::find_deformable(skeleton, sample_shapes(*clip, 0)[index].node());
      makers.try_emplace(mesh.node, mesh, draped[mesh.node])
          .first->second.add_clip(clip->name, shapes[index].keys, [&](double time_s) {
            if (cancelled && cancelled()) fail(ErrorCode::kCancelled, "the export was cancelled");
            return read_vertices(mesh, sample_shapes(*clip, time_s)[index], solvers, cancelled);
          });
    }
  }
  deform::MorphTracks tracks;
  for (auto& entry : makers) entry.second.finish(tracks, draped);
  return tracks;
}

}  // namespace rigcast::wire
