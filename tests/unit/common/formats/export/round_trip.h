#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/formats/export.h"
#include "tests/support/random_rig.h"

namespace rigcast::formats {

struct PosedRig {
  Skeleton skeleton;
  Pose pose;
};

PosedRig load_posed(const std::filesystem::path& path);
PosedRig posed_from_text(std::string_view rig_text);

// Writes the files to disk and loads the main one, which must give no warning that is new.
PosedRig load_back(const Exported& exported);

// With every joint that can turn or slide away from rest.
PosedRig disturbed(PosedRig rig, unsigned seed = 1);

// Adds a clip that goes through random poses at uneven times.
Rig with_random_clip(Rig rig, test::Random& random, Interpolation interpolation);

// How a copy is to be compared with its original.
struct Likeness {
  Eigen::Affine3d copy_from_original = Eigen::Affine3d::Identity();
  bool orientations = true;
};

Likeness y_up_metres(const Skeleton& original);

// The furthest that a node of the original, or a point a tenth of the size along one of its axes,
// is from its namesake's, as a fraction of the original's size.
double pose_error(const PosedRig& original, const PosedRig& copy, const Likeness& likeness = {});

// The same over a clip, at its keys (every one, up to a few hundred) or between them.
enum class Moments { kKeys, kBetweenKeys };
double clip_error(const Skeleton& original, const Skeleton& copy, const std::string& clip,
                  const std::string& clip_in_copy, Moments moments, const Likeness& likeness = {});

// The vertices of all the visible meshes, in the world.
std::vector<Eigen::Vector3d> mesh_vertices(const PosedRig& rig);

}  // namespace rigcast::formats
