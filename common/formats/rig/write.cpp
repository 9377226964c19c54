#include "common/formats/rig/write.h"

#include <map>
#include <string>

#include "common/formats/writing/asset_folder.h"
#include "common/formats/writing/job.h"
#include "common/kinematics/pose.h"
#include "common/wire/assets.h"
#include "common/wire/rig_text.h"
#include "common/wire/start_pose.h"

namespace rigcast::formats {
namespace {

// Gives each mesh and texture a file.
class RigAssets {
 public:
  explicit RigAssets(ExportJob& job) : job_(job) {}

  void operator()(Asset<Motion>& /*written_in_full*/) const {}

  void operator()(Asset<Mesh>& mesh) {
    if (reuse(mesh)) return;
    mesh.file = by_data_[mesh.data.get()] =
        folder_.add(mesh.file, "mesh", wire::encode_mesh(*mesh.data), ".rigmesh");
  }

  void operator()(Asset<Image>& image) {
    if (!reuse(image)) image.file = by_data_[image.data.get()] = folder_.add(image);
  }

 private:
  // Whether the asset needs no new file.
  template <class Data>
  bool reuse(Asset<Data>& asset) {
    if (!asset.data) {
      if (!asset.file.empty()) {
        job_.warn_of("files that were missing at loading are named but not written", asset.file);
      }
      return true;
    }
    const auto known = by_data_.find(asset.data.get());
    if (known != by_data_.end()) asset.file = known->second;
    return known != by_data_.end();
  }

  ExportJob& job_;
  AssetFolder folder_{job_};
  std::map<const void*, std::string> by_data_;
};

}  // namespace

std::string write_rig(ExportJob& job) {
  Rig rig = *job.skeleton.rig;
  if (job.options.no_clips) for_each_graph(rig, [](Graph& graph) { graph.clips.clear(); });
  RigAssets assets(job);
  for_each_asset(rig, [&](auto& asset) { assets(asset); });
  for (const SkeletonJoint& joint : job.skeleton.joints) {
    if (!within_limits(joint, job.pose)) {
      job.warn_of("joints posed beyond their limits will load within them", joint.name);
    }
  }
  wire::StartPose start = wire::start_pose_of(job.skeleton, job.pose);
  start.deformations = job.options.deformations;
  return wire::print_rig_text(rig, start);
}

}  // namespace rigcast::formats
