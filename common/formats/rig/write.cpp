#include "common/formats/rig/write.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "common/files/locate.h"
#include "common/formats/writing/job.h"
#include "common/kinematics/pose.h"
#include "common/wire/assets.h"
#include "common/wire/rig_text.h"
#include "common/wire/start_pose.h"

namespace rigcast::formats {
namespace {

// Gives each mesh and texture a file. Names hold a hash of the content, so that writing the folder
// never spoils an earlier export that shares it.
class AssetFolder {
 public:
  explicit AssetFolder(ExportJob& job) : job_(job) {}

  void operator()(Asset<Motion>& /*written_in_full*/) const {}

  void operator()(Asset<Mesh>& mesh) {
    if (!reuse(mesh)) add(mesh, "mesh", wire::encode_mesh(*mesh.data), ".rigmesh");
  }

  void operator()(Asset<Image>& image) {
    if (!reuse(image)) add(image, "texture", image.data->bytes, image_extension(image));
  }

 private:
  static std::string image_extension(const Asset<Image>& image) {
    const std::string_view type = image_type(*image.data);
    if (!type.empty()) return type == "image/png" ? ".png" : ".jpg";
    return files::is_known_type(image.file) ? files::extension_of(image.file) : ".bin";
  }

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

  template <class Data>
  void add(Asset<Data>& asset, const std::string& kind, std::string bytes,
           const std::string& extension) {
    constexpr std::size_t kHashDigits = 16;
    const std::string suffix = "-" + wire::content_hash(bytes).substr(0, kHashDigits);
    std::string& file = by_content_[suffix + extension];
    if (file.empty()) {
      std::string stem = std::filesystem::path(asset.file).stem().string();
      if (stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
      file = fmt::format("{}_assets/{}{}{}", safe_name(job_.options.file_stem),
                         safe_name(stem.empty() ? kind : stem), suffix, extension);
      job_.add_file(file, std::move(bytes));
    }
    asset.file = by_data_[asset.data.get()] = file;
  }

  ExportJob& job_;
  std::map<const void*, std::string> by_data_;
  std::map<std::string, std::string> by_content_;
};

}  // namespace

std::string write_rig(ExportJob& job) {
  Rig rig = *job.skeleton.rig;
  if (job.options.no_clips) for_each_graph(rig, [](Graph& graph) { graph.clips.clear(); });
  AssetFolder folder(job);
  for_each_asset(rig, [&](auto& asset) { folder(asset); });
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
