#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>

#include "common/formats/urdf/write/robot.h"
#include "common/formats/writing/asset_folder.h"

namespace rigcast::formats::urdf_export {

// What a shape shows of a mesh.
struct MeshUse {
  const Mesh* mesh = nullptr;                           // Files are remembered by this address.
  int primitive = -1;                                   // -1 is the bare triangles of them all.
  int material = -1;                                    // Into Rig::materials.
  Eigen::Matrix3d baked = Eigen::Matrix3d::Identity();  // Applied to its vertices.
};

// Gives a robot its materials, and writes the files of its textures and meshes, each once.
class Assets {
 public:
  Assets(ExportJob& job, Robot& robot) : job_(job), robot_(robot) {}

  // The name of one of Rig::materials, which the robot then has. Empty for -1.
  std::string material(int index);
  // The file is named after `source_file`, or if that is empty after `fallback`.
  std::string mesh_file(const MeshUse& use, const std::string& source_file,
                        const std::string& fallback);
  // For a mesh that is about to be destroyed, whose address another may get.
  void forget(const Mesh& mesh) { meshes_.erase(&mesh); }

 private:
  ExportJob& job_;
  Robot& robot_;
  AssetFolder folder_{job_};
  std::map<const Image*, std::string> textures_;
  std::map<const Mesh*, std::map<std::tuple<int, int, std::array<double, 9>>, std::string>> meshes_;
};

}  // namespace rigcast::formats::urdf_export
